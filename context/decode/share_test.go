package decode

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/models/search"
)

const (
	fakeBatch = 8
	fakeStep  = 100 * time.Millisecond
)

// fakeLanes finish a batch of jobs in every step of the test's clock.
type fakeLanes struct {
	*sharer
	turn  *turn
	fault error

	mutex   sync.Mutex
	batches []int
}

func newFakeLanes(count int) *fakeLanes {
	f := &fakeLanes{turn: newTurn()}
	f.sharer = newSharer(func(work func(searchFunc) error) error {
		f.turn.Lock()
		defer f.turn.Unlock()
		errs := make([]error, count)
		var lanes sync.WaitGroup
		for i := range count {
			lanes.Go(func() { errs[i] = work(f.searchLane) })
		}
		lanes.Wait()
		return errors.Join(errs...)
	}, f.turn.wanted)
	return f
}

func (f *fakeLanes) searchLane(ctx context.Context, queue search.Queue, options search.Options) error {
	for ctx.Err() == nil {
		var reports []func([]search.Hypothesis)
		for len(reports) < fakeBatch {
			job, report := queue.Next()
			if job == nil {
				break
			}
			reports = append(reports, report)
		}
		if len(reports) == 0 || f.fault != nil {
			return f.fault
		}
		time.Sleep(fakeStep)
		f.mutex.Lock()
		f.batches = append(f.batches, len(reports))
		f.mutex.Unlock()
		for _, report := range reports {
			report(make([]search.Hypothesis, options.Beam))
		}
	}
	return ctx.Err()
}

// countingQueue has a number of jobs, and keeps the number of results that each one got.
type countingQueue struct {
	left    int
	results []int
}

func (q *countingQueue) Next() (*search.Job, func([]search.Hypothesis)) {
	if q.left == 0 {
		return nil, nil
	}
	q.left--
	return &search.Job{}, func(results []search.Hypothesis) { q.results = append(q.results, len(results)) }
}

// start begins a search, and returns when it is under way.
func (f *fakeLanes) start(ctx context.Context, queue search.Queue, beam int) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- f.search(ctx, queue, search.Options{Beam: beam}) }()
	synctest.Wait()
	return ended
}

func TestConcurrentCallsShareABatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeLanes(1)
		var calls []<-chan error
		for range 1 + fakeBatch {
			calls = append(calls, f.start(t.Context(), &countingQueue{left: 1}, 1))
		}
		for _, ended := range calls {
			require.NoError(t, <-ended)
		}
		f.wait()
		assert.Equal(t, []int{1, fakeBatch}, f.batches)
	})
}

func TestALongCallKeepsNobodyWaiting(t *testing.T) {
	for name, c := range map[string]struct {
		lanes, beam int
		within      time.Duration
	}{
		"the same options": {1, 1, 2 * fakeStep},
		"other options":    {1, 2, shortestRound + 2*fakeStep},
		"several lanes":    {3, 2, shortestRound + 2*fakeStep},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f, long, short := newFakeLanes(c.lanes), &countingQueue{left: 1000}, &countingQueue{left: 2}
				longEnded, start := f.start(t.Context(), long, 1), time.Now()
				require.NoError(t, <-f.start(t.Context(), short, c.beam))
				assert.LessOrEqual(t, time.Since(start), c.within)
				assert.Equal(t, []int{c.beam, c.beam}, short.results)

				start = time.Now()
				f.turn.Lock() // as scoring does
				assert.LessOrEqual(t, time.Since(start), shortestRound+2*fakeStep)
				f.turn.Unlock()

				require.NoError(t, <-longEnded)
				assert.Len(t, long.results, 1000)
				assert.NotContains(t, long.results, 2)
				f.wait()
			})
		})
	}
}

func TestOnlyACrowdedOutCallIsUrgent(t *testing.T) {
	for jobs, urgent := range map[int]bool{1: false, 100: true} {
		synctest.Test(t, func(t *testing.T) {
			f := newFakeLanes(1)
			first := f.start(t.Context(), &countingQueue{left: jobs}, 1)
			assert.False(t, f.round.Urgent())
			second := f.start(t.Context(), &countingQueue{left: 1}, 1)
			assert.Equal(t, urgent, f.round.Urgent())
			require.NoError(t, errors.Join(<-first, <-second))
			f.wait()
		})
	}
}

func TestAnIdleLaneTakesANewCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, start := newFakeLanes(2), time.Now()
		first := f.start(t.Context(), &countingQueue{left: 1}, 1)
		require.NoError(t, errors.Join(<-f.start(t.Context(), &countingQueue{left: 1}, 1), <-first))
		assert.Equal(t, fakeStep, time.Since(start))
		f.wait()
	})
}

func TestACallThatLeavesTakesOnlyItsOwnWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, leaving, staying := newFakeLanes(1), &countingQueue{left: 1000}, &countingQueue{left: 20}
		ctx, cancel := context.WithCancel(t.Context())
		left, stayed := f.start(ctx, leaving, 1), f.start(t.Context(), staying, 1)
		cancel()
		require.ErrorIs(t, <-left, context.Canceled)
		require.NoError(t, <-stayed)
		f.wait()
		assert.Empty(t, leaving.results)
		assert.Equal(t, []int{fakeBatch, fakeBatch, fakeBatch, 4}, f.batches)
	})
}

func TestACallAfterAnAbandonedRoundSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeLanes(1)
		ctx, cancel := context.WithCancel(t.Context())
		left := f.start(ctx, &countingQueue{left: 1000}, 1)
		cancel()
		require.ErrorIs(t, <-left, context.Canceled)
		require.NoError(t, <-f.start(t.Context(), &countingQueue{left: 1}, 1))
		f.wait()
	})
}

func TestALaneThatFailsFailsItsCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeLanes(2)
		f.fault = errors.New("out of memory")
		require.ErrorIs(t, <-f.start(t.Context(), &countingQueue{left: 100}, 1), f.fault)
		f.wait()
		f.fault = nil
		require.NoError(t, <-f.start(t.Context(), &countingQueue{left: 100}, 1))
		f.wait()
	})
}
