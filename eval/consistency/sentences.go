package consistency

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"docmt/corpus/sentence"
	"docmt/corpus/word"
)

// maxWords bounds a sentence, since each of its words is compared with each of its translation's.
// A longer one is checked for address only.
const maxWords = 200

// sentencePair is a sentence and its translation, or a whole segment if its two sides have
// different numbers of sentences.
type sentencePair struct {
	Segment
	// whole is the segment that it is part of, and offset is its place in that one's translation.
	whole  *Segment
	offset int
	// The words are nil if there are too many.
	source, target []word.Word
	// links holds for each source word the target word that is likeliest to translate it.
	links []link
}

func sentencePairs(document Document, languages Languages) []*sentencePair {
	var pairs []*sentencePair
	for _, whole := range document.Segments {
		whole.Source, whole.Translation = norm.NFC.String(whole.Source), norm.NFC.String(whole.Translation)
		sources, targets := sentence.Strings(whole.Source, languages.From), sentence.Split(whole.Translation, languages.To)
		if len(sources) != len(targets) {
			pairs = append(pairs, newSentencePair(&whole, whole.Source, whole.Translation, 0))
			continue
		}
		for i, span := range targets {
			pairs = append(pairs, newSentencePair(&whole, sources[i], whole.Translation[span.Start:span.End], span.Start))
		}
	}
	return pairs
}

func newSentencePair(whole *Segment, source, translation string, offset int) *sentencePair {
	p := &sentencePair{Segment: *whole, whole: whole, offset: offset}
	p.Source, p.Translation = source, translation
	if sources, targets := word.Split(source), word.Split(translation); max(len(sources), len(targets)) <= maxWords {
		p.source, p.target = sources, targets
	}
	return p
}

// joinedToAddress reports whether w is part of a web address, a path, a tag or a user's handle.
func joinedToAddress(text string, w word.Word) bool {
	start := strings.LastIndexByte(text[:w.Start], ' ') + 1
	token, _, _ := strings.Cut(text[start:], " ")
	return strings.ContainsAny(token, "@#/_") || strings.Contains(token, "www.") || strings.Contains(token, ".com")
}
