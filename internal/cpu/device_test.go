package cpu_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/internal/cpu"
	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
	"docmt/internal/graph/graphtest"
)

func TestConformance(t *testing.T) {
	for _, kernels := range kernel.Available() {
		for _, threads := range []int{1, 3} {
			t.Run(fmt.Sprint(kernels.Name, "/", threads), func(t *testing.T) {
				device := cpu.New(kernels, threads)
				defer device.Close()
				graphtest.Run(t, device)
			})
		}
	}
}

func normal(random *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

// projection compiles x·weightᵀ with the weight stored as the given type.
func projection(t require.TestingT, device graph.Device, as graph.Type, weight []float32, depth int) (*graph.Input[float32], *graph.Node, *graph.Program) {
	data := graph.Bytes(weight)
	if as != graph.Float32 {
		data = device.Pack(as, weight, len(weight)/depth, depth)
	}
	buffer, err := device.Load(data)
	require.NoError(t, err)
	g := graph.New()
	x := g.Floats(depth)
	y := graph.Linear{}.Apply(x.Node, g.Param(&graph.Param{Tensor: graph.Tensor{Type: as, Rows: len(weight) / depth, Width: depth, Data: buffer}}), nil, nil)
	return x, y, graph.Compile(device, y)
}

// A row's result must not depend on its batch or on the threads, or translations would.
func TestRowsAreIndependent(t *testing.T) {
	for _, kernels := range kernel.Available() {
		alone, together := cpu.New(kernels, 1), cpu.New(kernels, 3)
		rapid.Check(t, func(t *rapid.T) {
			rows, depth, columns := rapid.IntRange(1, 20).Draw(t, "rows"), rapid.IntRange(1, 600).Draw(t, "depth"), rapid.IntRange(1, 140).Draw(t, "columns")
			as := rapid.SampledFrom([]graph.Type{graph.Float32, graph.PackedFloat32, graph.PackedInt8}).Draw(t, "type")
			random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			weight, batch := normal(random, columns*depth), normal(random, rows*depth)
			lastRow := func(device graph.Device, values []float32) []float32 {
				x, y, program := projection(t, device, as, weight, depth)
				defer program.Free()
				x.Append(values...)
				require.NoError(t, program.Run())
				result := graph.Read[float32](program, y, nil)
				return result[len(result)-columns:]
			}
			require.Equal(t, lastRow(alone, batch[len(batch)-depth:]), lastRow(together, batch))
		})
		alone.Close()
		together.Close()
	}
}

// Packed files are cached and may move between machines. The checksums are those that AVX2 gives.
func TestAssemblyPacksAndMultipliesAsAVX2Does(t *testing.T) {
	const depth, columns = 203, 150
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, (columns+kernel.TileRows)*depth)
	for i := range values {
		values[i] = float32(random.Int32()-1<<30) / (1 << 30)
	}
	weight, batch := values[:columns*depth], values[columns*depth:]
	sets := kernel.Available()
	for _, kernels := range sets[:len(sets)-1] {
		device := cpu.New(kernels, 1)
		for as, want := range map[graph.Type]uint32{graph.PackedInt8: 0x30e19c97, graph.PackedFloat32: 0x9e18f4fb} {
			digest := crc32.NewIEEE()
			digest.Write(device.Pack(as, weight, columns, depth))
			for rows := 1; rows <= kernel.TileRows; rows++ {
				x, y, program := projection(t, device, as, weight, depth)
				x.Append(batch[:rows*depth]...)
				require.NoError(t, program.Run())
				digest.Write(graph.Bytes(graph.Read[float32](program, y, nil)))
				program.Free()
			}
			assert.Equal(t, want, digest.Sum32(), "%s, type %d", kernels.Name, as)
		}
		device.Close()
	}
}

func BenchmarkLinear(b *testing.B) {
	device := cpu.New(kernel.Available()[0], 1)
	defer device.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for _, as := range []graph.Type{graph.PackedInt8, graph.PackedFloat32, graph.Float32} {
		for _, size := range [][3]int{{4, 512, 2048}, {96, 512, 512}, {96, 2048, 512}, {96, 512, 32128}, {2048, 512, 2048}, {2048, 128, 256}} {
			b.Run(fmt.Sprint([]string{"float32", "", "packed", "int8"}[as], size), func(b *testing.B) {
				x, _, program := projection(b, device, as, normal(random, size[1]*size[2]), size[1])
				defer program.Free()
				x.Append(normal(random, size[0]*size[1])...)
				for b.Loop() {
					require.NoError(b, program.Run())
				}
				b.ReportMetric(2*float64(b.N*size[0]*size[1]*size[2])/float64(b.Elapsed().Nanoseconds()), "Gop/s")
			})
		}
	}
}
