package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"docmt/internal/cpu/kernel"
)

const rowIndexBytes = 4

func headKernels() {
	rowDots()
	rowSum()
	rowScatter()
}

// rowAddress returns base + stride times the row number at index.
func rowAddress(index Mem, base, stride reg.Register) reg.Register {
	address := GP64()
	MOVLQSX(index, address)
	IMULQ(stride, address)
	ADDQ(base, address)
	return address
}

func rowDots() {
	function("rowDotsAVX2", "func(out, vector []float32, base *float32, rows []int32, stride int)")
	out, vector, first, rows, stride := base("out"), base("vector"), integer("base"), base("rows"), byteStride("stride")
	count, headBytes := length("rows"), length("vector")
	SHLQ(U8(2), headBytes)
	// dots leaves the lanes of each product still to be added up.
	dots := func(keys int) []reg.VecVirtual {
		var sums []reg.VecVirtual
		var addresses []reg.Register
		for i := range keys {
			sums, addresses = append(sums, zero()), append(addresses, rowAddress(Mem{Base: rows, Disp: i * rowIndexBytes}, first, stride))
		}
		offset, loop := copyOf(U32(0)), newLabel("line")
		Label(loop)
		low, high := load(Mem{Base: vector, Index: offset, Scale: 1}), load(Mem{Base: vector, Index: offset, Scale: 1, Disp: ymmBytes})
		for i, address := range addresses {
			VFMADD231PS(Mem{Base: address}, low, sums[i])
			VFMADD231PS(Mem{Base: address, Disp: ymmBytes}, high, sums[i])
			PREFETCHT1(Mem{Base: address, Index: headBytes, Scale: 1}) // the next head
			ADDQ(U32(cacheLine), address)
		}
		ADDQ(U32(cacheLine), offset)
		CMPQ(offset, headBytes)
		JL(LabelRef(loop))
		ADDQ(U32(keys*rowIndexBytes), rows)
		return sums
	}
	while(count, 4, func() {
		sums, upper := dots(4), XMM()
		VHADDPS(sums[1], sums[0], sums[0])
		VHADDPS(sums[3], sums[2], sums[2])
		VHADDPS(sums[2], sums[0], sums[0])
		VEXTRACTF128(U8(1), sums[0], upper)
		VADDPS(sums[0].AsX(), upper, upper)
		VMOVUPS(upper, Mem{Base: out})
		ADDQ(U32(4*floatBytes), out)
	})
	while(count, 1, func() {
		VMOVSS(fold(dots(1)[0], VADDPS), Mem{Base: out})
		ADDQ(U32(floatBytes), out)
	})
	leave()
}

const weightedSignature = "func(weights, vector []float32, base *float32, rows []int32, stride int, scale float32)"

// eachPart splits the head into the largest parts that fit in registers. For each it calls part
// with the vector's address, and with a function that loops over the weighted rows.
func eachPart(part func(registers int, vector Mem, eachRow func(body func(weight reg.VecVirtual, row Mem)))) {
	weights, vector, first, rows, stride := base("weights"), base("vector"), integer("base"), base("rows"), byteStride("stride")
	size := length("vector")
	for floats := 4 * kernel.HeadMultiple; floats >= kernel.HeadMultiple; floats /= 2 {
		while(size, floats, func() {
			part(floats/lanes, Mem{Base: vector}, func(body func(reg.VecVirtual, Mem)) {
				j := copyOf(U32(0))
				while(length("rows"), 1, func() {
					weight := YMM()
					VBROADCASTSS(Mem{Base: weights, Index: j, Scale: floatBytes}, weight)
					body(weight, Mem{Base: rowAddress(Mem{Base: rows, Index: j, Scale: rowIndexBytes}, first, stride)})
					INCQ(j)
				})
			})
			ADDQ(U32(floats*floatBytes), vector)
			ADDQ(U32(floats*floatBytes), first)
		})
	}
	leave()
}

func rowSum() {
	function("rowSumAVX2", weightedSignature)
	scale := splat("scale")
	eachPart(func(registers int, vector Mem, eachRow func(func(reg.VecVirtual, Mem))) {
		var sums []reg.VecVirtual
		for range registers {
			sums = append(sums, zero())
		}
		eachRow(func(weight reg.VecVirtual, row Mem) {
			for i, sum := range sums {
				VFMADD231PS(row.Offset(i*ymmBytes), weight, sum)
				if i%2 == 0 {
					PREFETCHT1(row.Offset((registers + i) * ymmBytes))
				}
			}
		})
		for i, sum := range sums {
			VMULPS(scale, sum, sum)
			VMOVUPS(sum, vector.Offset(i*ymmBytes))
		}
	})
}

func rowScatter() {
	function("rowScatterAVX2", weightedSignature)
	scale := splat("scale")
	eachPart(func(registers int, vector Mem, eachRow func(func(reg.VecVirtual, Mem))) {
		var scaled []reg.VecVirtual
		for i := range registers {
			scaled = append(scaled, YMM())
			VMULPS(vector.Offset(i*ymmBytes), scale, scaled[i])
		}
		eachRow(func(weight reg.VecVirtual, row Mem) {
			for i, v := range scaled {
				sum := load(row.Offset(i * ymmBytes))
				VFMADD231PS(v, weight, sum)
				VMOVUPS(sum, row.Offset(i*ymmBytes))
			}
		})
	})
}
