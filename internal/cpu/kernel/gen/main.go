// Command gen writes the amd64 assembly of package kernel.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"docmt/internal/cpu/kernel"
)

const (
	floatBytes = 4
	lanes      = 8 // floats in an AVX2 register
	ymmBytes   = lanes * floatBytes
	cacheLine  = 64
)

func main() {
	Package("docmt/internal/cpu/kernel")
	ConstraintExpr("!purego")
	for rows := 1; rows <= kernel.TileRows; rows++ {
		floatTile(avx2, rows)
		floatTile(avx512, rows)
		int8Tile(avx2, rows)
		int8Tile(avx512, rows)
		vnniTile(rows)
	}
	packingKernels()
	reductionKernels()
	mappingKernels()
	headKernels()
	adamKernel()
	Generate()
}

// function starts a kernel.
func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func leave() {
	VZEROUPPER()
	RET()
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// while repeats body for as long as counter is at least step, taking step off it each time.
func while(counter reg.Register, step int, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	CMPQ(counter, U32(step))
	JL(LabelRef(done))
	Label(loop)
	body()
	SUBQ(U32(step), counter)
	CMPQ(counter, U32(step))
	JGE(LabelRef(loop))
	Label(done)
}

func copyOf(from Op) reg.Register {
	r := GP64()
	MOVQ(from, r)
	return r
}

func integer(name string) reg.Register { return Load(Param(name), GP64()) }
func base(name string) reg.Register    { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register  { return Load(Param(name).Len(), GP64()) }

// splat returns a 32-bit parameter in every lane.
func splat(name string) reg.VecVirtual {
	slot, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VBROADCASTSS(slot.Addr, v)
	return v
}

func zero() reg.VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func load(from Op) reg.VecVirtual {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

var tables = map[string]Mem{}

// table returns read-only data that holds words.
func table(name string, words ...uint32) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i, word := range words {
			DATA(floatBytes*i, U32(word))
		}
	}
	return tables[name]
}

// bits and constant return an AVX2 register's worth of one value, in memory.
func bits(word uint32) Mem {
	return table(fmt.Sprintf("all%08x", word), word, word, word, word, word, word, word, word)
}

func constant(value float64) Mem { return bits(math.Float32bits(float32(value))) }
