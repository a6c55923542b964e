package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
)

// A step from zero is the gradient's own singular vectors, each with a value near the same size.
func TestMuonStepsAlongTheOrthogonalGradient(t *testing.T) {
	device, random := tinymodel.Device(t), rand.New(rand.NewPCG(1, 2))
	alloc := func(rows, width int) graph.Tensor {
		data, err := device.Alloc(4 * rows * width)
		require.NoError(t, err)
		return graph.Tensor{Rows: rows, Width: width, Data: data}
	}
	dense := func(x graph.Tensor) *mat.Dense {
		m := mat.NewDense(x.Rows, x.Width, nil)
		for i, v := range read(nil, x) {
			m.Set(i/x.Width, i%x.Width, float64(v))
		}
		return m
	}
	var slots []slot
	var gradients []*mat.Dense
	for _, shape := range [][2]int{{12, 40}, {40, 12}} {
		s := slot{weight: &models.Weight{LearningScale: 1}, value: alloc(shape[0], shape[1]), gradient: alloc(shape[0], shape[1]), mean: alloc(shape[0], shape[1])}
		values := make([]float32, shape[0]*shape[1])
		for i := range values {
			values[i] = float32(random.NormFloat64() * 100)
		}
		s.gradient.Data.Write(graph.Bytes(values))
		slots, gradients = append(slots, s), append(gradients, dense(s.gradient))
	}
	require.NoError(t, newMuon(device, slots, alloc).update(1, 1, 0))

	for i, s := range slots {
		var svd mat.SVD
		require.True(t, svd.Factorize(gradients[i], mat.SVDThin))
		var u, v, step mat.Dense
		svd.UTo(&u)
		svd.VTo(&v)
		step.Product(u.T(), dense(s.value), &v)
		for row := range 12 {
			for column := range 12 {
				if got := -step.At(row, column) / (muonMagnitude * math.Sqrt(40)); row == column {
					assert.InDelta(t, 0.95, got, 0.3)
				} else {
					assert.InDelta(t, 0, got, 1e-3)
				}
			}
		}
		assert.Zero(t, mat.Norm(dense(s.gradient), 1))
	}
}
