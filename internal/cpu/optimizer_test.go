package cpu

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

func TestOptimizerOpsMatchFloat64(t *testing.T) {
	const size = 2*rowWork + 13
	op := graph.AdamW{Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-3, Decay: 0.1, RateScale: 3}
	step := graph.AdamStep{Rate: 0.01, GradientScale: 0.5, MeanBias: 0.19, SquareBias: 0.04}
	random := rand.New(rand.NewPCG(1, 2))
	var start [4][]float32 // weight, gradient, mean, mean square
	var want [4][]float64
	var squares float64
	for range size {
		before := [4]float32{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() + 0.01}
		g := 0.5 * float64(before[1])
		mean, square := 0.9*float64(before[2])+0.1*g, 0.98*float64(before[3])+0.02*g*g
		weight := float64(before[0])*(1-0.01*0.1) - 3*0.01*(mean/0.19)/(math.Sqrt(square/0.04)+1e-3)
		for i, after := range []float64{weight, 0, mean, square} {
			start[i], want[i] = append(start[i], before[i]), append(want[i], after)
		}
		squares += 4 * g * g
	}
	// Each tensor is a view of its slice, so the slices show the results.
	tensors := func(rows ...[]float32) (all []graph.Tensor) {
		for _, row := range rows {
			all = append(all, graph.Tensor{Rows: 1, Width: len(row), Data: &buffer{bytes: graph.Bytes(row)}})
		}
		return all
	}
	for _, kernels := range kernel.Available() {
		t.Run(kernels.Name, func(t *testing.T) {
			device := New(kernels, 2)
			defer device.Close()
			var got [4][]float32
			for i := range got {
				got[i] = slices.Clone(start[i])
			}
			sum := []float32{1}
			require.NoError(t, device.Run(graph.SquareSum{}, tensors(got[1]), tensors(sum)))
			assert.InEpsilon(t, 1+squares, sum[0], 1e-5)
			require.NoError(t, device.Run(op, tensors(step.Row()), tensors(got[:]...)))
			for i := range got {
				assert.InDeltaSlice(t, want[i], got[i], 1e-6)
			}
		})
	}
}
