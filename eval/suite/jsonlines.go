package suite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"unicode"

	"github.com/spf13/cast"

	"docmt/context/system"
)

// ownItem is a line of docmt's own format.
type ownItem struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Context []struct {
		Source string `json:"source"`
		Target string `json:"target"`
	} `json:"context"`
	Source  string         `json:"source"`
	Correct string         `json:"correct"`
	Wrong   []string       `json:"wrong"`
	Labels  map[string]any `json:"labels"`
}

func (s *Suite) parseJSONLines(text []byte) error {
	text = bytes.TrimRightFunc(text, unicode.IsSpace)
	for rest := bytes.TrimSpace(text); len(rest) > 0; {
		start := len(text) - len(rest)
		decoder := json.NewDecoder(bytes.NewReader(rest))
		decoder.DisallowUnknownFields()
		var item ownItem
		err := decoder.Decode(&item)
		if err == nil {
			err = s.addOwnItem(item)
		}
		if err != nil {
			return explainJSON(text, start, err)
		}
		rest = bytes.TrimSpace(rest[decoder.InputOffset():])
	}
	return nil
}

func (s *Suite) addOwnItem(item ownItem) error {
	s.From, s.To = cmp.Or(s.From, item.From), cmp.Or(s.To, item.To)
	if cmp.Or(item.From, s.From) != s.From || cmp.Or(item.To, s.To) != s.To {
		return fmt.Errorf("its languages are not those of the items before it, %s-%s", s.From, s.To)
	}
	r := record{Source: item.Source, Candidates: append([]string{item.Correct}, item.Wrong...)}
	for _, pair := range item.Context {
		r.Context = append(r.Context, system.Pair(pair))
	}
	labels := map[string]string{}
	for name, value := range item.Labels {
		var err error
		if labels[name], err = cast.ToStringE(value); err != nil {
			return fmt.Errorf("its label %q is neither text nor a number", name)
		}
	}
	if err := s.addContrast(r, 0, labels); err != nil {
		return err
	}
	if len(s.lastItem().Candidates) == 1 {
		return errors.New("every wrong translation equals the correct one, so no system could fail it")
	}
	return nil
}
