package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"

	"docmt/internal/cpu/kernel"
)

func adamKernel() {
	function("adamAVX2", "func(weight, gradient, mean, square []float32, f *AdamFactors)")
	factors := Dereference(Param("f"))
	factor := func(name string) reg.VecVirtual {
		v := YMM()
		VBROADCASTSS(Load(factors.Field(name), XMM()), v)
		return v
	}
	// runningMean returns the code that moves the mean in a slice towards sample.
	runningMean := func(slice, betaName string) func(c cursor, sample reg.VecVirtual) reg.VecVirtual {
		beta, rest := factor(betaName), load(constant(1))
		VSUBPS(beta, rest, rest)
		return func(c cursor, sample reg.VecVirtual) reg.VecVirtual {
			v := c.load(slice)
			VFMADD213PS(constant(kernel.AdamFloor), beta, v)
			VFMADD231PS(sample, rest, v)
			c.store(v, slice)
			return v
		}
	}
	scale, epsilon, rate, keep := factor("GradientScale"), factor("Epsilon"), factor("Rate"), factor("Keep")
	moveMean, moveSquare := runningMean("mean", "Beta1"), runningMean("square", "Beta2")
	walk(1, []string{"weight", "gradient", "mean", "square"}, func(c cursor) {
		g := c.load("gradient")
		c.store(load(bits(0)), "gradient")
		VMULPS(scale, g, g)
		step := moveMean(c, g)
		VMULPS(g, g, g)
		size := moveSquare(c, g)
		VSQRTPS(size, size)
		VADDPS(epsilon, size, size)
		VDIVPS(size, step, step)
		weight := c.load("weight")
		VMULPS(keep, weight, weight)
		VFNMADD231PS(rate, step, weight)
		c.store(weight, "weight")
	})
	leave()
}
