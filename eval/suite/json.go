package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

func jsonSource(path string) source {
	return source{path: path, read: func(r *reader) (*Suite, error) {
		text, err := r.text(path)
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(filepath.Base(path), ".gz")
		s := &Suite{Name: strings.TrimSuffix(name, filepath.Ext(name))}
		if err := s.parseJSON(text); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return s, nil
	}}
}

// parseJSON tells the formats apart by the keys of the first object.
func (s *Suite) parseJSON(text []byte) error {
	keys, inList, err := firstObject(text)
	if err != nil {
		return err
	}
	has := func(key string) bool { return keys[key] != nil }
	switch {
	case inList && has("dst"):
		return s.parseVoita(text)
	case inList && has("ref pronoun"):
		return s.parsePronouns(text)
	case inList && has("ambig word"):
		return s.parseWordSenses(text)
	case inList && has("errors") && has("reference"):
		return s.parseLingEval(text)
	case !inList && (has("correct") || has("wrong")):
		return s.parseJSONLines(text)
	case !inList && isDiscEvalMT(keys):
		return s.parseDiscEvalMT(text)
	case inList && has("correct"):
		return errors.New("its items are in a JSON list: write them as JSON Lines, one object a line")
	default:
		return fmt.Errorf("%w: its first object has the keys %.200s", ErrUnknownFormat, fmt.Sprintf("%q", slices.Sorted(maps.Keys(keys))))
	}
}

// firstObject decodes the object that text starts with, or the first one of its list.
func firstObject(text []byte) (keys map[string]json.RawMessage, inList bool, err error) {
	rest, inList := bytes.CutPrefix(bytes.TrimSpace(text), []byte("["))
	if !bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{")) {
		return nil, false, fmt.Errorf("%w: it starts with %.20q, not with a JSON object, and no suite's other files are beside it", ErrUnknownFormat, text)
	}
	start := bytes.IndexByte(text, '{')
	err = json.NewDecoder(bytes.NewReader(text[start:])).Decode(&keys)
	return keys, inList, explainJSON(text, start, err)
}

// eachRecord decodes a JSON list and adds its elements in turn.
func eachRecord[T any](text []byte, add func(T) error) error {
	var list []T
	if err := json.Unmarshal(text, &list); err != nil {
		return explainJSON(text, 0, err)
	}
	for i, element := range list {
		if err := add(element); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

// explainJSON rewords an error from decoding text[start:] for the file's author. It keeps nil.
func explainJSON(text []byte, start int, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not valid JSON: %w", lineAt(text, start+int(syntax.Offset)-1), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := lineAt(text, start+int(mismatch.Offset)-1)
		return fmt.Errorf("line %d: a JSON %s does not fit the field %q", line, mismatch.Value, mismatch.Field)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("line %d: not valid JSON: the object is never closed", lineAt(text, start))
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", lineAt(text, start), err)
	}
	return nil
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}
