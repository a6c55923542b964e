// Package suite measures consistency with contrastive test suites, in which a system must prefer
// the true translation of a sentence to distractors that only context or meaning rules out.
//
// Load reads suites in their authors' own files, Mirror.Fetch downloads well-known ones, and New
// makes one from items. Suite.Score and Suite.Generate put a suite to a system; Suite.JudgeScores
// and Suite.JudgeTranslations take another toolkit's answers to the lines of Suite.Export.
package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"docmt/context/system"
)

// Suite is a list of items in one language pair.
type Suite struct {
	Name string
	// From and To are the languages, or empty if the files do not say.
	From, To string
	Items    []Item
	// Notes hold what a reader of the results must know about the suite.
	Notes []string
	// Files lists the files that the suite was read from.
	Files []string

	records []record
	// separator joins a context to its sentence in the authors' lines. It is empty if they
	// keep the context apart.
	separator string
	// tokenised says that the records hold Moses tokens.
	tokenised bool
	// translationOnly says that the items have no distractors to score.
	translationOnly bool
	// sampled says that Every has left items out.
	sampled bool
}

// Item is one decision that a system gets right or wrong. Its text is raw, as models expect it,
// and its first candidate is the true one.
type Item struct {
	system.Item
	// Number is the item's place in the whole suite, from 1. New sets it.
	Number int
	// Labels place the item in the breakdowns, such as "distance": "2".
	Labels map[string]string

	record int   // in Suite.records
	picks  []int // for each candidate, its position in the record
	// senses, if set, judges translations in place of the candidates.
	senses *senses
	// block names a group of items that the authors also count as a whole.
	block string
	// choices names the candidates of an item that has no right answer.
	choices []string
}

// record is a sentence and its candidates as the authors wrote and ordered them. Exports and
// score files follow the records, whatever items were made from them.
type record = system.Item

// New makes a suite of items whose first candidate is the true one.
func New(name, from, to string, items []Item) (*Suite, error) {
	s := &Suite{Name: name, From: from, To: to}
	for i, item := range items {
		if err := s.addContrast(item.Item, 0, item.Labels); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	if len(s.Items) == 0 {
		return nil, errNoItems
	}
	return s, nil
}

var errNoItems = errors.New("the suite has no items")

// Contrastive reports whether the suite can be scored. If not, it can only be translated.
func (s *Suite) Contrastive() bool { return !s.translationOnly }

// Every returns the suite of every nth item, starting with the first.
func (s *Suite) Every(n int) *Suite {
	if n <= 1 {
		return s
	}
	sample := *s
	sample.Items, sample.sampled = nil, true
	for chunk := range slices.Chunk(s.Items, n) {
		item := chunk[0]
		item.block = "" // a part of a block says nothing about the whole
		sample.Items = append(sample.Items, item)
	}
	return &sample
}

// addContrast adds a record, and one item that sets its true candidate against all others.
// A distractor that equals the truth is dropped, since no system could tell them apart.
func (s *Suite) addContrast(r record, truth int, labels map[string]string) error {
	if len(r.Candidates) < 2 {
		return errors.New("it needs a true translation and at least one wrong one")
	}
	if truth < 0 || truth >= len(r.Candidates) {
		return fmt.Errorf("the true translation is said to have index %d, but there are only %d", truth, len(r.Candidates))
	}
	if err := s.addRecord(r); err != nil {
		return err
	}
	picks, trueText := []int{truth}, s.raw(r.Candidates[truth])
	for i, candidate := range r.Candidates {
		if s.raw(candidate) != trueText {
			picks = append(picks, i)
		}
	}
	s.addItem(picks, labels)
	return nil
}

func (s *Suite) addRecord(r record) error {
	if strings.TrimSpace(r.Source) == "" {
		return errors.New("the source sentence is missing")
	}
	if slices.ContainsFunc(r.Candidates, func(c string) bool { return strings.TrimSpace(c) == "" }) {
		return errors.New("a translation is missing")
	}
	s.records = append(s.records, r)
	return nil
}

// addItem adds an item made of some candidates of the last record.
func (s *Suite) addItem(picks []int, labels map[string]string) *Item {
	item := Item{Number: len(s.Items) + 1, Labels: labels, record: len(s.records) - 1, picks: picks}
	r := s.records[item.record]
	item.Source = s.raw(r.Source)
	for _, pair := range r.Context {
		// Authors pad the context with empty lines at the start of a document.
		if pair = (system.Pair{Source: s.raw(pair.Source), Target: s.raw(pair.Target)}); pair != (system.Pair{}) {
			item.Context = append(item.Context, pair)
		}
	}
	for _, pick := range picks {
		item.Candidates = append(item.Candidates, s.raw(r.Candidates[pick]))
	}
	s.Items = append(s.Items, item)
	return s.lastItem()
}

func (s *Suite) lastItem() *Item { return &s.Items[len(s.Items)-1] }

// raw turns the authors' text into what a model expects.
func (s *Suite) raw(text string) string {
	if s.tokenised {
		return detokenise(text)
	}
	return strings.TrimSpace(text)
}

// passageRecord makes a record of a source passage and its candidate translations, which must
// differ in their last sentence only.
func passageRecord(source []string, targets [][]string) (record, error) {
	if len(source) == 0 || len(targets) == 0 {
		return record{}, errors.New("the source or its translations are missing")
	}
	last := len(source) - 1
	r := record{Source: source[last]}
	for _, target := range targets {
		if len(target) != len(source) {
			return record{}, fmt.Errorf("the source has %d sentences and a translation has %d", len(source), len(target))
		}
		if !slices.Equal(target[:last], targets[0][:last]) {
			return record{}, errors.New("its translations differ before the last sentence, so they share no context")
		}
		r.Candidates = append(r.Candidates, target[last])
	}
	for i := range last {
		r.Context = append(r.Context, system.Pair{Source: source[i], Target: targets[0][i]})
	}
	return r, nil
}

// joinedRecord is passageRecord for sentences that the suite's separator joins.
func (s *Suite) joinedRecord(source string, targets []string) (record, error) {
	passages := make([][]string, len(targets))
	for i, target := range targets {
		passages[i] = strings.Split(target, s.separator)
	}
	return passageRecord(strings.Split(source, s.separator), passages)
}
