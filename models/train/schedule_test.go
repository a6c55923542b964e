package train

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRate(t *testing.T) {
	for _, c := range []struct {
		schedule     Schedule
		warmup, step int
		done, want   float64
	}{
		{Constant, 100, 25, 0, 0.25},
		{Constant, 100, 400, 0.9, 1},
		{Constant, 0, 1, 0, 1},
		{Constant, 4000, 10, 0.125, 0.5}, // a short run still warms up in its first quarter
		{InverseRoot, 100, 50, 0, 0.5},
		{InverseRoot, 100, 400, 0.5, 0.5},
		{Linear, 100, 400, 0.75, 0.25},
		{Cosine, 100, 400, 1.0 / 3, 0.75},
	} {
		o := Optimizer{LearningRate: 1, Schedule: c.schedule, Warmup: c.warmup}
		assert.InDelta(t, c.want, o.rate(c.step, c.done), 1e-12, "%+v", c)
	}
}
