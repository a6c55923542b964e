package kernel

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// longest is past every unrolled loop, so that each ragged end is met after each of them.
const longest = 80

// operands are longer than any kernel is told, so that a write past the end shows.
type operands struct {
	a, b, c, d []float32
	n          int
}

// newOperands gives the same numbers on every processor.
func newOperands(n int) operands {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	values := func(least int) []float32 {
		all := make([]float32, 4*longest)
		for i := range all {
			all[i] = float32(least+random.IntN(1<<23)) / (1 << 22)
		}
		return all
	}
	return operands{a: values(-1 << 22), b: values(-1 << 22), c: values(-1 << 23), d: values(0), n: n}
}

// head returns a size of head, up to nine rows of a matrix, and its stride.
func (o operands) head() (size int, rows []int32, stride int) {
	return (1 + o.n%7) * HeadMultiple, []int32{3, 0, 7, 1, 1, 8, 2, 5, 4}[:o.n%10], 20
}

// Each call leaves its results in the operands. avx2 is the checksum of what AVX2 leaves.
var calls = map[string]struct {
	avx2 uint32
	run  func(s *Set, o operands)
}{
	"Sum":          {0xf04e2f96, func(s *Set, o operands) { o.a[0] = s.Sum(o.b[:o.n]) }},
	"Dot":          {0x26d364e3, func(s *Set, o operands) { o.a[0] = s.Dot(o.b[:o.n], o.c) }},
	"Max":          {0x052d37a9, func(s *Set, o operands) { o.a[0] = s.Max(o.c[:o.n+1]) }},
	"FindAbove":    {0x0883e18d, func(s *Set, o operands) { o.a[0] = float32(s.FindAbove(o.c[:o.n], -0.05)) }},
	"Exp":          {0x69f11fd4, func(s *Set, o operands) { o.d[0] = s.Exp(o.a[:o.n], o.c, 50, -1) }},
	"Combine":      {0x3b2cf993, func(s *Set, o operands) { s.Combine(o.a[:o.n], o.a, o.b, 0.3, -2, 0.7) }},
	"MultiplyAdd":  {0x162f2ec4, func(s *Set, o operands) { s.MultiplyAdd(o.a[:o.n], o.b, o.c, o.d) }},
	"SelfGate":     {0xbd599174, func(s *Set, o operands) { s.SelfGate(o.a[:o.n], o.b, 1.6, 0.7) }},
	"SelfGateGrad": {0xb6487ad2, func(s *Set, o operands) { s.SelfGateGrad(o.a[:o.n], o.b, o.c, 1.6, 0.7) }},
	"ReLUGrad":     {0x234007dc, func(s *Set, o operands) { s.ReLUGrad(o.a[:o.n], o.b, o.c) }},
	"Dropout":      {0xccc5dbba, func(s *Set, o operands) { s.Dropout(o.a[:o.n], o.b, o.c, 1<<32-9, 1<<22, 1.3) }},
	"RowRange":     {0xd96a736d, func(s *Set, o operands) { o.a[0], o.a[1] = s.RowRange(o.c[:o.n%5*Span]) }},
	"PackPanels":   {0x7347e1da, func(s *Set, o operands) { s.PackPanels(&o.b[0], 70, 1+o.n%4, &o.a[0]) }},
	"Transpose8":   {0xb6848f19, func(s *Set, o operands) { s.Transpose8(&o.b[0], 30, 8+o.n%3*8, &o.a[0], 11) }},
	"Adam": {0xc2cdaab0, func(s *Set, o operands) {
		s.Adam(o.a[:o.n], o.b, o.c, o.d, &AdamFactors{GradientScale: 0.7, Beta1: 0.9, Beta2: 0.98, Epsilon: 0.01, Rate: 0.1, Keep: 0.99})
	}},
	"RowDots": {0xc54c7f7a, func(s *Set, o operands) {
		size, rows, stride := o.head()
		s.RowDots(o.a[:len(rows)], o.b[:size], &o.c[0], rows, stride)
	}},
	"RowSum": {0x149a8001, func(s *Set, o operands) {
		size, rows, stride := o.head()
		s.RowSum(o.a[:len(rows)], o.b[:size], &o.c[0], rows, stride, 0.3)
	}},
	"RowScatter": {0x9b1941d8, func(s *Set, o operands) {
		size, rows, stride := o.head()
		s.RowScatter(o.a[:len(rows)], o.b[:size], &o.c[0], rows, stride, 0.3)
	}},
}

// atEveryLength returns all the operands after a call at each length.
func atEveryLength(s *Set, run func(*Set, operands)) (all []float32) {
	for n := range longest {
		o := newOperands(n)
		run(s, o)
		all = append(all, slices.Concat(o.a, o.b, o.c, o.d)...)
	}
	return all
}

func TestAssemblyIsCloseToPortableAndEqualToAVX2(t *testing.T) {
	for name, call := range calls {
		want := atEveryLength(Portable(), call.run)
		for _, s := range accelerated() {
			t.Run(s.Name+"/"+name, func(t *testing.T) {
				got := atEveryLength(s, call.run)
				for i := range want {
					if got[i] != want[i] {
						require.InDelta(t, want[i], got[i], 2e-5, "value %d", i)
					}
				}
				bytes, err := binary.Append(nil, binary.LittleEndian, got)
				require.NoError(t, err)
				assert.Equal(t, call.avx2, crc32.ChecksumIEEE(bytes))
			})
		}
	}
}
