package main

import (
	"math"

	"docmt/internal/cpu/kernel"
)

func reductionKernels() {
	function("sumNEON", "(x []float32) float32", func() {
		x := base("x")
		reduce("x", "fadd", 0, func(c cursor, total vector) { wordwise("fadd", total, total, c.load(x)) })
	})
	function("dotNEON", "(x, y []float32) float32", func() {
		x, y := base("x"), base("y")
		reduce("x", "fadd", 0, func(c cursor, total vector) { wordwise("fmla", total, c.load(x), c.load(y)) })
	})
	function("maxNEON", "(x []float32) float32", func() {
		x, least := base("x"), math.Inf(-1)
		reduce("x", "fmax", least, func(c cursor, total vector) { wordwise("fmax", total, total, c.fill(c.load(x), least)) })
	})
	function("expNEON", "(out, x []float32, scale, shift float32) float32", func() {
		out, x, scale, shift, exp := base("out"), base("x"), splat("scale"), splat("shift"), newExp()
		reduce("out", "fadd", 0, func(c cursor, total vector) {
			v := exp(multiplyAdd(c.load(x), scale, shift))
			c.store(v, out)
			wordwise("fadd", total, total, c.fill(v, 0))
		})
	})
	function("findAboveNEON", "(x []float32, threshold float32) int", findAbove)
}

// multiplyAdd returns a·b + c in a new register.
func multiplyAdd(a, b, c vector) vector {
	v := copyOf(c)
	wordwise("fmla", v, a, b)
	return v
}

// findAbove skips groups that have nothing above the threshold, and then goes one by one.
func findAbove() {
	const group = 4
	x, left, threshold := base("x"), length("x"), splat("threshold")
	while(left, group*lanes, func() {
		values, above := loadNew(group, x, 0), newScalar()
		for i, v := range values {
			wordwise("fcmgt", v, v, threshold)
			if i > 0 {
				bytewise("orr", values[0], values[0], v)
			}
		}
		wordwise("umaxp", values[0], values[0], values[0])
		arm("fmov %s, d%d", above, values[0])
		branchIf(above, "NE", 0, "near")
		advance(x, group*vectorBytes)
	})
	goAsm("near:")
	while(left, 1, func() {
		v := newVector()
		arm("ldr s%d, [%s], #%d", v, x, floatBytes)
		arm("fcmp s%d, s%d", v, threshold)
		goAsm("\tBGT found")
	})
	goAsm("found:")
	index := length("x")
	arm("sub %s, %[1]s, %s", index, left)
	goAsm("\tMOVD R%d, %s", index, slot(signature.Results().At(0)))
}

// newExp loads the constants of the exponential, and returns its code, which destroys x.
func newExp() func(x vector) vector {
	least, most := constant(-kernel.ExpLimit), constant(kernel.ExpLimit)
	rounder, log2E := constant(kernel.ExpRounder), constant(math.Log2E)
	ln2High, ln2Low := constant(kernel.Ln2High), constant(math.Ln2-kernel.Ln2High)
	var terms []vector
	for power := kernel.ExpDegree; power >= 0; power-- {
		terms = append(terms, constant(1/math.Gamma(float64(power+1))))
	}
	return func(x vector) vector {
		scoped(func() {
			wordwise("fmax", x, x, least)
			wordwise("fmin", x, x, most)
			rounded, n := multiplyAdd(x, log2E, rounder), newVector()
			wordwise("fsub", n, rounded, rounder)
			wordwise("fmls", x, n, ln2High)
			wordwise("fmls", x, n, ln2Low)
			result, turns := terms[0], []vector{n, newVector()}
			for i, term := range terms[1:] {
				bytewise("mov", turns[i%2], term)
				wordwise("fmla", turns[i%2], result, x)
				result = turns[i%2]
			}
			arm("shl %s.4s, %[1]s.4s, #%d", rounded, kernel.MantissaBits)
			wordwise("add", x, result, rounded)
		})
		return x
	}
}

func mappingKernels() {
	function("combineNEON", "(out, x, y []float32, a, b, c float32)", func() {
		x, y, a, b, offset := base("x"), base("y"), splat("a"), splat("b"), splat("c")
		mapToOut(func(c cursor) vector {
			v := multiplyAdd(c.load(x), a, offset)
			wordwise("fmla", v, c.load(y), b)
			return v
		})
	})
	function("multiplyAddNEON", "(out, x, y, z []float32)", func() {
		x, y, z := base("x"), base("y"), base("z")
		mapToOut(func(c cursor) vector {
			v := c.load(z)
			wordwise("fmla", v, c.load(x), c.load(y))
			return v
		})
	})
	function("selfGateNEON", "(out, x []float32, linear, cubic float32)", selfGate)
	function("selfGateGradNEON", "(out, x, grad []float32, linear, cubic float32)", selfGateGrad)
	function("reluGradNEON", "(out, x, grad []float32)", func() {
		x, grad := base("x"), base("grad")
		mapToOut(func(c cursor) vector {
			v := c.load(x)
			arm("cmgt %s.4s, %[1]s.4s, #0", v)
			bytewise("and", v, v, c.load(grad))
			return v
		})
	})
	function("dropoutNEON", "(out, x, residual []float32, key, threshold uint32, scale float32)", dropout)
	function("adamNEON", "(weight, gradient, mean, square []float32, f *AdamFactors)", adam)
}

// gate holds the constants of the self-gated activations.
type gate struct {
	linear, cubic, one vector
	exp                func(vector) vector
}

func newGate() gate { return gate{splat("linear"), splat("cubic"), constant(1), newExp()} }

// at returns sigmoid(linear·x + cubic·x³), and cubic·x².
func (g gate) at(x vector) (sigmoid, curve vector) {
	curve, argument := newVector(), newVector()
	wordwise("fmul", curve, x, x)
	wordwise("fmul", curve, curve, g.cubic)
	wordwise("fadd", argument, curve, g.linear)
	wordwise("fmul", argument, argument, x)
	wordwise("fneg", argument, argument)
	sigmoid = g.exp(argument)
	wordwise("fadd", sigmoid, sigmoid, g.one)
	wordwise("fdiv", sigmoid, g.one, sigmoid)
	return sigmoid, curve
}

func selfGate() {
	input, g := base("x"), newGate()
	mapToOut(func(c cursor) vector {
		x := c.load(input)
		sigmoid, _ := g.at(x)
		wordwise("fmul", x, x, sigmoid)
		return x
	})
}

func selfGateGrad() {
	input, grad, g, three := base("x"), base("grad"), newGate(), constant(3)
	mapToOut(func(c cursor) vector {
		x := c.load(input)
		sigmoid, curve := g.at(x)
		wordwise("fmls", x, x, sigmoid) // x·(1 - sigmoid)
		slope := multiplyAdd(x, multiplyAdd(curve, three, g.linear), g.one)
		wordwise("fmul", slope, slope, sigmoid)
		wordwise("fmul", slope, slope, c.load(grad))
		return slope
	})
}

func dropout() {
	x, residual, counter, threshold, scale := base("x"), base("residual"), splat("key"), splat("threshold"), splat("scale")
	step, first, second := bits(lanes), bits(kernel.MixFirst), bits(kernel.MixSecond)
	wordwise("add", counter, counter, laneNumbers())
	mapToOut(func(c cursor) vector {
		hash, shifted := copyOf(counter), newVector()
		wordwise("add", counter, counter, step)
		xorShift := func(by int) {
			arm("ushr %s.4s, %s.4s, #%d", shifted, hash, by)
			bytewise("eor", hash, hash, shifted)
		}
		xorShift(16)
		wordwise("mul", hash, hash, first)
		xorShift(13)
		wordwise("mul", hash, hash, second)
		xorShift(16)
		arm("ushr %s.4s, %[1]s.4s, #8", hash)
		wordwise("cmhs", hash, hash, threshold)
		bytewise("and", hash, hash, c.load(x))
		v := c.load(residual)
		wordwise("fmla", v, hash, scale)
		return v
	})
}
