package graph

// The optimiser's ops change their outputs in place, so they belong to no graph: give them to
// Device.Run.

// SquareSum adds the squares of all of x to its output.
//
//	in:  x [n, w]
//	out: added to: [1, 1]
type SquareSum struct{}

func (SquareSum) outputs([]*Node) []shape { return nil }

// AdamW updates a weight and the running means of its gradient and of the gradient's square, and
// then zeroes the gradient.
//
//	in:  step [1, 4], an AdamStep
//	out: changed: weight, gradient, mean, mean square, all [n, w]
type AdamW struct {
	Beta1, Beta2, Epsilon float32
	// Decay is the share of the weight that a step at a rate of 1 takes away.
	Decay float32
	// RateScale multiplies the rate along the gradient, but not that of the decay.
	RateScale float32
}

func (AdamW) outputs([]*Node) []shape { return nil }

// AdamStep holds the numbers of AdamW that change from step to step.
type AdamStep struct {
	Rate float32
	// GradientScale multiplies the gradient, to average and to clip it.
	GradientScale float32
	// The running means are divided by these, 1 - β^step, to undo their start from zero.
	MeanBias, SquareBias float32
}

// Row returns the step as AdamW's input.
func (s AdamStep) Row() []float32 {
	return []float32{s.Rate, s.GradientScale, s.MeanBias, s.SquareBias}
}
