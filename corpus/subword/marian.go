package subword

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"
)

const (
	sourceModelFile = "source.spm"
	targetModelFile = "target.spm"
	vocabFile       = "vocab.json"
	targetVocabFile = "target_vocab.json"
)

// assembleMarian builds a Marian tokenizer: each side has its own
// SentencePiece model, whose pieces get their ids from a JSON file.
func assembleMarian(contents files) (*Tokenizer, error) {
	var (
		source, target           *model
		sourceTable, targetTable *table
		parsing                  errgroup.Group
	)
	parsing.Go(func() (err error) { sourceTable, err = contents.table(vocabFile); return err })
	parsing.Go(func() (err error) { source, err = contents.model(sourceModelFile); return err })
	if !bytes.Equal(contents[sourceModelFile], contents[targetModelFile]) {
		parsing.Go(func() (err error) { target, err = contents.model(targetModelFile); return err })
	}
	if contents.has(targetVocabFile) {
		parsing.Go(func() (err error) { targetTable, err = contents.table(targetVocabFile); return err })
	}
	if err := parsing.Wait(); err != nil {
		return nil, err
	}
	target, targetTable = cmp.Or(target, source), cmp.Or(targetTable, sourceTable)
	sourceTable.adoptKinds(source)
	targetTable.adoptKinds(target)
	return &Tokenizer{
		Source: newVocabulary(source, sourceTable, strings.TrimSpace),
		Target: newVocabulary(target, targetTable, strings.TrimSpace),
		files:  contents,
	}, nil
}

// table reads a vocab.json.
func (f files) table(name string) (*table, error) {
	pieces, err := parseVocab(f.text(name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t, err := newTable(pieces)
	if err == nil {
		err = t.requireMarkers()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

// parseVocab reads a JSON object of pieces and their ids, and returns the
// pieces by id. Streaming the tokens is several times faster than filling a map.
func parseVocab(r io.Reader) ([]piece, error) {
	decoder := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true)) // newTable finds them sooner
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil, errors.New("not a JSON object of pieces and ids")
	}
	pieces := make([]piece, 0, 1<<16)
	for decoder.PeekKind() != '}' {
		text, id, err := readVocabEntry(decoder)
		if err != nil {
			return nil, err
		}
		for len(pieces) <= id {
			pieces = append(pieces, vacantPiece)
		}
		if pieces[id] != vacantPiece {
			return nil, fmt.Errorf("%q and %q both have the id %d", pieces[id].text, text, id)
		}
		pieces[id] = piece{text: text, kind: kindByName(text)}
	}
	return pieces, nil
}

func readVocabEntry(decoder *jsontext.Decoder) (text string, id int, err error) {
	name, err := decoder.ReadToken()
	if err != nil {
		return "", 0, err
	}
	text = name.String()
	value, err := decoder.ReadValue()
	if err != nil {
		return "", 0, err
	}
	id, err = strconv.Atoi(string(value))
	if err != nil || id < 0 || id >= maxPieces {
		return "", 0, fmt.Errorf("the id of %q is not a whole number below %d", text, maxPieces)
	}
	return text, id, nil
}

// kindByName tells the special pieces of a vocab.json, which does not mark them.
func kindByName(text string) pieceKind {
	switch {
	case text == unknownText:
		return unknownPiece
	case text == eosText, text == padText, text == bosText, text != "" && leadingTag(text) == text:
		return controlPiece
	default:
		return normalPiece
	}
}

// leadingTag returns what looks like a language tag, such as >>fra<<, at the
// start of text, or "".
func leadingTag(text string) string {
	if !strings.HasPrefix(text, ">>") {
		return ""
	}
	if end := strings.Index(text, "<<"); end > len(">>") {
		return text[:end+len("<<")]
	}
	return ""
}

// adoptKinds marks the control and byte pieces that only m knows to be so.
func (t *table) adoptKinds(m *model) {
	for _, p := range m.pieces {
		if p.kind != controlPiece && p.kind != bytePiece {
			continue
		}
		if id := t.id(p.text); id != noID {
			t.pieces[id].kind = p.kind
		}
	}
}

// marshalVocab writes a vocab.json, in the order of the ids.
func marshalVocab(pieces []piece) (file []byte, err error) {
	separator := "{\n  "
	for id, p := range pieces {
		if file, err = jsontext.AppendQuote(append(file, separator...), p.text); err != nil {
			return nil, err
		}
		file = fmt.Appendf(file, ": %d", id)
		separator = ",\n  "
	}
	return append(file, "\n}\n"...), nil
}
