package combine

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"docmt/corpus/ngram"
	"docmt/eval/metrics"
)

// id numbers a token within its segment.
type id = int32

// none is the edge of the segment, and in a network the choice of no token.
const none id = 0

// systemSet has a bit for each system.
type systemSet uint64

func (set systemSet) each(yield func(system int) bool) {
	for set != 0 && yield(bits.TrailingZeros64(uint64(set))) {
		set &= set - 1
	}
}

// numbering gives each distinct value the next number.
type numbering[T comparable] map[T]int32

func (n numbering[T]) of(value T) int32 {
	number, known := n[value]
	if !known {
		number = int32(len(n))
		n[value] = number
	}
	return number
}

// entry is what is known of a token.
type entry struct {
	token
	word  ngram.Word
	key   int32 // of its alignmentKey
	shape shape
}

// shape is what decides how a token may stand beside others: for a mark, the mark itself.
type shape struct {
	token
	capital bool
	// opener is for a word whose capital may be there only because it begins a sentence.
	opener bool
}

// phrase is an n-gram, the last token first.
type phrase [4]id

// segment is what the systems wrote for one segment. Their text is the only guide to spacing and
// capitals, so nothing here knows a language.
type segment struct {
	texts   []string
	outputs [][]id
	entries []entry
	// phrases says which systems have each n-gram. The first and the last of an output hold its edges.
	phrases map[phrase]systemSet
	// spaces is what stands between two tokens, and shapeSpaces between two of their shapes.
	spaces      map[[2]id]string
	shapeSpaces map[[2]shape]string
}

func newSegment(texts []string) *segment {
	s := &segment{
		texts: texts, outputs: make([][]id, len(texts)), entries: []entry{{word: ngram.End}},
		phrases: map[phrase]systemSet{}, spaces: map[[2]id]string{}, shapeSpaces: map[[2]shape]string{},
	}
	ids, keys := numbering[token]{{}: none}, numbering[token]{}
	written := make([][]spaced, len(texts))
	for system, text := range texts {
		written[system] = tokenize(text)
		previous := token{}
		for _, t := range written[system] {
			number := ids.of(t.token)
			if int(number) == len(s.entries) {
				s.entries = append(s.entries, entry{t.token, t.word(), keys.of(t.alignmentKey()), t.shape()})
			}
			if previous.kind == word || previous.text == "," {
				s.entries[number].shape.opener = false
			}
			s.outputs[system], previous = append(s.outputs[system], number), t.token
		}
	}
	for _, system := range speakers(texts) {
		s.learn(system, written[system])
	}
	return s
}

func (t token) word() ngram.Word { return ngram.WordOf([]byte(t.text)) }

func (t token) shape() shape {
	if t.isMark() {
		return shape{token: t}
	}
	capital := unicode.IsUpper(t.first())
	return shape{token{kind: t.kind}, capital, capital}
}

// learn notes one system's phrases and spacing.
func (s *segment) learn(system int, written []spaced) {
	var history history
	for i, t := range append(written, spaced{}) {
		next := none
		if i < len(written) {
			next = s.outputs[system][i]
		}
		setOnce(s.spaces, [2]id{history[0], next}, t.space)
		setOnce(s.shapeSpaces, s.shapes(history[0], next), t.space)
		for _, p := range history.phrasesWith(next) {
			s.phrases[p] |= 1 << system
		}
		history = history.then(next)
	}
}

func setOnce[K comparable](m map[K]string, key K, value string) {
	if _, set := m[key]; !set {
		m[key] = value
	}
}

// shapes ignores the first token's capital, which does not bear on what follows it.
func (s *segment) shapes(a, b id) [2]shape {
	return [2]shape{{token: s.entries[a].shape.token}, s.entries[b].shape}
}

// between returns the space between two tokens, and false if no system wrote anything like them side
// by side. That rules out doubled punctuation, and a capital that is missing or out of place.
func (s *segment) between(a, b id) (space string, ok bool) {
	if space, ok = s.spaces[[2]id{a, b}]; ok {
		return space, true
	}
	shapes := s.shapes(a, b)
	if shapes[0].kind == word && shapes[1].kind == word {
		return " ", a != b && !shapes[1].opener
	}
	space, ok = s.shapeSpaces[shapes]
	return space, ok && a != b
}

// write joins tokens as the systems did.
func (s *segment) write(tokens []id) string {
	if system := slices.IndexFunc(s.outputs, func(output []id) bool { return slices.Equal(output, tokens) }); system >= 0 {
		return s.texts[system]
	}
	var text strings.Builder
	previous := none
	for _, t := range tokens {
		space, _ := s.between(previous, t)
		text.WriteString(space)
		text.WriteString(s.entries[t].text)
		previous = t
	}
	return text.String()
}

// history is the last three tokens, the nearest first.
type history [3]id

func (h history) then(t id) history { return history{t, h[0], h[1]} }

// phrasesWith returns the 2-, 3- and 4-gram that end in t.
func (h history) phrasesWith(t id) [3]phrase {
	const unused = -1
	return [3]phrase{{t, h[0], unused, unused}, {t, h[0], h[1], unused}, {t, h[0], h[1], h[2]}}
}

// languageModel learns from all the outputs, as there may be no other text in their language.
func languageModel(outputs []metrics.Output) *ngram.Model {
	var counter ngram.Counter
	var words []ngram.Word
	for _, output := range outputs {
		for _, text := range output.Segments {
			words = words[:0]
			for _, t := range tokenize(normalize(text)) {
				words = append(words, t.word())
			}
			counter.Add(words)
		}
	}
	return counter.Model()
}
