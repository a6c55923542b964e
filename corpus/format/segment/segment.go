// Package segment cuts marked text into plain sentences, and moves its spans onto their
// translations.
package segment

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/sentence"
)

// maxTags bounds the tags of one sentence, since each is tried against each word. A sentence with
// more is cut.
const maxTags = 256

// Text is marked text, cut into sentences.
type Text struct {
	// masked has a placeholder for each Verbatim span.
	masked    string
	tags      []tag
	sentences []part
}

// part is a sentence.
type part struct {
	corpus.Span
	// tags are those that move with its words. The others stay between the sentences.
	tags []tag
	// firstTag is their place among all tags.
	firstTag int
}

// Translation is the new text of a sentence.
type Translation struct {
	Text string
	// Links may be empty. Spans then follow identical words and position.
	Links []Link
}

// Link says that bytes of a translation stand for bytes of its source.
type Link struct {
	Source, Target corpus.Span
	// Weight is from 0 to 1.
	Weight float64
}

// Split cuts text into the sentences of its language.
func Split(text format.Marked, lang string) *Text {
	return cut(text, func(stretch string) (sentences []corpus.Span) {
		for _, label := range labels(stretch) {
			for _, s := range sentence.Split(stretch[label.Start:label.End], lang) {
				sentences = append(sentences, corpus.Span{Start: label.Start + s.Start, End: label.Start + s.End})
			}
		}
		return sentences
	})
}

// separator matches what stands between labels: the bar of the title "Prices | The shop", the blank of
// a form, or the dots before a page number.
var separator = regexp.MustCompile(`( [|·•] | ?(?:_{3,}|\.{5,}) ?)[\p{Lu}\p{Lo}\pN\pS{]`)

// labels returns the parts of text between its separators.
func labels(text string) []corpus.Span {
	parts := []corpus.Span{{End: len(text)}}
	for _, m := range separator.FindAllStringSubmatchIndex(text, -1) {
		parts[len(parts)-1].End = m[2]
		parts = append(parts, corpus.Span{Start: m[3], End: len(text)})
	}
	return parts
}

// Unsplit cuts text only where it has a Stop.
func Unsplit(text format.Marked) *Text {
	return cut(text, func(stretch string) []corpus.Span {
		if body := strings.TrimSpace(stretch); body != "" {
			start := strings.Index(stretch, body)
			return []corpus.Span{{Start: start, End: start + len(body)}}
		}
		return nil
	})
}

func cut(text format.Marked, split func(string) []corpus.Span) *Text {
	t := mask(text)
	from := 0
	for _, to := range t.stops() {
		for _, span := range split(t.masked[from:to]) {
			t.addSentence(corpus.Span{Start: from + span.Start, End: from + span.End})
		}
		from = to
	}
	for i := range t.sentences {
		t.claimTags(&t.sentences[i])
	}
	return t
}

// stops returns the offsets at which a sentence must end.
func (t *Text) stops() []int {
	var stops []int
	for i, tag := range t.tags {
		if tag.Span.Kind == format.Stop || i%maxTags == maxTags-1 {
			stops = append(stops, tag.at)
		}
	}
	return append(stops, len(t.masked))
}

// addSentence joins a sentence to the last if the cut fell inside a placeholder.
func (t *Text) addSentence(span corpus.Span) {
	if i := t.firstTagFrom(span.Start); i > 0 && t.tags[i-1].end() > span.Start {
		t.sentences[len(t.sentences)-1].End = span.End
		return
	}
	t.sentences = append(t.sentences, part{Span: span})
}

func (t *Text) firstTagFrom(offset int) int {
	i, _ := slices.BinarySearchFunc(t.tags, offset, func(g tag, offset int) int { return g.at - offset })
	return i
}

// claimTags gives a sentence the tags inside it, and those at its edges whose other half is.
func (t *Text) claimTags(s *part) {
	first, end := t.firstTagFrom(s.Start+1), t.firstTagFrom(s.End)
	belongs := func(g tag) bool { return g.placeholder != "" || s.Start < g.partner && g.partner < s.End }
	for i := first - 1; i >= 0 && t.tags[i].at == s.Start && !t.tags[i].cuts(); i-- {
		if belongs(t.tags[i]) {
			first = i
		}
	}
	for i := end; i < len(t.tags) && t.tags[i].at == s.End && t.tags[i].placeholder == "" && !t.tags[i].cuts(); i++ {
		if belongs(t.tags[i]) {
			end = i + 1
		}
	}
	s.firstTag, s.tags = first, t.tags[first:end]
}

// Len returns the number of sentences.
func (t *Text) Len() int { return len(t.sentences) }

// Sentence returns a sentence as a system is to see it: with no markup, and with a placeholder such
// as {1} for each Verbatim span.
func (t *Text) Sentence(i int) string { return t.masked[t.sentences[i].Start:t.sentences[i].End] }

// NeedsLinks reports whether a sentence has spans that follow its words.
func (t *Text) NeedsLinks(i int) bool {
	return slices.ContainsFunc(t.sentences[i].tags, func(g tag) bool {
		return g.Span.Kind == format.Markup || g.Span.Kind == format.Point
	})
}

// Join returns the text with a translation, into lang, in place of each sentence.
func (t *Text) Join(translations []Translation, lang string) format.Marked {
	var out format.Builder
	at, nextTag := 0, 0
	for i, s := range t.sentences {
		if translations[i].Text == t.Sentence(i) {
			continue
		}
		between := t.tags[nextTag:s.firstTag]
		t.copy(&out, at, s.Start, between)
		if i > 0 && t.sentences[i-1].End == s.Start && spacesSentences(lang) && !t.isCutAt(s.Start) {
			out.Text(" ")
		}
		if len(s.tags) == 0 {
			out.Text(translations[i].Text)
		} else {
			place(&out, t.Sentence(i), s, translations[i])
		}
		at, nextTag = s.End, s.firstTag+len(s.tags)
	}
	t.copy(&out, at, len(t.masked), t.tags[nextTag:])
	return out.Marked()
}

// copy writes a stretch of the source as it was.
func (t *Text) copy(out *format.Builder, from, to int, tags []tag) {
	for _, g := range tags {
		out.Text(t.masked[from:g.at])
		out.Piece(g.Piece)
		from = g.end()
	}
	out.Text(t.masked[from:to])
}

func (t *Text) isCutAt(offset int) bool {
	return slices.ContainsFunc(t.tags[t.firstTagFrom(offset):t.firstTagFrom(offset+1)], tag.cuts)
}

func spacesSentences(lang string) bool {
	base, _ := language.Make(lang).Base()
	return base.String() != "zh" && base.String() != "ja"
}
