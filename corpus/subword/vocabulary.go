package subword

// Vocabulary converts between text and the ids of one side of a model. It is
// safe for concurrent use.
type Vocabulary struct {
	model *model // cuts text into pieces
	table *table // gives them the ids that the network knows
	// trim removes the spaces that decoding leaves at the edges.
	trim func(string) string
	// spellsUnknown is set once extended: unknown text is tried letter by letter.
	spellsUnknown bool

	eos, pad, unknown int32
}

// newVocabulary takes a table that has passed requireMarkers.
func newVocabulary(m *model, t *table, trim func(string) string) *Vocabulary {
	return &Vocabulary{
		model: m, table: t, trim: trim,
		eos: t.id(eosText), pad: t.id(padText), unknown: t.id(unknownText),
	}
}

// Size returns the number of ids. A network may have spare rows beyond it.
func (v *Vocabulary) Size() int { return len(v.table.pieces) }

// EOS returns the id that ends a sequence.
func (v *Vocabulary) EOS() int32 { return v.eos }

// Pad returns the id of the padding token, from which the decoder also starts.
func (v *Vocabulary) Pad() int32 { return v.pad }

// Unknown returns the id that stands for text which no piece spells.
func (v *Vocabulary) Unknown() int32 { return v.unknown }

// ID returns the id of a piece, such as "▁the" or ">>fra<<", if there is one.
func (v *Vocabulary) ID(piece string) (int32, bool) {
	id := v.table.id(piece)
	return id, id != noID
}

// Piece returns the piece with an id, or "" if there is none.
func (v *Vocabulary) Piece(id int32) string { return v.piece(id).text }

func (v *Vocabulary) piece(id int32) piece {
	if id < 0 || int(id) >= v.Size() {
		return vacantPiece
	}
	return v.table.pieces[id]
}

// Specials returns, in order, the ids that must never be generated as text:
// padding, T5's extra ids, language tags, separators and ids without a piece.
// EOS and Unknown are not among them.
func (v *Vocabulary) Specials() []int32 {
	var ids []int32
	for id, p := range v.table.pieces {
		if p.kind == controlPiece && int32(id) != v.eos {
			ids = append(ids, int32(id))
		}
	}
	return ids
}
