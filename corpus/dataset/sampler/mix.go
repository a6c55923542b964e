package sampler

import (
	"cmp"
	"slices"
)

// The range of a weight.
const (
	minWeight = 1e-6
	maxWeight = 1e6
)

// mix says which corpus comes next. Each one's visits are spread evenly over the epoch and the
// earliest goes first, so the shares are exact in every batch and follow from the counts alone.
type mix struct {
	drawn      []uint64
	perEpoch   []float64
	epochDraws float64
	queue      []int // the corpora, by when they are due
}

func newMix(corpora []Corpus, drawn []uint64) *mix {
	m := &mix{drawn: drawn}
	for i, c := range corpora {
		visits := float64(float64(c.Sentences) * c.Weight) // the conversion forbids a fused multiply-add
		m.perEpoch, m.queue = append(m.perEpoch, visits), append(m.queue, i)
		m.epochDraws += visits
	}
	slices.SortFunc(m.queue, m.compare)
	return m
}

// due returns the time, in epochs, of the next visit to a corpus.
func (m *mix) due(corpus int) float64 { return (float64(m.drawn[corpus]) + 0.5) / m.perEpoch[corpus] }

func (m *mix) compare(a, b int) int {
	return cmp.Or(cmp.Compare(m.due(a), m.due(b)), cmp.Compare(a, b))
}

func (m *mix) next() int { return m.queue[0] }

func (m *mix) advance() {
	corpus, others := m.queue[0], m.queue[1:]
	m.drawn[corpus]++
	place, _ := slices.BinarySearchFunc(others, corpus, m.compare)
	copy(m.queue, others[:place])
	m.queue[place] = corpus
}

func (m *mix) epochsDone() float64 {
	var total uint64
	for _, count := range m.drawn {
		total += count
	}
	return float64(total) / m.epochDraws
}
