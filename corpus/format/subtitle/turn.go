package subtitle

import (
	"regexp"
	"slices"
	"strings"

	"docmt/corpus/format/internal/inline"
)

// turn is the part of a cue that is one speaker's words, a speaker's name or a sound.
type turn struct {
	cue *cue
	// Only body is translated. lead and trail hold dashes, brackets and the tags around all of it.
	lead, body, trail row
	place             place
	// isAside says that it is a name or a sound, and so no part of a sentence.
	isAside bool
	changed bool
}

// place is where a turn starts.
type place int

const (
	sameLine place = iota
	// newLine is kept unless the cue then needs too many lines.
	newLine
	// ownLine is for another speaker, a sound or a line of a song.
	ownLine
)

const (
	speakerMark = `(?:[-‐–—]+|>>+|[♪♫]+|#\s)`
	sound       = `\[[^\]]*\]|\([^)]*\)|（[^）]*）`
	name        = `\p{Lu}[\p{Lu}\d .'#-]{0,24}[\p{Lu}\d](?: ?\([^)]*\))?:`
	marks       = `^\s*(?:` + speakerMark + `\s*)*`
)

var (
	startsTurn = regexp.MustCompile(`^\s*(?:` + speakerMark + `|\[|` + name + `(?:\s|$))`)
	// aside matches a name or a sound at the start of a row.
	aside = regexp.MustCompile(marks + `(?:` + sound + `|` + name + `)(?:\s+|$)`)
	// secondSpeaker matches up to a dash between two speakers who share a line.
	secondSpeaker = regexp.MustCompile(`^\s*[-–—].*?[.!?…]\s+([-–—])`)

	// The group of a frame that matches is the text to translate. The dash of -5 is no speaker's.
	speechFrame = regexp.MustCompile(`(?s)^\s*(?:` + speakerMark + `\s+)*(?:` + speakerMark + `([^-\d>].*?)|(.*?))(?:[\s♪♫]|\s#)*$`)
	asideFrame  = regexp.MustCompile(`(?s)` + marks + `(?:[\[(（]\s*(.*?)\s*[\])）]|(.*?):)\s*$`)
)

func isAside(text string) bool { return text != "" && aside.FindString(text) == text }

// findTurns joins the rows of a cue that were only wrapped, and cuts off names and sounds.
func (s *style) findTurns(c *cue) []*turn {
	var turns []*turn
	joined, start := c.rows[0], ownLine
	for _, next := range c.rows[1:] {
		at := s.placeOf(joined, next)
		if at == sameLine {
			joined = joined.join(next)
			continue
		}
		turns = append(turns, splitRow(c, joined, start)...)
		joined, start = next, at
	}
	return append(turns, splitRow(c, joined, start)...)
}

func (s *style) placeOf(before, next row) place {
	switch {
	case startsTurn.MatchString(next.String()), next.voice() != "", isAside(before.String()), isAside(next.String()):
		return ownLine
	case s.runsOn(before.trimmed(), next.trimmed()):
		return sameLine
	default:
		return newLine
	}
}

func splitRow(c *cue, r row, at place) []*turn {
	var turns []*turn
	for len(r) > 0 {
		text := r.String()
		size, frame := len(aside.FindString(text)), asideFrame
		if size == 0 {
			size, frame = len(text), speechFrame
			if m := secondSpeaker.FindStringSubmatchIndex(text); m != nil {
				size = m[2]
			}
		}
		first, rest := r.cut(size)
		if size == len(text) {
			first, rest = r, nil
		}
		t := &turn{cue: c, body: first, place: at, isAside: frame == asideFrame}
		t.narrow(frame)
		turns, r, at = append(turns, t), rest, sameLine
	}
	return turns
}

// narrow moves out of the body what lies outside the group of frame that matches, and then the
// tags that no word of the body needs.
func (t *turn) narrow(frame *regexp.Regexp) {
	m := slices.DeleteFunc(frame.FindStringSubmatchIndex(t.body.String()), func(offset int) bool { return offset < 0 })
	if len(m) < 4 {
		return
	}
	body, trail := t.body.cut(m[3])
	lead, body := body.cut(m[2])
	partners := inline.Partners(body)
	first, last := 0, len(body)-1
	for narrowed := true; narrowed && first <= last; {
		switch {
		case body[first].Kind != inline.Text && partners[first] < 0:
			first++
		case body[last].Kind != inline.Text && partners[last] < 0:
			last--
		case partners[first] == last:
			first, last = first+1, last-1
		default:
			narrowed = false
		}
	}
	t.lead, t.body, t.trail = slices.Concat(t.lead, lead, body[:first]), body[first:last+1], slices.Concat(body[last+1:], trail, t.trail)
}

func (t *turn) isSung() bool { return strings.ContainsAny(t.lead.String()+t.trail.String(), "♪♫#") }
