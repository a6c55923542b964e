package cpu

import (
	"sync"
	"sync/atomic"
	"time"

	"docmt/internal/cpu/kernel"
)

// idleSpin is how long a thread watches for the next op, or the end of this one, before it sleeps. Ops follow one another
// within microseconds, and waking a sleeping thread takes longer than many of them.
const idleSpin = 100 * time.Microsecond

// worker is one thread's scratch space.
type worker struct {
	tile                    kernel.Tile
	panels, scores, rowCopy []float32
	// The last columns of a product go through these when they do not fill a tile.
	edge     [kernel.TileRows * kernel.TileColumns]float32
	edgeBias [kernel.TileColumns]float32
}

// pool runs loops on the calling goroutine and on helpers.
type pool struct {
	workers []*worker
	current atomic.Pointer[loop]
	wake    chan struct{}
}

// loop gives each worker a run of consecutive items, so that it can prefetch its next one.
// A worker that runs out takes from the others, so nobody waits for a thread that is not running.
type loop struct {
	body   func(w *worker, item int)
	shares []share
	// pending counts the items not done, and finished is for sleeping until there are none.
	pending  atomic.Int64
	finished sync.WaitGroup
}

type share struct {
	next atomic.Int64
	end  int64
	_    [112]byte // keeps shares on separate cache lines
}

func newPool(threads int) *pool {
	p := &pool{wake: make(chan struct{}, threads-1)}
	for range threads {
		p.workers = append(p.workers, &worker{})
	}
	for id := 1; id < threads; id++ {
		go p.help(id)
	}
	return p
}

func (p *pool) close() { close(p.wake) }

func (p *pool) help(id int) {
	var last *loop
	for range p.wake {
		for idleSince := time.Now(); time.Since(idleSince) < idleSpin; {
			if l := p.current.Load(); l != last {
				l.work(p.workers[id], id)
				last, idleSince = l, time.Now()
			}
		}
	}
}

func (l *loop) work(w *worker, id int) {
	var done int64
	for i := range l.shares {
		s := &l.shares[(id+i)%len(l.shares)]
		for item := s.next.Add(1) - 1; item < s.end; item = s.next.Add(1) - 1 {
			l.body(w, int(item))
			done++
		}
	}
	if done > 0 && l.pending.Add(-done) == 0 {
		l.finished.Done()
	}
}

// each calls body for every item below count, and returns when all are done.
func (p *pool) each(count int, body func(w *worker, item int)) {
	threads := len(p.workers)
	if threads == 1 || count <= 1 {
		for item := range count {
			body(p.workers[0], item)
		}
		return
	}
	l := &loop{body: body, shares: make([]share, threads)}
	l.pending.Store(int64(count))
	l.finished.Add(1)
	for i := range l.shares {
		l.shares[i].next.Store(int64(i * count / threads))
		l.shares[i].end = int64((i + 1) * count / threads)
	}
	p.current.Store(l)
	for len(p.wake) < cap(p.wake) {
		p.wake <- struct{}{}
	}
	l.work(p.workers[0], 0)
	for since := time.Now(); l.pending.Load() > 0; {
		if time.Since(since) > idleSpin {
			l.finished.Wait() // on a busy machine a helper may need this core to finish its item
		}
	}
}

// rowWork is the number of elements that is worth handing to another thread.
const rowWork = 8 << 10

// eachRow calls body for every row of a matrix of that size.
func (p *pool) eachRow(rows, width int, body func(w *worker, row int)) {
	height := divideUp(rowWork, width)
	p.each(divideUp(rows, height), func(w *worker, item int) {
		for row := item * height; row < min((item+1)*height, rows); row++ {
			body(w, row)
		}
	})
}
