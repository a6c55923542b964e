package subword

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"unicode/utf8"
)

// algorithm is a way of cutting text, numbered as in SentencePiece files.
type algorithm uint8

const (
	unigramModel algorithm = iota + 1
	bpeModel
	wordModel
	characterModel
)

// unknownPenalty is how far below the rarest piece an unknown character scores.
const unknownPenalty = 10

// model is a SentencePiece model. Its ids are its own: see Vocabulary.
type model struct {
	*table
	algorithm    algorithm
	normalizer   normalizer
	denormalizer normalizer
	byteFallback bool
	unknownScore float32
	// crossesWords is set if a piece has a space mark after its start.
	crossesWords bool
	// exactSums keeps the scores of paths in float64. SentencePiece rounds
	// them to float32, which decides between paths that really tie.
	exactSums bool
}

// span is one piece of a normalised text. It starts where the last one ends.
type span struct {
	end int
	id  int32 // noID for unknown text
}

// workspace is the memory for cutting one text, kept between calls.
type workspace struct {
	text    []byte // normalised
	spans   []span
	lattice []latticeNode
	merger  merger
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// dropout decides at random which pieces to pass over. The zero value keeps all.
type dropout struct {
	rate   float64
	random *rand.Rand
}

func (d dropout) drops() bool { return d.rate > 0 && d.random.Float64() < d.rate }

// setPieces indexes the model's pieces and derives what cutting needs from them.
func (m *model) setPieces(pieces []piece) (err error) {
	if m.table, err = newTable(pieces); err != nil {
		return err
	}
	var (
		counts      [bytePiece + 1]int
		userDefined []piece
		lowest      float32
	)
	for _, p := range pieces {
		counts[p.kind]++
		switch p.kind {
		case normalPiece:
			lowest = min(lowest, p.score)
		case userPiece:
			userDefined = append(userDefined, p)
		}
		m.crossesWords = m.crossesWords || strings.Contains(p.text[1:], spaceMark)
	}
	m.unknownScore = lowest - unknownPenalty
	if counts[unknownPiece] != 1 {
		return errors.New("it must have exactly one unknown piece")
	}
	if m.byteFallback && counts[bytePiece] != 256 {
		return fmt.Errorf("byte fallback needs 256 byte pieces, not %d", counts[bytePiece])
	}
	return m.protect(userDefined)
}

func (m *model) protect(userDefined []piece) error {
	if len(userDefined) == 0 {
		return nil
	}
	protected, err := newTable(userDefined)
	if err != nil {
		return err
	}
	m.normalizer.protected = protected.index
	return nil
}

// cut normalises text and cuts it into pieces, leaving both in w.
func (m *model) cut(w *workspace, text string, drop dropout) {
	w.text = m.normalizer.normalize(w.text, text)
	w.spans = w.spans[:0]
	switch m.algorithm {
	case unigramModel:
		m.cutUnigram(w, drop)
	case bpeModel:
		m.cutBPE(w, drop)
	case wordModel:
		m.cutEach(w, wordLength)
	case characterModel:
		m.cutEach(w, m.symbolLength)
	}
}

// cutEach cuts the text into units whose length does not depend on scores.
func (m *model) cutEach(w *workspace, length func([]byte) int) {
	for start := 0; start < len(w.text); {
		end := start + length(w.text[start:])
		id := m.textID(walk(m.index, trieRoot, w.text[start:end]))
		if id != noID && m.pieces[id].kind == unusedPiece {
			id = noID
		}
		w.add(end, id)
		start = end
	}
}

// textID returns the piece at a node of the index if text may produce it.
func (m *model) textID(node trieNode) int32 {
	if id := m.index.value(node); id != noID && m.pieces[id].isText() {
		return id
	}
	return noID
}

// symbolLength measures the user-defined piece or else the character that
// text starts with.
func (m *model) symbolLength(text []byte) int {
	if length := longestKey(m.normalizer.protected, text); length > 0 {
		return length
	}
	_, length := utf8.DecodeRune(text)
	return length
}

// wordLength measures normalised text up to the start of its second word.
func wordLength(text []byte) int {
	if next := bytes.Index(text[1:], []byte(spaceMark)); next >= 0 {
		return 1 + next
	}
	return len(text)
}

// add appends a span. Unknown text next to unknown text becomes one span.
func (w *workspace) add(end int, id int32) {
	if last := len(w.spans) - 1; id == noID && last >= 0 && w.spans[last].id == noID {
		w.spans[last].end = end
		return
	}
	w.spans = append(w.spans, span{end, id})
}
