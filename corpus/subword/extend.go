package subword

import (
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"unicode"
)

// Separator is the reserved piece that joins the sentences of a window.
const Separator = "<sep>"

// additionsFile lists what Extend has added to the pretrained files.
const additionsFile = "added_pieces.json"

// Extension is what to add to a vocabulary for fine-tuning.
type Extension struct {
	// Reserved lists special pieces, such as Separator or ">>fra<<".
	Reserved []string
	// Letters lists single characters, as MissingLetters finds them.
	Letters []rune
	// FirstID is the lowest id to give out, for a network with spare rows
	// beyond its vocabulary. Ids that this skips are among the Specials.
	FirstID int
}

// additions is the contents of additionsFile. Each side is in order of id.
type additions struct {
	Source []addedPiece `json:"source"`
	Target []addedPiece `json:"target"`
}

type addedPiece struct {
	ID      int    `json:"id"`
	Piece   string `json:"piece"`
	Special bool   `json:"special,omitempty"`
}

// Extend returns a tokenizer whose two sides also have the pieces of e, under
// new ids in the order given. Pieces that a side has already are skipped. No
// id changes, and text that was covered encodes as before: only what was
// unknown is now spelled letter by letter.
func (t *Tokenizer) Extend(e Extension) (*Tokenizer, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	added, err := t.files.additions()
	if err != nil {
		return nil, err
	}
	added.Source = append(added.Source, e.newPieces(t.Source)...)
	added.Target = append(added.Target, e.newPieces(t.Target)...)
	data, err := json.MarshalIndent(added, "", "  ")
	if err != nil {
		return nil, err
	}
	return assemble(t.files.with(additionsFile, data))
}

func (e Extension) check() error {
	for _, letter := range e.Letters {
		if !isVisible(letter) {
			return fmt.Errorf("cannot add %U to a vocabulary: it is not a visible character", letter)
		}
	}
	return checkReserved(e.Reserved)
}

func isVisible(r rune) bool {
	return unicode.IsGraphic(r) && !unicode.IsSpace(r) && r != unicode.ReplacementChar
}

// reservedForm mixes signs with letters, so that no learnt piece can equal it.
var reservedForm = regexp.MustCompile(`^(<[[:alnum:]][\w-]*>|>>[[:alnum:]][\w-]*<<)$`)

func checkReserved(reserved []string) error {
	for i, text := range reserved {
		if !reservedForm.MatchString(text) {
			return fmt.Errorf("the reserved piece %q must look like <sep> or >>fra<<", text)
		}
		if text == unknownText || text == padText || slices.Contains(reserved[:i], text) {
			return fmt.Errorf("the piece %s is reserved twice", text)
		}
	}
	return nil
}

// newPieces numbers the pieces of e that v lacks.
func (e Extension) newPieces(v *Vocabulary) []addedPiece {
	var pieces []addedPiece
	seen := map[string]bool{}
	add := func(text string, special bool) {
		if _, known := v.ID(text); !known && !seen[text] {
			seen[text] = true
			pieces = append(pieces, addedPiece{max(e.FirstID, v.Size()) + len(pieces), text, special})
		}
	}
	for _, text := range e.Reserved {
		add(text, true)
	}
	for _, letter := range e.Letters {
		add(string(letter), false)
	}
	return pieces
}

func (f files) additions() (added additions, err error) {
	if f.has(additionsFile) {
		err = json.NewDecoder(f.text(additionsFile)).Decode(&added)
	}
	return added, err
}

// applyAdditions extends a tokenizer that is being assembled.
func (t *Tokenizer) applyAdditions() error {
	added, err := t.files.additions()
	if err != nil {
		return err
	}
	if t.Source, err = t.Source.extended(added.Source); err != nil {
		return err
	}
	t.Target, err = t.Target.extended(added.Target)
	return err
}

func (v *Vocabulary) extended(added []addedPiece) (*Vocabulary, error) {
	var more []piece
	for _, a := range added {
		if next := v.Size() + len(more); a.ID < next || a.ID >= maxPieces {
			return nil, fmt.Errorf("the id %d of %q is outside %d to %d", a.ID, a.Piece, next, maxPieces-1)
		}
		if _, known := v.ID(a.Piece); known || a.Piece == "" {
			return nil, fmt.Errorf("the piece %q is empty or not new", a.Piece)
		}
		p := piece{text: a.Piece, kind: normalPiece}
		if a.Special {
			p.kind = controlPiece
		}
		more = append(more, slices.Repeat([]piece{vacantPiece}, a.ID-v.Size()-len(more))...)
		more = append(more, p)
	}
	extended := *v
	extended.table, extended.spellsUnknown = v.table.with(more), true
	return &extended, nil
}

// MissingLetters returns the letters and other visible characters that texts
// need at least minCount times and that v lacks, commonest first. They are in
// the form that v's normaliser gives them.
func (v *Vocabulary) MissingLetters(texts iter.Seq[string], minCount int) []rune {
	missing := newCounter(unicode.MaxRune)
	for text := range texts {
		if v.Covers(text) {
			continue
		}
		for _, r := range string(v.model.normalizer.normalize(nil, text)) {
			if isVisible(r) && v.textID(string(r)) == v.unknown {
				missing.add([]byte(string(r)))
			}
		}
	}
	var letters []rune
	for _, t := range missing.ranked() {
		if t.count >= int64(minCount) {
			letters = append(letters, []rune(t.text)...)
		}
	}
	return letters
}
