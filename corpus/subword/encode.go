package subword

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"unicode/utf8"
)

// Encode returns the ids of text, with no EOS. The one special token that text
// can produce is a language tag of this vocabulary, such as >>fra<<, at its
// very start.
func (v *Vocabulary) Encode(text string) []int32 { return v.encode(text, dropout{}) }

// Sample is Encode with noise for training. It passes over each BPE merge
// (Provilkov et al. 2020), or each unigram piece of several characters, with
// probability rate; 0.1 is usual. The ids still spell the same text, and the
// same state of random gives the same ids. Word and character vocabularies
// have only one encoding.
func (v *Vocabulary) Sample(text string, rate float64, random *rand.Rand) []int32 {
	return v.encode(text, dropout{rate, random})
}

// Covers reports whether text encodes without the unknown token.
func (v *Vocabulary) Covers(text string) bool {
	return !slices.Contains(v.Encode(text), v.unknown)
}

// LogProb returns the sum of the scores of the pieces of text. In a unigram
// model, as T5 and OPUS-MT have, that is the log-probability of the best
// segmentation; in others it only tends to be higher for commoner text. Each
// unknown character scores well below the rarest piece.
func (v *Vocabulary) LogProb(text string) float64 {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	v.model.cut(w, text, dropout{})
	total, start := 0.0, 0
	for _, s := range w.spans {
		if s.id == noID {
			total += float64(v.model.unknownScore) * float64(utf8.RuneCount(w.text[start:s.end]))
		} else {
			total += float64(v.model.pieces[s.id].score)
		}
		start = s.end
	}
	return total
}

func (v *Vocabulary) encode(text string, drop dropout) []int32 {
	tag := leadingTag(text)
	tagID, tagged := v.ID(tag)
	if tagged {
		text = text[len(tag):]
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	v.model.cut(w, text, drop)

	ids := make([]int32, 0, len(w.spans)+2) // with room for a tag and the caller's EOS
	if tagged {
		ids = append(ids, tagID)
	}
	start := 0
	for _, s := range w.spans {
		ids = v.appendSpan(ids, w.text[start:s.end], s.id)
		start = s.end
	}
	return ids
}

// appendSpan looks a span up by its text. Even what the model does not know
// may have an id, as a piece of the other side's model.
func (v *Vocabulary) appendSpan(ids []int32, text []byte, modelID int32) []int32 {
	switch {
	case modelID == noID && v.model.byteFallback:
		return v.appendBytes(ids, text)
	case modelID != noID && v.table.index == v.model.index: // T5 keeps the model's ids
		return append(ids, modelID)
	}
	id := v.textID(string(text))
	if id == v.unknown && v.spellsUnknown {
		return v.appendLetters(ids, text)
	}
	return append(ids, id)
}

// appendLetters spells text with an id for each character, but one for each
// run of unknown ones.
func (v *Vocabulary) appendLetters(ids []int32, text []byte) []int32 {
	previous := noID
	for _, r := range string(text) {
		id := v.textID(string(r))
		if id != v.unknown || previous != v.unknown {
			ids = append(ids, id)
		}
		previous = id
	}
	return ids
}

// textID returns the id of a piece that text may produce, or else Unknown.
func (v *Vocabulary) textID(text string) int32 {
	id := v.table.id(text)
	if kind := v.piece(id).kind; kind != normalPiece && kind != userPiece {
		return v.unknown
	}
	return id
}

func (v *Vocabulary) appendBytes(ids []int32, text []byte) []int32 {
	for _, b := range text {
		id, ok := v.ID(fmt.Sprintf("<0x%02X>", b))
		if !ok {
			id = v.unknown
		}
		ids = append(ids, id)
	}
	return ids
}
