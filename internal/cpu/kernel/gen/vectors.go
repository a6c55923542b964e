package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"docmt/internal/cpu/kernel"
)

// cursor is one register's worth of a walk along slices.
type cursor struct {
	bases  map[string]reg.Register
	offset reg.Register
	// copy tells the unrolled copies of the loop's body apart.
	copy int
	// mask marks the lanes that exist, at the ragged end only.
	mask reg.VecVirtual
}

func (c cursor) at(name string) Mem {
	return Mem{Base: c.bases[name], Index: c.offset, Scale: 1, Disp: c.copy * ymmBytes}
}

// load gives zero in lanes past the end.
func (c cursor) load(name string) reg.VecVirtual {
	if c.mask == nil {
		return load(c.at(name))
	}
	v := YMM()
	VMASKMOVPS(c.at(name), c.mask, v)
	return v
}

func (c cursor) store(v reg.VecVirtual, name string) {
	if c.mask == nil {
		VMOVUPS(v, c.at(name))
	} else {
		VMASKMOVPS(v, c.mask, c.at(name))
	}
}

// fill puts neutral in the lanes of v that are past the end.
func (c cursor) fill(v reg.VecVirtual, neutral float64) reg.VecVirtual {
	if c.mask != nil {
		VBLENDVPS(c.mask, v, load(constant(neutral)), v)
	}
	return v
}

// walk runs body along the named slices, for the length of the first.
func walk(copies int, names []string, body func(c cursor)) {
	c := cursor{bases: map[string]reg.Register{}, offset: copyOf(U32(0))}
	for _, name := range names {
		c.bases[name] = base(name)
	}
	left := length(names[0])
	loop := func(copies int) {
		while(left, copies*lanes, func() {
			for c.copy = range copies {
				body(c)
			}
			ADDQ(U32(copies*ymmBytes), c.offset)
		})
	}
	if copies > 1 {
		loop(copies)
	}
	loop(1)

	done := newLabel("done")
	TESTQ(left, left)
	JZ(LabelRef(done))
	c.mask = YMM()
	VMOVQ(left, c.mask.AsX())
	VPBROADCASTD(c.mask.AsX(), c.mask)
	VPCMPGTD(laneNumbers(), c.mask, c.mask)
	body(c)
	Label(done)
}

func laneNumbers() Mem { return table("laneNumbers", 0, 1, 2, 3, 4, 5, 6, 7) }

// fold reduces the lanes of v with op, into the first lane of the result.
func fold(v reg.VecVirtual, op func(...Op)) reg.Register {
	x, other := v.AsX(), XMM()
	VEXTRACTF128(U8(1), v, other)
	op(other, x, x)
	VMOVHLPS(x, x, other)
	op(other, x, x)
	VMOVSHDUP(x, other)
	op(other, x, x)
	return x
}

// reduce writes the rest of a kernel that folds slices into one float, in independent chains.
func reduce(names []string, start float64, op func(...Op), body func(c cursor, total reg.VecVirtual)) {
	var totals [4]reg.VecVirtual
	for i := range totals {
		totals[i] = load(constant(start))
	}
	walk(len(totals), names, func(c cursor) { body(c, totals[c.copy]) })
	op(totals[1], totals[0], totals[0])
	op(totals[3], totals[2], totals[2])
	op(totals[2], totals[0], totals[0])
	result := fold(totals[0], op)
	VZEROUPPER()
	Store(result, ReturnIndex(0))
	RET()
}

func reductionKernels() {
	function("sumAVX2", "func(x []float32) float32")
	reduce([]string{"x"}, 0, VADDPS, func(c cursor, total reg.VecVirtual) { VADDPS(c.load("x"), total, total) })

	function("dotAVX2", "func(x, y []float32) float32")
	reduce([]string{"x", "y"}, 0, VADDPS, func(c cursor, total reg.VecVirtual) { VFMADD231PS(c.load("x"), c.load("y"), total) })

	function("maxAVX2", "func(x []float32) float32")
	reduce([]string{"x"}, math.Inf(-1), VMAXPS, func(c cursor, total reg.VecVirtual) {
		VMAXPS(c.fill(c.load("x"), math.Inf(-1)), total, total)
	})

	function("expAVX2", "func(out, x []float32, scale, shift float32) float32")
	scale, shift := splat("scale"), splat("shift")
	reduce([]string{"out", "x"}, 0, VADDPS, func(c cursor, total reg.VecVirtual) {
		v := c.load("x")
		VFMADD213PS(shift, scale, v)
		v = exp(v)
		c.store(v, "out")
		VADDPS(c.fill(v, 0), total, total)
	})

	findAbove()
}

func findAbove() {
	function("findAboveAVX2", "func(x []float32, threshold float32) int")
	const greaterThan = 0x1e
	threshold, found, position := splat("threshold"), GP64(), GP64()
	walk(4, []string{"x"}, func(c cursor) {
		v := c.fill(c.load("x"), math.Inf(-1))
		VCMPPS(U8(greaterThan), threshold, v, v)
		VMOVMSKPS(v, found.As32())
		LEAQ(Mem{Base: c.offset, Disp: c.copy * ymmBytes}, position)
		TESTL(found.As32(), found.As32())
		JNZ(LabelRef("found"))
	})
	Store(length("x"), ReturnIndex(0))
	leave()
	Label("found")
	BSFL(found.As32(), found.As32())
	SHRQ(U8(2), position)
	ADDQ(found, position)
	Store(position, ReturnIndex(0))
	leave()
}

// exp returns e^x. It destroys x.
func exp(x reg.VecVirtual) reg.VecVirtual {
	VMAXPS(x, load(constant(-kernel.ExpLimit)), x)
	VMINPS(x, load(constant(kernel.ExpLimit)), x)
	rounded, n := load(constant(kernel.ExpRounder)), YMM()
	VFMADD231PS(constant(math.Log2E), x, rounded)
	VSUBPS(constant(kernel.ExpRounder), rounded, n)
	VFNMADD231PS(constant(kernel.Ln2High), n, x)
	VFNMADD231PS(constant(math.Ln2-kernel.Ln2High), n, x)
	result := load(constant(1 / math.Gamma(kernel.ExpDegree+1)))
	for power := kernel.ExpDegree - 1; power >= 0; power-- {
		VFMADD213PS(constant(1/math.Gamma(float64(power+1))), x, result)
	}
	VPSLLD(U8(kernel.MantissaBits), rounded, rounded)
	VPADDD(rounded, result, result)
	return result
}

// gate returns sigmoid(linear·x + cubic·x³), and cubic·x².
func gate(x, linear, cubic reg.VecVirtual) (sigmoid, curve reg.VecVirtual) {
	curve, argument := YMM(), YMM()
	VMULPS(x, x, curve)
	VMULPS(cubic, curve, curve)
	VADDPS(linear, curve, argument)
	VMULPS(x, argument, argument)
	VXORPS(bits(1<<31), argument, argument)
	sigmoid = exp(argument)
	VADDPS(constant(1), sigmoid, sigmoid)
	VDIVPS(sigmoid, load(constant(1)), sigmoid)
	return sigmoid, curve
}

// mapTo writes the rest of a kernel that fills its slice "out" from the named slices.
func mapTo(inputs []string, body func(c cursor) reg.VecVirtual) {
	walk(2, append([]string{"out"}, inputs...), func(c cursor) { c.store(body(c), "out") })
	leave()
}

func mappingKernels() {
	function("combineAVX2", "func(out, x, y []float32, a, b, c float32)")
	a, b, offset := splat("a"), splat("b"), splat("c")
	mapTo([]string{"x", "y"}, func(c cursor) reg.VecVirtual {
		v := c.load("x")
		VFMADD213PS(offset, a, v)
		VFMADD231PS(c.load("y"), b, v)
		return v
	})

	function("multiplyAddAVX2", "func(out, x, y, z []float32)")
	mapTo([]string{"x", "y", "z"}, func(c cursor) reg.VecVirtual {
		v := c.load("z")
		VFMADD231PS(c.load("x"), c.load("y"), v)
		return v
	})

	activationKernels()
	dropout()
}

func activationKernels() {
	function("selfGateAVX2", "func(out, x []float32, linear, cubic float32)")
	linear, cubic := splat("linear"), splat("cubic")
	mapTo([]string{"x"}, func(c cursor) reg.VecVirtual {
		x := c.load("x")
		sigmoid, _ := gate(x, linear, cubic)
		VMULPS(sigmoid, x, x)
		return x
	})

	function("selfGateGradAVX2", "func(out, x, grad []float32, linear, cubic float32)")
	linear, cubic = splat("linear"), splat("cubic")
	mapTo([]string{"x", "grad"}, func(c cursor) reg.VecVirtual {
		x := c.load("x")
		sigmoid, slope := gate(x, linear, cubic)
		VFMADD132PS(constant(3), linear, slope) // of the sigmoid's argument
		VFNMADD231PS(sigmoid, x, x)             // x·(1 - sigmoid)
		VFMADD213PS(constant(1), x, slope)
		VMULPS(sigmoid, slope, slope)
		VMULPS(c.load("grad"), slope, slope)
		return slope
	})

	function("reluGradAVX2", "func(out, x, grad []float32)")
	mapTo([]string{"x", "grad"}, func(c cursor) reg.VecVirtual {
		v := c.load("x")
		VPCMPGTD(bits(0), v, v)
		VANDPS(c.load("grad"), v, v)
		return v
	})
}

func dropout() {
	function("dropoutAVX2", "func(out, x, residual []float32, key, threshold uint32, scale float32)")
	counter, threshold, scale := splat("key"), splat("threshold"), splat("scale")
	VPADDD(laneNumbers(), counter, counter)
	mapTo([]string{"x", "residual"}, func(c cursor) reg.VecVirtual {
		hash := load(counter)
		VPADDD(bits(lanes), counter, counter)
		xorShift := func(by uint8) {
			shifted := YMM()
			VPSRLD(U8(by), hash, shifted)
			VPXOR(shifted, hash, hash)
		}
		xorShift(16)
		VPMULLD(bits(kernel.MixFirst), hash, hash)
		xorShift(13)
		VPMULLD(bits(kernel.MixSecond), hash, hash)
		xorShift(16)
		VPSRLD(U8(8), hash, hash)
		VPCMPGTD(hash, threshold, hash)
		v := c.load("x")
		VANDNPS(v, hash, v)
		VFMADD213PS(c.load("residual"), scale, v)
		return v
	})
}
