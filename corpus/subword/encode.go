package subword

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// Encode returns the ids of text, with no EOS. The one special token that text
// can produce is a language tag of this vocabulary, such as >>fra<<, at its
// very start.
func (v *Vocabulary) Encode(text string) []int32 { return v.encode(text, dropout{}) }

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
	case modelID == noID:
		return append(ids, v.textID(string(text)))
	case v.table.index == v.model.index:
		return append(ids, modelID)
	default:
		return append(ids, v.textID(v.model.pieces[modelID].text))
	}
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
