package align

import (
	"sort"
	"strings"

	"docmt/context/system"
	"docmt/corpus/subword"
)

// Text is a sentence as a model reads it.
type Text struct {
	Text   string
	Tokens []int32
	Words  []Word
}

// Word is a word of a Text, with the tokens that spell it: at least one. A token such as "£5"
// belongs to two words.
type Word struct {
	system.Range
	First, Last int
}

// Tokenize encodes text, and finds the tokens of each word. A text with no tokens has no words.
func Tokenize(vocabulary *subword.Vocabulary, text string) Text {
	s := speller{text: text, vocabulary: vocabulary}
	for _, field := range Fields(text) {
		s.addField(field)
	}
	t := Text{Text: text, Tokens: s.tokens}
	if len(t.Tokens) == 0 {
		return t
	}
	for _, word := range Words(text) {
		first := sort.Search(len(s.spelled)-1, func(i int) bool { return s.spelled[i].End > word.Start })
		beyond := sort.Search(len(s.spelled), func(i int) bool { return s.spelled[i].Start >= word.End })
		t.Words = append(t.Words, Word{word, first, max(beyond-1, first)})
	}
	return t
}

// speller finds the part of a text that each token spells.
type speller struct {
	text       string
	vocabulary *subword.Vocabulary
	tokens     []int32
	spelled    []system.Range
}

// addField looks for each piece in turn. Those that are not to be found, because they are unknown
// or were normalised, share the text between their neighbours.
func (s *speller) addField(field system.Range) {
	const longestSkip = 256 // keeps a huge field from taking quadratic time
	at := field.Start
	placeRest := func(end int) {
		// A piece with no text of its own, such as a lone space mark, goes with what follows it.
		gap := system.Range{Start: min(at, field.End-1), End: min(max(end, at+1), field.End)}
		for len(s.spelled) < len(s.tokens) {
			s.spelled = append(s.spelled, gap)
		}
	}
	for _, id := range s.vocabulary.Encode(field.Of(s.text)) {
		piece := strings.TrimSpace(s.vocabulary.Decode([]int32{id}, ""))
		if skipped := strings.Index(s.text[at:min(at+longestSkip, field.End)], piece); piece != "" && skipped >= 0 {
			placeRest(at + skipped)
			at += skipped + len(piece)
			s.spelled = append(s.spelled, system.Range{Start: at - len(piece), End: at})
		}
		s.tokens = append(s.tokens, id)
	}
	placeRest(field.End)
}

// between returns the tokens from one index up to another, with the words that they touch.
func (t Text) between(from, to int) Text {
	part := Text{Text: t.Text, Tokens: t.Tokens[from:to]}
	for _, w := range t.Words[sort.Search(len(t.Words), func(i int) bool { return t.Words[i].Last >= from }):] {
		if w.First >= to {
			break
		}
		part.Words = append(part.Words, Word{w.Range, max(w.First, from) - from, min(w.Last, to-1) - from})
	}
	return part
}

// Pair is a sentence with its translation.
type Pair struct {
	Source, Target Text
}

// Parts returns pairs of at most limit tokens a side, whose targets make up p's. Each has the
// stretch of the source around its own place. A pair with an empty side has no parts.
func (p Pair) Parts(limit int) []Pair {
	source, target := len(p.Source.Tokens), len(p.Target.Tokens)
	if source == 0 || target == 0 {
		return nil
	}
	if max(source, target) <= limit {
		return []Pair{p}
	}
	parts := make([]Pair, min(2*max(source, target)/limit+1, target))
	for i := range parts {
		middle := source * (2*i + 1) / (2 * len(parts))
		from := max(min(middle-limit/2, source-limit), 0)
		parts[i] = Pair{p.Source.between(from, min(from+limit, source)), p.Target.between(target*i/len(parts), target*(i+1)/len(parts))}
	}
	return parts
}
