package train

import (
	"math"

	"docmt/internal/graph"
	"docmt/models"
)

// adamW holds the optimiser's state on the device.
type adamW struct {
	Optimizer
	device graph.Device
	slots  []slot
	// step is the input of graph.AdamW, and squares the output of graph.SquareSum.
	step, squares graph.Tensor
	owned         []graph.Buffer
}

// slot is a weight that learns. All its tensors have the shape of the part that does.
type slot struct {
	weight                        *models.Weight
	value, gradient, mean, square graph.Tensor
}

func newAdamW(device graph.Device, model *models.Transformer, settings Optimizer) (*adamW, error) {
	a := &adamW{Optimizer: settings, device: device}
	var err error
	alloc := func(rows, width int) graph.Tensor {
		t := graph.Tensor{Rows: rows, Width: width}
		if err == nil {
			if t.Data, err = device.Alloc(4 * rows * width); err == nil {
				a.owned = append(a.owned, t.Data)
			}
		}
		return t
	}
	a.step, a.squares = alloc(1, len(graph.AdamStep{}.Row())), alloc(1, 1)
	for _, w := range model.Weights {
		if w.Gradient != nil {
			value := w.Learned()
			gradient := graph.Tensor{Rows: value.Rows, Width: value.Width, Data: w.Gradient}
			a.slots = append(a.slots, slot{w, value, gradient, alloc(value.Rows, value.Width), alloc(value.Rows, value.Width)})
		}
	}
	if err != nil {
		a.free()
	}
	return a, err
}

func (a *adamW) free() {
	for _, buffer := range a.owned {
		buffer.Free()
	}
}

// gradientNorm returns the norm of all gradients together, leaving out the rows that stay fixed.
func (a *adamW) gradientNorm() (float64, error) {
	a.squares.Data.Zero()
	for _, s := range a.slots {
		s.weight.ClearFixedGradient()
		if err := a.device.Run(graph.SquareSum{}, []graph.Tensor{s.gradient}, []graph.Tensor{a.squares}); err != nil {
			return 0, err
		}
	}
	return math.Sqrt(float64(read(nil, a.squares)[0])), nil
}

// update takes a step, counted from 1, along the gradients times scale, and zeroes them.
func (a *adamW) update(step int, rate, scale float64) error {
	bias := func(beta float32) float32 { return float32(1 - math.Pow(float64(beta), float64(step))) }
	a.step.Data.Write(graph.Bytes(graph.AdamStep{
		Rate: float32(rate), GradientScale: float32(scale), MeanBias: bias(a.Beta1), SquareBias: bias(a.Beta2),
	}.Row()))
	for _, s := range a.slots {
		op := graph.AdamW{Beta1: a.Beta1, Beta2: a.Beta2, Epsilon: a.Epsilon, RateScale: s.weight.LearningScale}
		if s.weight.Role == models.Projection {
			op.Decay = a.WeightDecay
		}
		if err := a.device.Run(op, []graph.Tensor{a.step}, []graph.Tensor{s.value, s.gradient, s.mean, s.square}); err != nil {
			return err
		}
	}
	return nil
}

// clipping is the factor that brings a gradient's norm within the limit.
func (o Optimizer) clipping(norm float64) float64 {
	if o.Clip > 0 && norm > o.Clip {
		return o.Clip / norm
	}
	return 1
}

// weights names the tensors that a checkpoint holds.
func (a *adamW) weights() []named {
	var all []named
	for _, s := range a.slots {
		all = append(all, named{s.weight.Name, s.value})
	}
	return all
}

// state names the tensors that resuming needs.
func (a *adamW) state() []named {
	all := a.weights()
	for _, s := range a.slots {
		all = append(all, named{"mean/" + s.weight.Name, s.mean}, named{"square/" + s.weight.Name, s.square})
	}
	return all
}
