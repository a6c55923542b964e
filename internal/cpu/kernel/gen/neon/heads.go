package main

import "docmt/internal/cpu/kernel"

const (
	headVectors        = kernel.HeadMultiple / lanes
	weightedParameters = "(weights, vector []float32, base *float32, rows []int32, stride int, scale float32)"
)

func headKernels() {
	function("rowDotsNEON", "(out, vector []float32, base *float32, rows []int32, stride int)", rowDots)
	function("rowSumNEON", weightedParameters, rowSum)
	function("rowScatterNEON", weightedParameters, rowScatter)
}

// nextRow takes a row number off the list, and returns that row's address.
func nextRow(list, first, stride scalar) scalar {
	address := newScalar()
	arm("ldrsw %s, [%s], #4", address, list)
	arm("madd %s, %[1]s, %s, %s", address, stride, first)
	return address
}

func rowDots() {
	out, first, rows, stride, count := base("out"), integer("base"), base("rows"), byteStride("stride"), length("rows")
	// dots returns two vectors for each key, whose lanes are still to be added up.
	dots := func(keys int) [][]vector {
		sums := times(keys, func() []vector { return times(2, zero) })
		addresses, query := times(keys, func() scalar { return nextRow(rows, first, stride) }), base("vector")
		while(length("vector"), kernel.HeadMultiple, func() {
			part := loadNew(headVectors, query, 0)
			advance(query, headVectors*vectorBytes)
			for key, address := range addresses {
				for i, v := range loadNew(headVectors, address, 0) {
					wordwise("fmla", sums[key][i%2], v, part[i])
				}
				advance(address, headVectors*vectorBytes)
			}
		})
		return sums
	}
	while(count, lanes, func() {
		sums := dots(lanes)
		for half, total := range sums[0] {
			wordwise("faddp", total, total, sums[1][half])
			wordwise("faddp", sums[2][half], sums[2][half], sums[3][half])
			wordwise("faddp", total, total, sums[2][half])
		}
		wordwise("fadd", sums[0][0], sums[0][0], sums[0][1])
		arm("str q%d, [%s], #%d", sums[0][0], out, vectorBytes)
	})
	while(count, 1, func() { arm("str s%d, [%s], #%d", fold("fadd", dots(1)[0]...), out, floatBytes) })
}

// rowLoop runs body for each of the weighted rows.
type rowLoop func(body func(weight vector, row scalar))

// eachPart splits the head into the largest parts that fit in registers, and calls part with
// the number of those and the address in the vector.
func eachPart(part func(registers int, at scalar, eachRow rowLoop)) {
	at, size, first, stride := base("vector"), length("vector"), integer("base"), byteStride("stride")
	eachRow := func(body func(vector, scalar)) {
		weights, rows := base("weights"), base("rows")
		while(length("rows"), 1, func() {
			weight := newVector()
			arm("ld1r {%s.4s}, [%s], #%d", weight, weights, floatBytes)
			body(weight, nextRow(rows, first, stride))
		})
	}
	for registers := 4 * headVectors; registers >= headVectors; registers /= 2 {
		while(size, registers*lanes, func() {
			part(registers, at, eachRow)
			advance(at, registers*vectorBytes)
			advance(first, registers*vectorBytes)
		})
	}
}

func scaleAll(vectors []vector, scale vector) {
	for _, v := range vectors {
		wordwise("fmul", v, v, scale)
	}
}

func rowSum() {
	scale := splat("scale")
	eachPart(func(registers int, at scalar, eachRow rowLoop) {
		sums, values := times(registers, zero), times(2, newVector)
		eachRow(func(weight vector, row scalar) {
			for i := 0; i < registers; i += 2 {
				load(values, row, i*vectorBytes)
				wordwise("fmla", sums[i], values[0], weight)
				wordwise("fmla", sums[i+1], values[1], weight)
			}
		})
		scaleAll(sums, scale)
		store(sums, at, 0)
	})
}

func rowScatter() {
	scale := splat("scale")
	eachPart(func(registers int, at scalar, eachRow rowLoop) {
		values, sums := loadNew(registers, at, 0), times(2, newVector)
		scaleAll(values, scale)
		eachRow(func(weight vector, row scalar) {
			for i := 0; i < registers; i += 2 {
				load(sums, row, i*vectorBytes)
				wordwise("fmla", sums[0], values[i], weight)
				wordwise("fmla", sums[1], values[i+1], weight)
				store(sums, row, i*vectorBytes)
			}
		})
	})
}
