// Package decode makes a system of a model: it turns passages into search jobs, and shares them
// out among devices.
package decode

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"docmt/context/system"
	"docmt/context/window"
	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/models"
	"docmt/models/search"
)

// Model is what a System runs.
type Model struct {
	Transformer *models.Transformer
	Tokenizer   *subword.Tokenizer
	// NoContext keeps the model's window empty.
	NoContext bool
	// BanSpecials keeps the search from tokens that stand for no text, such as padding.
	BanSpecials bool
	// Beam is the default for system.Search.Beam.
	Beam      int
	Signature string
}

// System translates each sentence in its model's window. Concurrent calls take turns.
type System struct {
	model  Model
	window *window.Window

	turn  sync.Mutex
	lanes []lane
	// laneCount can be read out of turn.
	laneCount int
}

var _ system.System = (*System)(nil)

// lane is a device with a batch of its own.
type lane struct {
	searcher *search.Searcher
	scorer   *search.Scorer
}

// New returns a system that runs model on all of devices at once.
func New(model Model, devices []graph.Device) (*System, error) {
	config := model.Transformer.Config
	frames, err := window.New(config, model.Tokenizer)
	if err != nil {
		return nil, err
	}
	s := &System{model: model, window: frames, laneCount: len(devices)}
	tokens := search.Tokens{Start: config.Start, End: model.Tokenizer.Target.EOS(), Masked: config.Masked}
	for _, device := range devices {
		s.lanes = append(s.lanes, lane{
			searcher: search.NewSearcher(device, tokens, search.NewStepper(model.Transformer, device)),
			scorer:   search.NewScorer(model.Transformer, device),
		})
	}
	return s, nil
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
		lanes.Go(func() {
			// No caller could recover from a panic on this goroutine.
			defer func() {
				if cause := recover(); cause != nil {
					errs[i] = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
				}
			}()
			errs[i] = work(l)
		})
	}
	lanes.Wait()
	return cmp.Or(errs...)
}

// reach returns how many earlier sentences, and how many earlier translations, the system uses.
func (s *System) reach() (sentences, translations int) {
	if s.model.NoContext {
		return 0, 0
	}
	return s.window.Reach(), s.window.TargetReach()
}

// encodeContext returns the tokens of the sentences of context that are within reach.
func (s *System) encodeContext(context []system.Pair) []window.Pair {
	reach, _ := s.reach()
	var pairs []window.Pair
	for _, pair := range context[max(len(context)-reach, 0):] {
		pairs = append(pairs, window.Pair{Source: s.model.Tokenizer.Source.Encode(pair.Source), Target: s.model.Tokenizer.Target.Encode(pair.Target)})
	}
	return pairs
}

// example frames a sentence with its translation, or with the start of one, leaving out as much
// context as it takes to fit.
func (s *System) example(context []window.Pair, current window.Pair, text string) (models.Example, error) {
	for ; ; context = context[1:] {
		if example, fits := s.window.Example(context, current, window.Noise{}, nil); fits {
			return example, nil
		}
		if len(context) == 0 {
			return models.Example{}, fmt.Errorf("the text that starts %.40q has %d tokens, which with its end and prompt is over the model's limit of %d",
				text, max(len(current.Source), len(current.Target)), s.model.Transformer.Config.MaxTokens)
		}
	}
}
