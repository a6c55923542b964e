package segment

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/words"

	"docmt/corpus"
)

// word is a word, a punctuation mark or a placeholder.
type word struct {
	corpus.Span
	text          string
	isPlaceholder bool

	// In a translation, source is the index of the word that it stands for.
	source int
	weight float64
}

func (w word) isPunctuation() bool {
	return !w.isPlaceholder && !strings.ContainsFunc(w.text, isAlphanumeric)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// The weights of links that no model made.
const (
	guessedWeight   = 0.3
	identicalWeight = 1
	// placeholderWeight makes markup take its own code before any number of words.
	placeholderWeight = 1000
)

// findWords cuts text by Unicode's rules (UAX #29), but keeps the given placeholders whole.
func findWords(text string, placeholders map[string]bool) []word {
	var found []word
	from := 0
	addWords := func(to int) {
		for pieces := words.FromString(text[from:to]); pieces.Next(); {
			if !corpus.IsBlank(pieces.Value()) {
				found = append(found, word{Span: corpus.Span{Start: from + pieces.Start(), End: from + pieces.End()}, text: pieces.Value()})
			}
		}
	}
	for _, m := range placeholderPattern.FindAllStringIndex(text, -1) {
		if name := text[m[0]:m[1]]; placeholders[name] {
			addWords(m[0])
			found, from = append(found, word{Span: corpus.Span{Start: m[0], End: m[1]}, text: name, isPlaceholder: true}), m[1]
		}
	}
	addWords(len(text))
	return found
}

// cutAtTags cuts the source words that have a tag inside, as H₂O has, and cuts and links the
// same words of the translation alike.
func cutAtTags(source, target []word, offsets []int) (cutSource, cutTarget []word) {
	pieces := map[string]corpus.Span{}
	for _, w := range source {
		var inside []int
		first, _ := slices.BinarySearch(offsets, w.Start+1)
		for ; first < len(offsets) && offsets[first] < w.End; first++ {
			inside = append(inside, offsets[first]-w.Start)
		}
		start := len(cutSource)
		if cutSource = appendCut(cutSource, w, inside); inside != nil {
			pieces[w.text] = corpus.Span{Start: start, End: len(cutSource)}
		}
	}
	for _, w := range target {
		same, isCut := pieces[w.text]
		if !isCut {
			cutTarget = append(cutTarget, w)
		}
		for i, at := same.Start, w.Start; i < same.End; i++ {
			text := cutSource[i].text
			cutTarget = append(cutTarget, word{Span: corpus.Span{Start: at, End: at + len(text)}, text: text, source: i, weight: identicalWeight})
			at += len(text)
		}
	}
	return cutSource, cutTarget
}

func appendCut(all []word, w word, cuts []int) []word {
	start := w.Start
	for _, cut := range cuts {
		if size := start + cut - w.Start; size > 0 {
			all = append(all, word{Span: corpus.Span{Start: w.Start, End: w.Start + size}, text: w.text[:size]})
			w.Start, w.text = w.Start+size, w.text[size:]
		}
	}
	return append(all, w)
}

// overlapping returns the range of the words that share a byte with span.
func overlapping(all []word, span corpus.Span) (first, end int) {
	first, _ = slices.BinarySearchFunc(all, span.Start+1, func(w word, offset int) int { return w.End - offset })
	end, _ = slices.BinarySearchFunc(all, span.End, func(w word, offset int) int { return w.Start - offset })
	return first, max(first, end)
}

// linkWords gives each word of target its source: by identity, then by links, then by position.
func linkWords(source, target []word, links []Link) {
	for _, link := range links {
		from, to := overlapping(source, link.Source)
		if from == to {
			continue
		}
		longest := from
		for i := from; i < to; i++ {
			if len(source[i].text) > len(source[longest].text) {
				longest = i
			}
		}
		for i, end := overlapping(target, link.Target); i < end; i++ {
			if link.Weight > target[i].weight {
				target[i].source, target[i].weight = longest, link.Weight
			}
		}
	}
	linkIdentical(source, target, len(links) > 0)
	linkByPosition(len(source), target)
}

// linkIdentical links the words that both sides have equally often. Short words are alike by chance
// in many languages, so they do not overrule a model.
func linkIdentical(source, target []word, aligned bool) {
	const shortestName = 4
	places := func(all []word) map[string][]int {
		found := map[string][]int{}
		for i, w := range all {
			key := strings.ToLower(w.text)
			found[key] = append(found[key], i)
		}
		return found
	}
	inSource := places(source)
	for text, inTarget := range places(target) {
		isName := len(text) >= shortestName || strings.ContainsFunc(text, unicode.IsDigit)
		for k, i := range inTarget {
			switch {
			case target[i].isPlaceholder:
				target[i].source, target[i].weight = inSource[text][0], placeholderWeight
			case len(inSource[text]) == len(inTarget) && (isName || !aligned):
				target[i].source, target[i].weight = inSource[text][k], identicalWeight
			}
		}
	}
}

// linkByPosition spreads each run of unlinked words over the source words between its neighbours'.
func linkByPosition(sourceWords int, target []word) {
	for first := 0; first < len(target); first++ {
		if target[first].weight > 0 {
			continue
		}
		end := first
		for end < len(target) && target[end].weight == 0 {
			end++
		}
		from, to := 0, sourceWords
		if first > 0 {
			from = target[first-1].source + 1
		}
		if end < len(target) {
			to = target[end].source
		}
		weight := guessedWeight
		if to <= from { // the neighbours changed places, or these words were added
			from, to, weight = first*sourceWords/len(target), end*sourceWords/len(target), guessedWeight/10
		}
		for i := first; i < end; i++ {
			share := (float64(i-first) + 0.5) / float64(end-first)
			target[i].source, target[i].weight = from+int(share*float64(to-from)), weight
		}
		first = end
	}
}
