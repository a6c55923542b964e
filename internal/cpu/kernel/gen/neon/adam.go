package main

import (
	"unsafe"

	"docmt/internal/cpu/kernel"
)

func adam() {
	var f kernel.AdamFactors
	factors, one, floor, nothing := integer("f"), constant(1), constant(kernel.AdamFloor), zero()
	// runningMean returns the code that moves the mean in a slice towards sample.
	runningMean := func(slice string, betaOffset uintptr) func(c cursor, sample vector) vector {
		from, to, beta, rest := base(slice), base(slice), splatAt(factors, betaOffset), newVector()
		wordwise("fsub", rest, one, beta)
		return func(c cursor, sample vector) vector {
			v := multiplyAdd(c.load(from), beta, floor)
			wordwise("fmla", v, sample, rest)
			c.store(v, to)
			return v
		}
	}
	scale, epsilon := splatAt(factors, unsafe.Offsetof(f.GradientScale)), splatAt(factors, unsafe.Offsetof(f.Epsilon))
	rate, keep := splatAt(factors, unsafe.Offsetof(f.Rate)), splatAt(factors, unsafe.Offsetof(f.Keep))
	moveMean, moveSquare := runningMean("mean", unsafe.Offsetof(f.Beta1)), runningMean("square", unsafe.Offsetof(f.Beta2))
	oldWeight, newWeight, oldGradient, newGradient := base("weight"), base("weight"), base("gradient"), base("gradient")
	walk("weight", 2, func(c cursor) {
		g := c.load(oldGradient)
		c.store(nothing, newGradient)
		wordwise("fmul", g, g, scale)
		step := moveMean(c, g)
		wordwise("fmul", g, g, g)
		size := moveSquare(c, g)
		wordwise("fsqrt", size, size)
		wordwise("fadd", size, size, epsilon)
		wordwise("fdiv", step, step, size)
		weight := c.load(oldWeight)
		wordwise("fmul", weight, weight, keep)
		wordwise("fmls", weight, step, rate)
		c.store(weight, newWeight)
	})
}
