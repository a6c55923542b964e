package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// token is a node in the tree of a job's hypotheses. The root stands for the start token and the
// prefix. A token attends to their cache slots, and to those on its path from the root.
type token struct {
	parent *token
	id     int32
	slot   int32
	// length and logProb count from the end of the prefix.
	length   int
	logProb  float32
	children int
}

func (t *token) child(id int32, logProb float32) *token {
	t.children++
	return &token{parent: t, id: id, length: t.length + 1, logProb: logProb}
}

// history returns the ids and slots after the root up to t, reusing the memory that it is given.
func (t *token) history(ids, slots []int32) ([]int32, []int32) {
	ids, slots = slices.Grow(ids[:0], t.length)[:t.length], slices.Grow(slots[:0], t.length)[:t.length]
	for ; t.parent != nil; t = t.parent {
		ids[t.length-1], slots[t.length-1] = t.id, t.slot
	}
	return ids, slots
}

// slotPool hands out cache rows, the most recently freed first, which keeps the cache compact.
type slotPool struct {
	free []int32
	size int
}

func (p *slotPool) take() int32 {
	if last := len(p.free) - 1; last >= 0 {
		slot := p.free[last]
		p.free = p.free[:last]
		return slot
	}
	p.size++
	return int32(p.size - 1)
}

func (p *slotPool) give(slots ...int32) { p.free = append(p.free, slots...) }

// beam is the state of one job.
type beam struct {
	job  *Job
	done func([]Hypothesis)
	// lead holds the cache slots of the start token and the longest prefix. Each stepper has a
	// cache of its own, and uses as many of them as it needs.
	lead   []int32
	live   []*token
	ended  []Hypothesis
	random rand.PCG
}

func newBeam(job *Job, done func([]Hypothesis), slots *slotPool) *beam {
	b := &beam{job: job, done: done, live: []*token{{}}, random: *rand.NewPCG(job.Seed, 0)}
	for _, frame := range job.Frames {
		for len(b.lead) <= len(frame.Prefix) {
			b.lead = append(b.lead, slots.take())
		}
	}
	return b
}

// draw returns a number in [0, 1).
func (b *beam) draw() float32 { return float32(b.random.Uint64()>>40) / (1 << 24) }

// Rank sorts hypotheses best first. Those that were cut off come last, since a loop scores well.
func Rank(hypotheses []Hypothesis) {
	slices.SortStableFunc(hypotheses, func(x, y Hypothesis) int {
		switch {
		case x.Unfinished == y.Unfinished:
			return cmp.Compare(y.Score, x.Score)
		case x.Unfinished:
			return 1
		}
		return -1
	})
}

type candidate struct {
	parent  *token
	id      int32
	logProb float32
}

// extend replaces b's live hypotheses with their best continuations. Each hypothesis that ends
// narrows the beam by one.
func (s *Searcher) extend(b *beam, tokens []int32, logProbs []float32) {
	candidates := make([]candidate, len(tokens))
	for i, id := range tokens {
		parent := b.live[i/s.options.Beam]
		candidates[i] = candidate{parent, id, parent.logProb + logProbs[i]}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.logProb, x.logProb) })

	parents := b.live
	length := parents[0].length + 1
	floor := s.floor(b, candidates[0].logProb, length)
	b.live = nil
	for _, c := range candidates[:s.options.Beam-len(b.ended)] {
		switch {
		case c.logProb <= floor:
		case c.id == s.tokens.End:
			b.end(c.parent, c.logProb/float32(length))
		case length >= b.job.MaxLength:
			b.end(c.parent, c.logProb/float32(length), c.id)
		default:
			b.live = append(b.live, c.parent.child(c.id, c.logProb))
		}
	}
	for _, parent := range parents {
		s.prune(parent)
	}
}

// floor is the log-probability at which a candidate is not worth following. A hypothesis that
// has ended keeps competing, as if it went on at its mean.
func (s *Searcher) floor(b *beam, best float32, length int) float32 {
	if s.options.Margin == 0 {
		return float32(math.Inf(-1))
	}
	for _, h := range b.ended {
		best = max(best, h.Score*float32(length))
	}
	return best - s.options.Margin
}

// end records the hypothesis that runs to last. One that was cut off also has the token cut.
func (b *beam) end(last *token, score float32, cut ...int32) {
	ids, _ := last.history(nil, nil)
	b.ended = append(b.ended, Hypothesis{Tokens: append(ids, cut...), Score: score, Unfinished: len(cut) > 0})
}

// prune frees the slots of t and its ancestors, as far as no live hypothesis descends from them.
func (s *Searcher) prune(t *token) {
	for ; t.children == 0 && t.parent != nil; t = t.parent {
		s.slots.give(t.slot)
		t.parent.children--
	}
}

// repeats returns the tokens that would make the last run of length tokens occur twice.
func repeats(tokens []int32, length int) []int32 {
	if length <= 0 || len(tokens) < length {
		return nil
	}
	var next []int32
	tail := tokens[len(tokens)-length+1:]
	for i := range len(tokens) - length + 1 {
		if slices.Equal(tokens[i:i+length-1], tail) {
			next = append(next, tokens[i+length-1])
		}
	}
	return next
}
