// Package decode makes a system of a model, or of an ensemble: it turns passages into search jobs,
// and shares them out among devices.
package decode

import (
	"errors"

	"docmt/context/system"
	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/models"
)

// Model is what a System runs.
type Model struct {
	Transformer *models.Transformer
	Tokenizer   *subword.Tokenizer
	// Others make an ensemble with it. Each has its own window and source vocabulary, but the
	// smallest target vocabulary must be a part of all the others.
	Others []Member
	// NoContext keeps the models' windows empty.
	NoContext bool
	// BanSpecials keeps the search from tokens that stand for no text, such as padding.
	BanSpecials bool
	// Coverage is the weight of a penalty on hypotheses that leave part of their source unattended.
	Coverage float64
	// Beam is the default for system.Search.Beam.
	Beam      int
	Signature string
}

// System translates each sentence in its model's window. It is safe for concurrent use.
type System struct {
	model Model
	// The first of members gives the target's tokens, and alignments.
	members []*member
	// reach is how many earlier sentences any member uses, and targetReach how many translations.
	reach, targetReach int

	turn   *turn
	sharer *sharer
	lanes  []*lane
	// laneCount and the devices' batchScale can be read out of turn.
	laneCount, batchScale int
	heads                 lazyHeads
}

var (
	_ system.System      = (*System)(nil)
	_ system.Aligner     = (*System)(nil)
	_ system.TokenScorer = (*System)(nil)
)

var errLanguageModel = errors.New("the model is a language model: it scores text, and cannot translate or align it")

// New returns a system that runs model on all of devices at once.
func New(model Model, devices []graph.Device) (*System, error) {
	members, err := newMembers(append([]Member{{model.Transformer, model.Tokenizer}}, model.Others...))
	if err != nil {
		return nil, err
	}
	s := &System{model: model, members: members, turn: newTurn(), laneCount: len(devices)}
	for _, m := range members {
		if !model.NoContext {
			s.reach, s.targetReach = max(s.reach, m.window.Reach()), max(s.targetReach, m.window.TargetReach())
		}
	}
	for _, device := range devices {
		s.lanes = append(s.lanes, newLane(device, members))
		s.batchScale = graph.BatchScale(device)
	}
	s.sharer = newSharer(func(work func(searchFunc) error) error {
		return s.onEveryLane(func(l *lane) error { return work(s.searchOn(l)) })
	}, s.turn.wanted)
	return s, nil
}

// Signature names the model and its settings.
func (s *System) Signature() string { return s.model.Signature }

// Tokenizer returns the tokenizer in which translations are written: in an ensemble, the one with
// the smallest target vocabulary.
func (s *System) Tokenizer() *subword.Tokenizer { return s.members[0].Tokenizer }

// TargetReach returns the number of earlier translations that the system reads.
func (s *System) TargetReach() int { return s.targetReach }

func (s *System) target() *subword.Vocabulary { return s.Tokenizer().Target }

func (s *System) isLanguageModel() bool { return s.model.Transformer.Config.IsLanguageModel() }

// Close waits for the calls in progress, and releases device memory. Later calls fail.
func (s *System) Close() {
	s.sharer.wait()
	s.turn.Lock()
	defer s.turn.Unlock()
	for _, l := range s.lanes {
		l.free()
	}
	s.lanes = nil
}
