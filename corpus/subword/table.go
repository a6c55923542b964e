package subword

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Limits on a vocabulary, several times what the largest multilingual models need.
const (
	maxPieces     = 1 << 20
	maxPieceBytes = 8000 // of one piece, as in SentencePiece
	maxTableBytes = 12 << 20
)

const (
	unknownText = "<unk>"
	bosText     = "<s>"
	eosText     = "</s>"
	padText     = "<pad>"

	// spaceMark stands for a space inside pieces.
	spaceMark = string(spaceRune)
	spaceRune = '▁'

	noID int32 = -1
)

// pieceKind is a piece's role, numbered as in SentencePiece files.
type pieceKind uint8

const (
	normalPiece  pieceKind = iota + 1
	unknownPiece           // stands for text that no piece spells
	controlPiece           // never comes from text and never becomes text
	userPiece              // is kept whole wherever it occurs in text
	unusedPiece            // is switched off
	bytePiece              // <0x00> to <0xFF>, for spelling unknown text
)

type piece struct {
	text  string
	score float32
	kind  pieceKind
}

// vacantPiece fills an id that has no piece.
var vacantPiece = piece{kind: controlPiece}

// isText reports whether the piece is written as its own text.
func (p piece) isText() bool {
	return p.kind == normalPiece || p.kind == userPiece || p.kind == unusedPiece
}

// byteValue returns the byte that a byte piece stands for.
func (p piece) byteValue() (byte, bool) {
	digits := strings.TrimSuffix(strings.TrimPrefix(p.text, "<0x"), ">")
	value, err := strconv.ParseUint(digits, 16, 8)
	return byte(value), err == nil
}

// table numbers pieces and finds them by their text.
type table struct {
	pieces []piece
	index  *trie
	// appended finds the pieces that came after the index was built.
	appended map[string]int32
}

func newTable(pieces []piece) (*table, error) {
	size := 0
	for id, p := range pieces {
		if len(p.text) >= maxPieceBytes {
			return nil, fmt.Errorf("piece %d reaches the limit of %d bytes", id, maxPieceBytes)
		}
		size += len(p.text)
	}
	if size > maxTableBytes {
		return nil, fmt.Errorf("the pieces exceed the limit of %d MiB in all", maxTableBytes>>20)
	}
	t := &table{pieces: pieces, index: newTrie(size)}
	for id, p := range pieces {
		if p.text != "" && !t.index.insert(p.text, int32(id)) {
			return nil, fmt.Errorf("the piece %q occurs twice", p.text)
		}
	}
	return t, nil
}

// id returns the id of the piece with this text, or noID.
func (t *table) id(text string) int32 {
	if id := t.index.value(walk(t.index, trieRoot, text)); id != noID {
		return id
	}
	if id, ok := t.appended[text]; ok {
		return id
	}
	return noID
}

// with returns a table that has more pieces after t's. The two share an index.
func (t *table) with(more []piece) *table {
	appended := make(map[string]int32, len(t.appended)+len(more))
	maps.Copy(appended, t.appended)
	for i, p := range more {
		if p != vacantPiece {
			appended[p.text] = int32(len(t.pieces) + i)
		}
	}
	return &table{pieces: slices.Concat(t.pieces, more), index: t.index, appended: appended}
}

// requireMarkers checks for the pieces that no translation model does without.
func (t *table) requireMarkers() error {
	for _, text := range []string{unknownText, eosText, padText} {
		if t.id(text) == noID {
			return fmt.Errorf("the piece %s is missing", text)
		}
	}
	return nil
}
