package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// discEvalBlock is a block of DiscEvalMT (Bawden, Sennrich, Birch and Haddow, 2018). Anaphora
// blocks have a Source and Pairs; lexical choice blocks have a Type and Examples.
type discEvalBlock struct {
	Source   []string       `json:"src"`
	Pairs    []discEvalPair `json:"trg"`
	Type     string         `json:"type"`
	Examples []struct {
		Source []string     `json:"src"`
		Pair   discEvalPair `json:"trg"`
	} `json:"examples"`
}

type discEvalPair struct {
	Correct []string `json:"correct"`
	// SemiCorrect takes the place of Correct where the context was translated loosely.
	SemiCorrect []string `json:"semi-correct"`
	Incorrect   []string `json:"incorrect"`
	Pronoun     string   `json:"type"`
}

// locateDiscEvalMT prefers the JSON to the text made from it, which has no labels.
func locateDiscEvalMT(dir, stem string) (source, bool) {
	if path, ok := find(dir, stem+".json", strings.ReplaceAll(stem, "_", "-")+".json"); ok {
		return jsonSource(path), true
	}
	files := extractedFiles{
		source: expect(dir, stem+".current.en"), sourceContext: expect(dir, stem+".prev.en"),
		target: expect(dir, stem+".current.fr"), targetContext: expect(dir, stem+".prev.fr"),
	}
	return source{path: files.source, read: func(r *reader) (*Suite, error) {
		text, err := files.read(r)
		if err != nil {
			return nil, err
		}
		s := &Suite{Name: stem, From: "en", To: "fr"}
		return s, text.addItems(s, inPairs)
	}}, true
}

func isDiscEvalMT(blocks map[string]json.RawMessage) bool {
	var first discEvalBlock
	return json.Unmarshal(blocks["1"], &first) == nil && len(first.Pairs)+len(first.Examples) > 0
}

func (s *Suite) parseDiscEvalMT(text []byte) error {
	var blocks map[string]discEvalBlock
	if err := json.Unmarshal(text, &blocks); err != nil {
		return explainJSON(text, 0, err)
	}
	s.From, s.To = "en", "fr"
	for _, number := range slices.SortedFunc(maps.Keys(blocks), compareLabels) {
		if err := s.addDiscEvalBlock(number, blocks[number]); err != nil {
			return fmt.Errorf("block %s: %w", number, err)
		}
	}
	return nil
}

func (s *Suite) addDiscEvalBlock(number string, block discEvalBlock) error {
	add := func(source, correct, incorrect []string, labels map[string]string) error {
		r, err := passageRecord(source, [][]string{correct, incorrect})
		if err != nil {
			return err
		}
		if err := s.addContrast(r, 0, labels); err != nil {
			return err
		}
		s.lastItem().block = number
		return nil
	}
	for _, pair := range block.Pairs {
		correct, kind := pair.Correct, "correct"
		if correct == nil {
			correct, kind = pair.SemiCorrect, "semi-correct"
		}
		labels := map[string]string{pronounLabel: pair.Pronoun, "context": kind}
		if err := add(block.Source, correct, pair.Incorrect, labels); err != nil {
			return err
		}
	}
	for _, example := range block.Examples {
		labels := map[string]string{"type": block.Type}
		if err := add(example.Source, example.Pair.Correct, example.Pair.Incorrect, labels); err != nil {
			return err
		}
	}
	return nil
}
