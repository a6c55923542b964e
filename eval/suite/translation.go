package suite

import (
	"slices"
	"strings"

	"docmt/corpus/stem"
)

// judgeTranslation looks in a translation for the words that set the true candidate apart from
// each distractor, and for those that set a distractor apart.
func (item *Item) judgeTranslation(translation string, stemmer stem.Stemmer) Verdict {
	output := words(translation)
	if item.senses != nil {
		return item.senses.judge(output, stemmer)
	}
	truth := words(item.Candidates[0])
	right, wrong := len(output) > 0, false
	for _, candidate := range item.Candidates[1:] {
		distractor := words(candidate)
		right = right && sidesWith(output, truth, distractor)
		wrong = wrong || sidesWith(output, distractor, truth)
	}
	return verdictOf(right, wrong)
}

// sidesWith reports whether output has a word that a has more often than b, and also has it more
// often than b. If a has no such word, because b only adds or reorders words, pairs of
// neighbouring words decide.
func sidesWith(output, a, b []string) bool {
	cues := surplus(a, b)
	if len(cues) == 0 {
		output, a, b = wordPairs(output), wordPairs(a), wordPairs(b)
		cues = surplus(a, b)
	}
	for w := range surplus(output, b) {
		if cues[w] > 0 {
			return true
		}
	}
	return false
}

// surplus holds the words that a has more often than b.
func surplus(a, b []string) bag {
	extra := newBag(a)
	for _, w := range b {
		if extra[w]--; extra[w] <= 0 {
			delete(extra, w)
		}
	}
	return extra
}

func verdictOf(right, wrong bool) Verdict {
	switch {
	case right && wrong:
		return Both
	case right:
		return Right
	case wrong:
		return Wrong
	default:
		return Neither
	}
}

// phrase is one translation of an ambiguous word, as its words.
type phrase []string

func phrases(texts []string) []phrase {
	var all []phrase
	for _, text := range texts {
		if p := phrase(words(text)); len(p) > 0 && !slices.ContainsFunc(all, p.equal) {
			all = append(all, p)
		}
	}
	return all
}

func (p phrase) equal(other phrase) bool { return slices.Equal(p, other) }

// inventory holds the known translations of one ambiguous word, whatever their sense.
type inventory map[string]phrase

func (known inventory) add(texts ...string) {
	for _, p := range phrases(texts) {
		known[strings.Join(p, " ")] = p
	}
}

// senses tells the right translations of an ambiguous word from the others.
type senses struct {
	right []phrase
	known inventory
	// occurrence counts the word's earlier occurrences in the sentence, which other items judge.
	occurrence int
}

// judge looks for the words as they are listed, and for their stems if it finds none. Stems
// stand in for the lemmas that MuCoW's authors take from a parser.
func (s *senses) judge(output []string, stemmer stem.Stemmer) Verdict {
	right, wrong := s.count(output, nil)
	if right+wrong == 0 {
		right, wrong = s.count(output, stemmer)
	}
	if wrong == 0 {
		right -= s.occurrence
	}
	return verdictOf(right > 0, wrong > 0)
}

func (s *senses) count(output phrase, stemmer stem.Stemmer) (right, wrong int) {
	output = output.stemmed(stemmer)
	for _, p := range s.right {
		right += p.stemmed(stemmer).countIn(output)
	}
	for _, p := range s.known {
		if !slices.ContainsFunc(s.right, p.equal) {
			wrong += p.stemmed(stemmer).countIn(output)
		}
	}
	return right, wrong
}

func (p phrase) stemmed(stemmer stem.Stemmer) phrase {
	changed := make(phrase, len(p))
	for i, w := range p {
		changed[i] = stemmer.Stem(w)
	}
	return changed
}

func (p phrase) countIn(text phrase) int {
	count := 0
	for start := 0; start+len(p) <= len(text); start++ {
		if p.equal(text[start : start+len(p)]) {
			count++
		}
	}
	return count
}
