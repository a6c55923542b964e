package decode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"docmt/internal/graph"
	"docmt/models"
	"docmt/models/search"
)

// lane is a device with a batch of its own. It builds each graph when that is first needed.
type lane struct {
	device  graph.Device
	members []*member

	searcher  *search.Searcher
	scorers   map[*member]*search.Scorer
	attenders map[watch]*search.Attender
}

// watch is one kind of attention of one member.
type watch struct {
	member *member
	sight  models.Sight
}

func newLane(device graph.Device, members []*member) *lane {
	return &lane{device: device, members: members, scorers: map[*member]*search.Scorer{}, attenders: map[watch]*search.Attender{}}
}

func (l *lane) search(ctx context.Context, queue search.Queue, options search.Options) error {
	if l.searcher == nil {
		var steppers []search.Stepper
		for _, m := range l.members {
			steppers = append(steppers, search.NewStepper(m.Transformer, l.device))
		}
		first := l.members[0]
		tokens := search.Tokens{Start: first.Transformer.Config.Start, End: first.Tokenizer.Target.EOS(), Masked: first.Transformer.Config.Masked}
		l.searcher = search.NewSearcher(l.device, tokens, steppers...)
	}
	return l.searcher.Search(ctx, queue, options)
}

func (l *lane) scorer(m *member) *search.Scorer {
	if l.scorers[m] == nil {
		l.scorers[m] = search.NewScorer(m.Transformer, l.device)
	}
	return l.scorers[m]
}

func (l *lane) attender(w watch) *search.Attender {
	if l.attenders[w] == nil {
		l.attenders[w] = search.NewAttender(w.member.Transformer, l.device, w.sight)
	}
	return l.attenders[w]
}

func (l *lane) free() {
	if l.searcher != nil {
		l.searcher.Free()
	}
	for _, scorer := range l.scorers {
		scorer.Free()
	}
	for _, attender := range l.attenders {
		attender.Free()
	}
}

// onEveryLane runs work on all lanes at once.
func (s *System) onEveryLane(work func(*lane) error) error {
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

// batchTokens is the size of a CPU's batch of forced passes, sources and targets together.
const batchTokens = 1024

// inBatches cuts items into batches by their sizes in tokens, and shares those among the lanes.
// Between batches it gives way to other calls. work gets the range of a batch's items.
func (s *System) inBatches(ctx context.Context, items int, size func(item int) int, work func(l *lane, from, to int) error) error {
	edges, tokens := []int{0}, 0
	for i := range items {
		if tokens += size(i); tokens >= batchTokens*s.batchScale || i == items-1 {
			edges, tokens = append(edges, i+1), 0
		}
	}
	var taken atomic.Int64
	for int(taken.Load()) < len(edges)-1 {
		err := s.onEveryLane(func(l *lane) error {
			for batch := int(taken.Add(1)); batch < len(edges); batch = int(taken.Add(1)) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(l, edges[batch-1], edges[batch]); err != nil || s.turn.wanted() {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
