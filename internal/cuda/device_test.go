//go:build gpu

// These tests run on whatever libcuda.so.1 the system finds: a GPU, or the emulator of `make test-cuda`.
package cuda

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/graph"
	"docmt/internal/graph/graphtest"
)

func open(tb testing.TB, precision graph.Type) *Device {
	tb.Helper()
	devices, err := Open(1, precision)
	require.NoError(tb, err)
	tb.Cleanup(devices[0].Close)
	return devices[0].(*Device)
}

func floats(t *testing.T, device graph.Device, values ...float32) graph.Tensor {
	t.Helper()
	data, err := device.Alloc(floatBytes * len(values))
	require.NoError(t, err)
	t.Cleanup(data.Free)
	data.Write(graph.Bytes(values))
	return graph.Tensor{Rows: 1, Width: len(values), Data: data}
}

func valuesOf(t graph.Tensor) []float32 {
	values := make([]float32, t.Rows*t.Width)
	t.Data.Read(graph.Bytes(values))
	return values
}

// isolated runs each op on copies of its tensors, each in an allocation of its exact size. In an
// arena, no memory checker would see a kernel stray from one tensor into the next.
type isolated struct{ *Device }

func (d isolated) Run(op graph.Op, in, out []graph.Tensor) error {
	all, copies := slices.Concat(in, out), make([]graph.Tensor, len(in)+len(out))
	sizeOf := func(t graph.Tensor) int { return t.Rows * t.Width * view(t).elementBytes() }
	for i, t := range all {
		if copies[i] = t; t.Data != nil && !t.Type.Packed() {
			exact, err := d.reserve(sizeOf(t))
			if err != nil {
				return err
			}
			defer exact.Free()
			exact.CopyFrom(t.Data.Slice(0, sizeOf(t)))
			copies[i].Data = exact
		}
	}
	err := d.Device.Run(op, copies[:len(in)], copies[len(in):])
	for i, t := range out {
		if t.Data != nil {
			t.Data.CopyFrom(copies[len(in)+i].Data)
		}
	}
	return err
}

func TestConformance(t *testing.T) {
	for name, c := range map[string]struct {
		precision graph.Type
		disabled  []string
	}{
		"float32":  {graph.Float32, nil},
		"bfloat16": {graph.BFloat16, nil},
		"plain":    {graph.BFloat16, []string{fastTiles, fastEpilogues, fastGraphs, fastQueue}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(DisableVariable, strings.Join(append(c.disabled, os.Getenv(DisableVariable)), ","))
			device := open(t, c.precision)
			device.logitBytes = 20_000 // so that the losses take several chunks
			graphtest.Run(t, isolated{device})
			t.Run("used tensor cores", func(t *testing.T) {
				assert.Equal(t, device.half && device.uses(fastTiles), device.kernels["keyGradTiles64"] != nil)
			})
		})
	}
}

func replays(d *Device) (count int) {
	for _, r := range d.recordings {
		if r.executable != 0 {
			count += r.seen - recordAfter + 1
		}
	}
	return count
}

func TestReplayFollowsDataAndArguments(t *testing.T) {
	t.Setenv(DisableVariable, "")
	device := open(t, graph.Float32)
	sum, term := floats(t, device, 0), floats(t, device, 0)
	var want float32
	for round, factor := range []float32{1, 1, 1, 1, 2, 1} {
		term.Data.Write(graph.Bytes([]float32{float32(round)}))
		for range fewestToRecord {
			require.NoError(t, device.Run(graph.Add{A: 1, B: factor}, []graph.Tensor{sum, term}, []graph.Tensor{sum}))
			want += factor * float32(round)
		}
		assert.Equal(t, []float32{want}, valuesOf(sum))
	}
	assert.Equal(t, 3, replays(device))
}

func TestDeviceOutlivesALackOfMemory(t *testing.T) {
	device := open(t, graph.BFloat16)
	_, err := device.Alloc(1 << 45)
	assert.ErrorContains(t, err, "out of memory: 32 TiB more is needed")

	x, sum := floats(t, device, 3, 4), floats(t, device, 0)
	huge := graph.Tensor{Rows: 1 << 24, Width: 1 << 20, Data: x.Data}
	require.NoError(t, device.Run(graph.SquareSum{}, []graph.Tensor{x}, []graph.Tensor{sum}))
	assert.ErrorContains(t, device.Run(graph.LinearInputGrad{}, []graph.Tensor{huge, x}, []graph.Tensor{x}), "out of memory")
	require.NoError(t, device.Run(graph.SquareSum{}, []graph.Tensor{x}, []graph.Tensor{sum}))
	assert.Equal(t, []float32{50}, valuesOf(sum))
}

func TestAFailureIsNeverTakenForAResult(t *testing.T) {
	device := open(t, graph.Float32)
	x := floats(t, device, 1)
	device.launch("squareSum", grid{1, 1, 1, 2 * rowBlockSize}, []any{1, x, x}) // too many threads
	assert.True(t, math.IsNaN(float64(valuesOf(x)[0])))
	assert.ErrorContains(t, device.Finish(), "the kernel squareSum")
	assert.Error(t, device.Run(graph.SquareSum{}, []graph.Tensor{x}, []graph.Tensor{x}))
}

func TestUnknownFastPathIsRefused(t *testing.T) {
	t.Setenv(DisableVariable, "tiles,grpahs")
	_, err := Open(1, graph.Float32)
	assert.ErrorContains(t, err, `"grpahs" is not one of`)
}
