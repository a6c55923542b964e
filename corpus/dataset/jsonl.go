package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"docmt/corpus"
)

// record is one line of JSON Lines.
type record map[string]json.RawMessage

// jsonReader turns records into rows.
type jsonReader struct {
	wanted languages
	column side
	runs   idRuns

	// Records nearly always have the same keys, so what these mean is worked out once.
	keys    []string
	textKey [2]string
	idKey   string
}

// readJSONLines reads records whose sides are strings or lists of strings, under the languages'
// codes, "source" and "target", or "text". A record is a document unless an id joins it to the last.
func readJSONLines(file textFile, wanted languages, column side, emit func(row) error) error {
	reader := jsonReader{wanted: wanted, column: column}
	return file.eachLine(func(line string, number int) error {
		if corpus.IsBlank(line) {
			return nil
		}
		found, err := reader.rows(line)
		if err != nil {
			return file.errorf(number, "%w", err)
		}
		for _, r := range found {
			r.line = number
			if err := emit(r); err != nil {
				return err
			}
		}
		return nil
	})
}

func (j *jsonReader) rows(line string) ([]row, error) {
	fields, err := parseRecord(line)
	if err != nil {
		return nil, err
	}
	if err := j.chooseKeys(slices.Sorted(maps.Keys(fields))); err != nil {
		return nil, err
	}
	sides, err := j.segments(fields)
	if err != nil {
		return nil, err
	}
	found := make([]row, max(len(sides[sourceSide]), 1))
	for s, segments := range sides {
		for i, text := range segments {
			found[i].text[s] = text
		}
	}
	if id := strings.Trim(string(fields[j.idKey]), `"`); j.idKey != "" && id != "" && id != "null" {
		j.runs.mark(&found[0], id)
	} else {
		found[0].opens, j.runs = true, idRuns{}
	}
	return found, nil
}

// parseRecord lifts the fields of "translation", where Hugging Face's data sets keep the text.
func parseRecord(line string) (record, error) {
	var fields, inner record
	if err := json.Unmarshal([]byte(line), &fields); err != nil {
		if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not one JSON object: %w", err)
		}
		return nil, errors.New("not a JSON object")
	}
	if nested := fields["translation"]; nested != nil && json.Unmarshal(nested, &inner) == nil {
		maps.Copy(fields, inner)
	}
	return fields, nil
}

func (j *jsonReader) chooseKeys(keys []string) error {
	if len(keys) > 0 && slices.Equal(keys, j.keys) {
		return nil
	}
	for s := range j.wanted.count() {
		i := j.wanted.findLabel(keys, side(s), j.column)
		if i < 0 {
			return fmt.Errorf(`no text for the language %q under the keys %s: `+
				`use the codes given as --from and --to, "source" and "target", or "text" alone`, j.wanted[s], someOf(keys))
		}
		j.textKey[s] = keys[i]
	}
	j.keys, j.idKey = keys, ""
	if i := slices.IndexFunc(keys, idLabel.MatchString); i >= 0 {
		j.idKey = keys[i]
	}
	return nil
}

// segments returns as many for one side as for the other. Strings are cut at their line breaks
// if both have the same number.
func (j *jsonReader) segments(fields record) (sides [2][]string, err error) {
	listed := false
	for s, key := range j.textKey[:j.wanted.count()] {
		var text string
		if json.Unmarshal(fields[key], &text) == nil {
			sides[s] = textLines(text)
			continue
		}
		if json.Unmarshal(fields[key], &sides[s]) != nil {
			return sides, fmt.Errorf("%q is neither a string nor a list of strings", key)
		}
		listed = true
		for i, text := range sides[s] {
			sides[s][i] = oneLine(text)
		}
	}
	source, target := sides[sourceSide], sides[targetSide]
	switch {
	case !j.wanted.parallel() || len(source) == len(target):
		return sides, nil
	case listed:
		return sides, fmt.Errorf("the sides part: %q has %d segments and %q has %d", j.textKey[0], len(source), j.textKey[1], len(target))
	}
	return [2][]string{{strings.Join(source, " ")}, {strings.Join(target, " ")}}, nil
}
