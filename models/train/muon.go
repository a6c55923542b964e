package train

import (
	"cmp"
	"math"

	"docmt/internal/graph"
)

// muon moves each projection along its momentum made orthogonal (Jordan et al., 2024), so that a
// step changes the matrix equally in all directions. It is built from the ops that every device has.
type muon struct {
	device graph.Device
	slots  []slot
	// squares has a row for each slot. The rest is scratch space for the largest.
	squares, gram, polynomial, product graph.Tensor
	// err is the first failure, after which nothing runs.
	err error
}

const (
	muonMomentum = 0.95
	// muonMagnitude is the root mean square of a step at a rate of 1. It is about that of AdamW's,
	// so one rate serves both (Liu et al., 2025).
	muonMagnitude = 0.2
	// Five Newton-Schulz steps of x·(a + b·xᵀx + c·(xᵀx)²) take all but the least singular values to about 1.
	newtonSteps               = 5
	newtonA, newtonB, newtonC = 3.4445, -4.7750, 2.0315
)

func newMuon(device graph.Device, slots []slot, alloc func(rows, width int) graph.Tensor) *muon {
	side, size := 1, 1
	for _, s := range slots {
		side, size = max(side, min(s.value.Rows, s.value.Width)), max(size, s.value.Rows*s.value.Width)
	}
	return &muon{
		device: device, slots: slots, squares: alloc(max(len(slots), 1), 1),
		gram: alloc(side, side), polynomial: alloc(side, side), product: alloc(size, 1),
	}
}

func (m *muon) run(op graph.Op, out graph.Tensor, in ...graph.Tensor) {
	if m.err == nil {
		m.err = m.device.Run(op, in, []graph.Tensor{out, {}})
	}
}

// update takes a step along the gradients times scale, and zeroes them.
func (m *muon) update(rate, scale, decay float32) error {
	if len(m.slots) == 0 {
		return nil
	}
	m.squares.Data.Zero()
	for i, s := range m.slots {
		m.run(graph.Add{A: muonMomentum, B: scale}, s.mean, s.mean, s.gradient)
		m.run(graph.Add{A: muonMomentum, B: scale}, s.gradient, s.mean, s.gradient) // Nesterov's look ahead
		m.run(graph.SquareSum{}, reshape(m.squares, i, 1, 1), s.gradient)
	}
	for i, squares := range read(nil, m.squares) {
		s := m.slots[i]
		m.run(graph.Add{A: 1 / cmp.Or(float32(math.Sqrt(float64(squares))), 1)}, s.gradient, s.gradient, graph.Tensor{})
		m.orthogonalise(s.gradient)
		size := muonMagnitude * float32(math.Sqrt(float64(max(s.value.Rows, s.value.Width))))
		m.run(graph.Add{A: 1 - rate*decay, B: -rate * size * s.weight.LearningScale}, s.value, s.value, s.gradient)
		s.gradient.Data.Zero()
	}
	return m.err
}

// orthogonalise changes x, whose norm is at most 1, in place. It squares x along its shorter side.
func (m *muon) orthogonalise(x graph.Tensor) {
	var none graph.Tensor
	side := min(x.Rows, x.Width)
	gram, polynomial, product := reshape(m.gram, 0, side, side), reshape(m.polynomial, 0, side, side), reshape(m.product, 0, x.Rows, x.Width)
	for range newtonSteps {
		if x.Rows == side {
			m.run(graph.Linear{}, gram, x, x, none, none)
		} else {
			gram.Data.Zero()
			m.run(graph.LinearWeightGrad{}, gram, x, x)
		}
		m.run(graph.LinearInputGrad{}, polynomial, gram, gram)
		m.run(graph.Add{A: newtonB, B: newtonC}, polynomial, gram, polynomial)
		if x.Rows == side {
			m.run(graph.LinearInputGrad{}, product, polynomial, x)
		} else {
			m.run(graph.LinearInputGrad{}, product, x, polynomial)
		}
		m.run(graph.Add{A: newtonA, B: 1}, x, x, product)
	}
}

// reshape views the elements of t from first on as a matrix.
func reshape(t graph.Tensor, first, rows, width int) graph.Tensor {
	return graph.Tensor{Rows: rows, Width: width, Data: t.Data.Slice(4*first, 4*(first+rows*width))}
}
