// Package decode makes a system of a model: it turns passages into search jobs, and shares them
// out among devices.
package decode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"docmt/context/system"
	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/models"
	"docmt/models/search"
)

// Model is what a System runs.
type Model struct {
	Transformer *models.Transformer
	Tokenizer   *subword.Tokenizer
	// Prompt goes before each source sentence.
	Prompt []int32
	// Beam is the default for system.Search.Beam.
	Beam      int
	Signature string
}

// System translates each sentence by itself. Concurrent calls take turns.
type System struct {
	model Model

	turn  sync.Mutex
	lanes []lane
}

var _ system.System = (*System)(nil)

// lane is a device with a batch of its own.
type lane struct {
	searcher *search.Searcher
	scorer   *search.Scorer
}

// New returns a system that runs model on all of devices at once.
func New(model Model, devices []graph.Device) *System {
	s := &System{model: model}
	config := model.Transformer.Config
	tokens := search.Tokens{Start: config.Start, End: model.Tokenizer.Target.EOS(), Masked: config.Masked}
	for _, device := range devices {
		s.lanes = append(s.lanes, lane{
			searcher: search.NewSearcher(device, tokens, search.NewStepper(model.Transformer, device)),
			scorer:   search.NewScorer(model.Transformer, device),
		})
	}
	return s
}

// Signature names the model and its settings.
func (s *System) Signature() string { return s.model.Signature }

// Close waits for the call in progress, and releases device memory. Later calls fail.
func (s *System) Close() {
	s.turn.Lock()
	defer s.turn.Unlock()
	for _, l := range s.lanes {
		l.searcher.Free()
		l.scorer.Free()
	}
	s.lanes = nil
}

// onEveryLane runs work on all lanes at once.
func (s *System) onEveryLane(work func(lane) error) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.lanes == nil {
		return errors.New("the system is closed")
	}
	errs := make([]error, len(s.lanes))
	var lanes sync.WaitGroup
	for i, l := range s.lanes {
		lanes.Go(func() { errs[i] = work(l) })
	}
	lanes.Wait()
	return cmp.Or(errs...)
}

// source returns the encoder's input for a sentence.
func (s *System) source(sentence string) ([]int32, error) {
	vocabulary := s.model.Tokenizer.Source
	tokens := slices.Concat(s.model.Prompt, vocabulary.Encode(sentence), []int32{vocabulary.EOS()})
	return tokens, s.checkLength(sentence, len(tokens))
}

// target returns the tokens of a translation, without its end token.
func (s *System) target(sentence string) ([]int32, error) {
	tokens := s.model.Tokenizer.Target.Encode(sentence)
	return tokens, s.checkLength(sentence, len(tokens)+1)
}

func (s *System) checkLength(sentence string, tokens int) error {
	if limit := s.model.Transformer.Config.MaxTokens; tokens > limit {
		return fmt.Errorf("the text that starts %.40q has %d tokens, and the model takes at most %d", sentence, tokens, limit)
	}
	return nil
}
