package kernel

import "math"

// AdamFactors are the numbers of one Adam step. Rate and Epsilon include the bias corrections.
type AdamFactors struct {
	GradientScale, Beta1, Beta2, Epsilon, Rate float32
	// Keep is the share of a weight that its decay leaves.
	Keep float32
}

// AdamFloor is added to both running means. Those of an unused embedding would otherwise decay
// into subnormal numbers, which are slow.
const AdamFloor = 1e-30

func adam(weight, gradient, mean, square []float32, f *AdamFactors) {
	for i := range weight {
		g := gradient[i] * f.GradientScale
		mean[i] = f.Beta1*mean[i] + (1-f.Beta1)*g + AdamFloor
		square[i] = f.Beta2*square[i] + (1-f.Beta2)*g*g + AdamFloor
		weight[i] = f.Keep*weight[i] - f.Rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+f.Epsilon)
		gradient[i] = 0
	}
}
