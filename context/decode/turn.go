package decode

import "sync/atomic"

// turn is a lock that is given in the order asked for, and whose holder can see that it is wanted.
type turn struct {
	held    chan struct{}
	waiting atomic.Int32
}

func newTurn() *turn { return &turn{held: make(chan struct{}, 1)} }

func (t *turn) Lock() {
	t.waiting.Add(1)
	t.held <- struct{}{}
	t.waiting.Add(-1)
}

func (t *turn) Unlock() { <-t.held }

func (t *turn) wanted() bool { return t.waiting.Load() > 0 }
