// Package subtitle reads SubRip and WebVTT files. A block is what one speaker says without a full
// stop at the end of a cue, and its translation is shared out over the same cues.
package subtitle

import (
	"errors"
	"fmt"
	"html"
	"iter"
	"regexp"
	"slices"
	"strings"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/internal/inline"
)

// SRT reads a SubRip file.
func SRT(in format.Input) iter.Seq2[format.Block, error] {
	return format.Whole(in, func(text string) ([]format.Block, error) { return read(in, subRip, text) })
}

// WebVTT reads a WebVTT file.
func WebVTT(in format.Input) iter.Seq2[format.Block, error] {
	return format.Whole(in, func(text string) ([]format.Block, error) {
		if !corpus.IsBlank(text) && !strings.HasPrefix(strings.TrimSpace(text), "WEBVTT") {
			return nil, errors.New("line 1: a WebVTT file starts with WEBVTT: if this is SubRip, pass --format srt")
		}
		return read(in, webVTT, text)
	})
}

// dialect is what differs between the two formats.
type dialect struct {
	// tag matches markup. Group 1 is the name of a tag that has an end tag.
	tag              *regexp.Regexp
	unescape, escape func(string) string
	// payload is given the lines from one cue's times to the next one's, and counts those of its text.
	payload func(lines []line, isLast bool) int
}

// SubRip has no escapes, so an invisible word joiner keeps text from being read as markup.
const wordJoiner = "\u2060"

var (
	subRipTag    = regexp.MustCompile(`(?i)</?(b|i|u|s|font)(?:\s[^<>]*)?>|<br\s*/?>|\{(?:\\|[a-z]:)[^{}]*\}|\{/?[biu]\}`)
	subRipMarkup = regexp.MustCompile(subRipTag.String() + `|-->`)
	cueNumber    = regexp.MustCompile(`^\s*\d+\s*$`)

	subRip = &dialect{
		tag:      subRipTag,
		unescape: strings.NewReplacer(wordJoiner, "").Replace,
		escape: func(text string) string {
			return subRipMarkup.ReplaceAllStringFunc(text, func(markup string) string { return markup[:1] + wordJoiner + markup[1:] })
		},
		payload: func(lines []line, isLast bool) int {
			size := withoutBlankEnd(lines)
			if size > 0 && !isLast && cueNumber.MatchString(lines[size-1].Text) {
				size--
			}
			return size
		},
	}

	webVTT = &dialect{
		tag:      regexp.MustCompile(`<rt[.>][^<]*(?:</rt>)?|</?([A-Za-z]+)[^<>]*>|<\d[^<>]*>`),
		unescape: html.UnescapeString,
		escape:   strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace,
		payload: func(lines []line, isLast bool) int {
			if end := slices.IndexFunc(lines, func(l line) bool { return l.Text == "" }); end >= 0 {
				return end
			}
			if size := len(lines); size >= 2 && !isLast && lines[size-2].IsBlank() {
				return size - 1 // the next cue's identifier, after a line of spaces
			}
			return len(lines)
		},
	}
)

func read(in format.Input, d *dialect, text string) ([]format.Block, error) {
	cues, tail, err := parseCues(in, d, text)
	if err != nil {
		return nil, err
	}
	if len(cues) == 0 && d == subRip && !corpus.IsBlank(text) {
		return nil, fmt.Errorf("has no subtitles: no line gives times such as %s", exampleTimes)
	}
	style := newStyle(cues, in.Language)
	for _, c := range cues {
		c.turns = style.findTurns(c)
	}
	var blocks []format.Block
	for _, u := range style.findUtterances(cues) {
		blocks = append(blocks, u.block())
	}
	return append(blocks, inline.Last(func() string {
		var out strings.Builder
		for _, c := range cues {
			out.WriteString(c.head + c.write(in, d))
		}
		return out.String() + tail
	})), nil
}
