package train

import (
	"math"

	"docmt/internal/graph"
	"docmt/models"
)

// optimizer holds the state of AdamW, and of Muon, on the device.
type optimizer struct {
	Optimizer
	device graph.Device
	slots  []slot
	muon   *muon
	// step is the input of graph.AdamW, and squares the output of graph.SquareSum.
	step, squares graph.Tensor
	owned         []graph.Buffer
}

// slot is a weight that learns. All its tensors have the shape of the part that does.
// One that Muon moves has no square.
type slot struct {
	weight                        *models.Weight
	value, gradient, mean, square graph.Tensor
}

func newOptimizer(device graph.Device, model *models.Transformer, settings Optimizer) (*optimizer, error) {
	o := &optimizer{Optimizer: settings, device: device}
	var err error
	alloc := func(rows, width int) graph.Tensor {
		t := graph.Tensor{Rows: rows, Width: width}
		if err == nil {
			if t.Data, err = device.Alloc(4 * rows * width); err == nil {
				o.owned = append(o.owned, t.Data)
			}
		}
		return t
	}
	o.step, o.squares = alloc(1, len(graph.AdamStep{}.Row())), alloc(1, 1)
	var matrices []slot
	for _, w := range model.Weights {
		if w.Gradient == nil {
			continue
		}
		s := slot{weight: w, value: w.Learned()}
		s.gradient, s.mean = graph.Tensor{Rows: s.value.Rows, Width: s.value.Width, Data: w.Gradient}, alloc(s.value.Rows, s.value.Width)
		if settings.Method == Muon && isHiddenMatrix(w, model) {
			matrices = append(matrices, s)
		} else {
			s.square = alloc(s.value.Rows, s.value.Width)
		}
		o.slots = append(o.slots, s)
	}
	o.muon = newMuon(device, matrices, alloc)
	if err != nil {
		o.free()
	}
	return o, err
}

// isHiddenMatrix reports whether w maps between layers, rather than to or from the vocabulary.
func isHiddenMatrix(w *models.Weight, model *models.Transformer) bool {
	return w.Role == models.Projection && &w.Param != model.Output.Weight || w.Role == models.Reduction || w.Role == models.Expansion
}

func (o *optimizer) free() {
	for _, buffer := range o.owned {
		buffer.Free()
	}
}

// gradientNorm returns the norm of all gradients together, leaving out the rows that stay fixed.
func (o *optimizer) gradientNorm() (float64, error) {
	o.squares.Data.Zero()
	for _, s := range o.slots {
		s.weight.ClearFixedGradient()
		if err := o.device.Run(graph.SquareSum{}, []graph.Tensor{s.gradient}, []graph.Tensor{o.squares}); err != nil {
			return 0, err
		}
	}
	return math.Sqrt(float64(read(nil, o.squares)[0])), nil
}

// update takes a step, counted from 1, along the gradients times scale, and zeroes them.
func (o *optimizer) update(step int, rate, scale float64) error {
	bias := func(beta float32) float32 { return float32(1 - math.Pow(float64(beta), float64(step))) }
	o.step.Data.Write(graph.Bytes(graph.AdamStep{
		Rate: float32(rate), GradientScale: float32(scale), MeanBias: bias(o.Beta1), SquareBias: bias(o.Beta2),
	}.Row()))
	for _, s := range o.slots {
		if s.square.Data == nil {
			continue
		}
		op := graph.AdamW{Beta1: o.Beta1, Beta2: o.Beta2, Epsilon: o.Epsilon, RateScale: s.weight.LearningScale}
		if s.weight.Role == models.Projection {
			op.Decay = o.WeightDecay
		}
		if err := o.device.Run(op, []graph.Tensor{o.step}, []graph.Tensor{s.value, s.gradient, s.mean, s.square}); err != nil {
			return err
		}
	}
	return o.muon.update(float32(rate), float32(scale), o.WeightDecay)
}

// clipping is the factor that brings a gradient's norm within the limit.
func (o Optimizer) clipping(norm float64) float64 {
	if o.Clip > 0 && norm > o.Clip {
		return o.Clip / norm
	}
	return 1
}

// weights names the tensors that a checkpoint holds.
func (o *optimizer) weights() []named {
	var all []named
	for _, s := range o.slots {
		all = append(all, named{s.weight.Name, s.value})
	}
	return all
}

// state names the tensors that resuming needs.
func (o *optimizer) state() []named {
	all := o.weights()
	for _, s := range o.slots {
		all = append(all, named{"mean/" + s.weight.Name, s.mean})
		if s.square.Data != nil {
			all = append(all, named{"square/" + s.weight.Name, s.square})
		}
	}
	return all
}
