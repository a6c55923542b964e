package decode

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"docmt/models/search"
)

// shortestRound is how long a round goes on taking jobs while other work waits for the lanes.
// Ending a round means letting the batch run empty, which is slow.
const shortestRound = 500 * time.Millisecond

// crowdingJobs is how many running jobs make a call a long one, which short ones need not wait for.
const crowdingJobs = 8

// searchFunc is the Search method of one lane.
type searchFunc func(context.Context, search.Queue, search.Options) error

// sharer runs concurrent searches in the same batches. Work goes in rounds, each with one set of
// options. A call with those options joins the round at once, and has an equal share of the batch
// however many jobs the others have.
type sharer struct {
	// onLanes takes the turn, and runs work on every lane at once.
	onLanes func(work func(searchFunc) error) error
	// turnWanted reports that something else is waiting for the lanes.
	turnWanted func() bool

	mutex   sync.Mutex
	changed sync.Cond
	// calls are in the order in which they were last served.
	calls []*call
	// round is nil when there is no work.
	round *round
}

// call is one caller's search.
type call struct {
	queue   search.Queue
	options search.Options
	round   *round
	// ready is taken from the queue ahead of time, which is the only way to learn that there is more.
	ready   *search.Job
	report  func([]search.Hypothesis)
	running int
	// ended holds the result, and gone says that the queue must be left alone.
	ended chan error
	gone  bool
}

// round is the search.Queue of all the calls that have joined it.
type round struct {
	*sharer
	options search.Options
	ctx     context.Context
	abort   context.CancelFunc
	started time.Time
	running int
	over    bool
}

func newSharer(onLanes func(func(searchFunc) error) error, turnWanted func() bool) *sharer {
	s := &sharer{onLanes: onLanes, turnWanted: turnWanted}
	s.changed.L = &s.mutex
	return s
}

// search returns when queue has no job left, or as soon as ctx ends.
func (s *sharer) search(ctx context.Context, queue search.Queue, options search.Options) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c := &call{queue: queue, options: options, ended: make(chan error, 1)}
	s.update(func() {
		s.calls = append(s.calls, c)
		s.advance(c)
		if s.round != nil {
			s.round.invite(c)
		} else if s.startRound() {
			go s.drive(s.round)
		}
	})
	defer context.AfterFunc(ctx, func() { s.update(func() { s.leave(c, ctx.Err()) }) })()
	return <-c.ended
}

// wait returns when no call is left.
func (s *sharer) wait() {
	s.update(func() {
		for s.round != nil {
			s.changed.Wait()
		}
	})
}

// update makes a change under the lock, and wakes whoever is waiting for one.
func (s *sharer) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	s.changed.Broadcast()
}

// advance looks for the call's next job, and ends the call if there will be none.
func (s *sharer) advance(c *call) {
	if c.ready == nil {
		c.ready, c.report = c.queue.Next()
	}
	if c.ready == nil && c.running == 0 {
		s.end(c, nil)
	}
}

func (s *sharer) end(c *call, err error) {
	if !c.gone {
		s.calls = slices.DeleteFunc(s.calls, func(other *call) bool { return other == c })
		c.gone = true
		c.ended <- err
	}
}

// leave ends a call early. Its running jobs are abandoned only if nobody shares their batch.
func (s *sharer) leave(c *call, err error) {
	s.end(c, err)
	if r := c.round; r != nil && !slices.ContainsFunc(s.calls, r.holds) {
		r.over = true
		r.abort()
	}
}

// startRound begins a round for the call that has waited longest, if there is one.
func (s *sharer) startRound() bool {
	if s.round = nil; len(s.calls) == 0 {
		return false
	}
	s.round = &round{sharer: s, options: s.calls[0].options}
	s.round.ctx, s.round.abort = context.WithCancel(context.Background())
	for _, c := range s.calls {
		s.round.invite(c)
	}
	return true
}

// drive runs r and the rounds after it, until no call is left.
func (s *sharer) drive(r *round) {
	for r != nil {
		err := s.onLanes(r.work)
		r.abort()
		s.update(func() {
			for _, c := range slices.Clone(s.calls) {
				if err != nil && r.holds(c) {
					s.end(c, err)
				}
			}
			s.startRound()
			r = s.round
		})
	}
}

func (r *round) invite(c *call) {
	if !r.over && reflect.DeepEqual(c.options, r.options) {
		c.round = r
	}
}

func (r *round) holds(c *call) bool { return c.round == r }

// work is one lane's part. The round is over when any lane leaves it, so none stays idle for long.
func (r *round) work(searchLane searchFunc) error {
	defer r.update(func() { r.over = true })
	for r.awaitJob() {
		if err := searchLane(r.ctx, r, r.options); err != nil {
			return err
		}
	}
	return nil
}

// awaitJob waits while other lanes are busy, and reports whether there is a job to take.
func (r *round) awaitJob() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for r.neediest() < 0 {
		if r.over || r.running == 0 {
			return false
		}
		r.changed.Wait()
	}
	return true
}

// neediest returns the index of the call that has a job ready and the fewest running, or -1.
func (r *round) neediest() int {
	best, othersWait := -1, r.turnWanted()
	for i, c := range r.calls {
		othersWait = othersWait || !r.holds(c)
		if r.holds(c) && c.ready != nil && (best < 0 || c.running < r.calls[best].running) {
			best = i
		}
	}
	if r.over || othersWait && !r.started.IsZero() && time.Since(r.started) > shortestRound {
		return -1
	}
	return best
}

// Urgent reports that the next job is that of a call which another one crowds out of the batch.
func (r *round) Urgent() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	i := r.neediest()
	return i >= 0 && r.calls[i].running == 0 && slices.ContainsFunc(r.calls, func(c *call) bool { return c.running >= crowdingJobs })
}

func (r *round) Next() (*search.Job, func([]search.Hypothesis)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	i := r.neediest()
	if i < 0 {
		return nil, nil
	}
	if r.started.IsZero() {
		r.started = time.Now()
	}
	c := r.calls[i]
	r.calls = append(slices.Delete(r.calls, i, i+1), c)
	job, report := c.ready, c.report
	c.ready, c.running, r.running = nil, c.running+1, r.running+1
	r.advance(c)
	return job, func(results []search.Hypothesis) {
		r.update(func() {
			c.running, r.running = c.running-1, r.running-1
			if !c.gone {
				report(results)
				r.advance(c)
			}
		})
	}
}
