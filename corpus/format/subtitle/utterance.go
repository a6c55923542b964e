package subtitle

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"docmt/corpus/format"
	"docmt/corpus/format/internal/inline"
)

const (
	// A silence longer than this ends a sentence, or longer than longPause if no capital follows.
	pause     = 3 * time.Second
	longPause = 10 * time.Second

	// In a file without punctuation, an utterance of this many bytes takes no more cues.
	longestUnpunctuated = 160
)

var (
	// Dots at the end of one cue and the start of the next only show that a sentence goes on.
	beforeDots = regexp.MustCompile(`(?s)^(.*?)\s*(?:\.\.\.|…)$`)
	afterDots  = regexp.MustCompile(`(?s)^(?:\.\.\.|…)\s*(.*)$`)
)

// utterance is the turns, in consecutive cues, that a sentence runs through.
type utterance []*turn

func (s *style) findUtterances(cues []*cue) []utterance {
	var all []utterance
	var last *turn
	size := 0
	for _, c := range cues {
		for _, t := range c.turns {
			if last != nil && (s.punctuated || size < longestUnpunctuated) && s.continues(last, t) {
				last.narrow(beforeDots)
				t.narrow(afterDots)
			} else {
				all, size = append(all, nil), 0
			}
			all[len(all)-1] = append(all[len(all)-1], t)
			last, size = t, size+len(t.body.String())
		}
	}
	var whole []utterance
	for _, u := range all {
		whole = append(whole, u.cutUnfinished()...)
	}
	return whole
}

// cutUnfinished parts the turns after the last full stop at their capitals. With no stop to come,
// they are captions or lines of verse rather than one sentence.
func (u utterance) cutUnfinished() []utterance {
	var parts []utterance
	for i := len(u) - 1; i > 0 && !slices.ContainsFunc(strings.Fields(u[i].body.String()), format.LooksFinished); i-- {
		if unicode.IsUpper(format.FirstLetter(u[i].body.String())) && !strings.HasSuffix(u[i-1].body.trimmed(), ",") {
			parts, u = append(parts, u[i:]), u[:i]
		}
	}
	parts = append(parts, u)
	slices.Reverse(parts)
	return parts
}

func (s *style) continues(a, b *turn) bool {
	before, after := a.body.trimmed(), b.body.trimmed()
	silence := (b.cue.start - a.cue.end).Abs()
	switch {
	case a.cue == b.cue || a.isAside || b.isAside || silence > longPause:
		return false
	case b.lead.voice() != "" && b.lead.voice() != a.lead.voice():
		return false
	case beforeDots.MatchString(before) && (afterDots.MatchString(after) || startsLower(after)):
		return true
	case !startsLower(after) && (silence > pause || a.isSung() || b.lead.trimmed() != ""):
		return false
	default:
		return s.runsOn(before, after)
	}
}

func (u utterance) block() format.Block {
	var tokens row
	for i, t := range u {
		if i > 0 {
			tokens = append(tokens, token{Kind: inline.Break})
		}
		tokens = append(tokens, t.bodyAlone()...)
	}
	return inline.Block(tokens, u[0].cue.lines[0].Number, func(translation []token, changed bool) {
		if changed {
			u.share(translation)
		}
	})
}

// bodyAlone returns the body with its lone tags as points, so that none pairs with another cue's.
func (t *turn) bodyAlone() row {
	body := slices.Clone(t.body)
	for i, partner := range inline.Partners(body) {
		if partner < 0 && body[i].Kind != inline.Text {
			body[i].Kind, body[i].Ordered = inline.Point, true
		}
	}
	return body
}

// share gives each turn its part of a translation. If there are more cues than words, the words
// stay on the screen through the cues that would be empty.
func (u utterance) share(translation row) {
	parts := make([]row, 1, len(u))
	for _, t := range translation {
		if t.Kind == inline.Break {
			parts = append(parts, nil)
		} else {
			parts[len(parts)-1] = append(parts[len(parts)-1], t)
		}
	}
	first := slices.IndexFunc(parts, func(part row) bool { return part.trimmed() != "" })
	if first < 0 {
		return
	}
	shown := parts[first].trimmed()
	for i, part := range parts {
		if text := part.trimmed(); text != "" {
			shown = text
		} else {
			part = append(row{{Text: shown}}, part...)
		}
		u[i].body, u[i].changed = part.trim(), true
	}
}
