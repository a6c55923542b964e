package train

import "math"

// Schedule is how the learning rate falls after its warm-up.
type Schedule string

// Linear and Cosine reach zero at the end of the run.
const (
	Linear      Schedule = "linear"
	Cosine      Schedule = "cosine"
	InverseRoot Schedule = "inverse-sqrt"
	Constant    Schedule = "constant"
)

// longestWarmup is the share of a run after which the warm-up is over, whatever its setting.
const longestWarmup = 0.25

// rate is the learning rate of a step, counted from 1, that starts with a share of the run done.
func (o Optimizer) rate(step int, done float64) float64 {
	warmups := float64(step) / float64(max(o.Warmup, 1))
	rate := o.LearningRate * min(1, max(warmups, done/longestWarmup))
	switch o.Schedule {
	case Linear:
		return rate * (1 - done)
	case Cosine:
		return rate * (1 + math.Cos(math.Pi*done)) / 2
	case InverseRoot:
		return rate / math.Sqrt(max(warmups, 1))
	default:
		return rate
	}
}

// done is the share of the run that lies before a point in it.
func (s Settings) done(at Progress) float64 {
	if s.Steps > 0 {
		return min(1, float64(at.Step)/float64(s.Steps))
	}
	return min(1, at.Epoch/float64(s.Epochs))
}
