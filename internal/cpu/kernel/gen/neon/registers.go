package main

import "fmt"

// scalar and vector are the numbers of registers. %s gives their names.
type (
	scalar int
	vector int
)

func (r scalar) String() string { return fmt.Sprintf("x%d", r) }
func (v vector) String() string { return fmt.Sprintf("v%d", v) }

// platformRegister belongs to the operating system. Kernels keep below it.
const platformRegister = 18

// taken counts the registers in use, which are handed out like a stack.
var taken struct{ scalars, vectors int }

// scoped frees the registers that body takes.
func scoped(body func()) {
	before := taken
	body()
	taken = before
}

func newScalar() scalar {
	if taken.scalars == platformRegister {
		panic("out of scalar registers")
	}
	taken.scalars++
	return scalar(taken.scalars - 1)
}

// newVector leaves it to the assembler to refuse a 33rd.
func newVector() vector {
	taken.vectors++
	return vector(taken.vectors - 1)
}

// times returns the results of count calls.
func times[T any](count int, next func() T) []T {
	all := make([]T, count)
	for i := range all {
		all[i] = next()
	}
	return all
}

// scalarOf returns a new register that holds another's value, or a number.
func scalarOf(value any) scalar {
	r := newScalar()
	arm("mov %s, %v", r, value)
	return r
}

// advance adds a register or a number to r.
func advance(r scalar, by any) { arm("add %s, %[1]s, %v", r, by) }

func zero() vector {
	v := newVector()
	arm("movi %s.2d, #0", v)
	return v
}

func copyOf(from vector) vector {
	v := newVector()
	bytewise("mov", v, from)
	return v
}

// load and store move an even number of vectors that lie in a row.
func load(vectors []vector, from scalar, offset int) { movePairs("ldp", vectors, from, offset) }
func store(vectors []vector, to scalar, offset int)  { movePairs("stp", vectors, to, offset) }

func movePairs(op string, vectors []vector, at scalar, offset int) {
	for i := 0; i < len(vectors); i += 2 {
		arm("%s q%d, q%d, [%s, #%d]", op, vectors[i], vectors[i+1], at, offset+i*vectorBytes)
	}
}

// loadNew is load into new registers.
func loadNew(count int, from scalar, offset int) []vector {
	vectors := times(count, newVector)
	load(vectors, from, offset)
	return vectors
}

// splatAt returns the 32-bit value at an address in every lane.
func splatAt(pointer scalar, offset uintptr) vector {
	v := newVector()
	arm("ldr s%d, [%s, #%d]", v, pointer, offset)
	arm("dup %s.4s, %[1]s.s[0]", v)
	return v
}

// fold reduces vectors with op into the first lane of the first, taking each two as the halves
// of an AVX2 register.
func fold(op string, vectors ...vector) vector {
	for apart := 2; apart < len(vectors); apart *= 2 {
		for i := 0; i < len(vectors); i += 2 * apart {
			wordwise(op, vectors[i], vectors[i], vectors[i+apart])
			wordwise(op, vectors[i+1], vectors[i+1], vectors[i+1+apart])
		}
	}
	low, high := vectors[0], vectors[1]
	wordwise(op, low, low, high)
	foldHalves(op, low, high)
	arm("%sp s%d, %s.2s", op, low, low)
	return low
}

// foldHalves combines each lane of v with the one two further on.
func foldHalves(op string, v, spare vector) {
	arm("ext %s.16b, %s.16b, %[2]s.16b, #8", spare, v)
	wordwise(op, v, v, spare)
}
