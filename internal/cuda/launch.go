//go:build gpu

package cuda

import (
	"fmt"
	"math"
	"unsafe"

	"gorgonia.org/cu"

	"docmt/internal/graph"
)

// These are as in kernels/reduce.cuh.
const (
	warpSize     = 32
	blockSize    = 256
	rowBlockSize = 1024
	// groupSize is the number of neighbours in a row that a thread moves at once.
	groupSize = 8
)

type kernel struct {
	name     string
	function cu.Function
}

// grid is a number of blocks in each direction, and the threads in each.
type grid struct{ x, y, z, threads int }

// warpEach has a warp for each of count rows.
func warpEach(count int) grid { return grid{divideUp(count, blockSize/warpSize), 1, 1, blockSize} }

// blockEach has a block for each row of m, of a size that suits their width.
func blockEach(m matrix) grid {
	return grid{m.rows, 1, 1, min(divideUp(m.width, 4*groupSize*warpSize)*warpSize, rowBlockSize)}
}

// columnBlocks is for a kernel that calls addColumnSums on a matrix of m's size.
func columnBlocks(m matrix) grid {
	const rowsOfBlock, mostBlocks = 64, 1024
	return grid{divideUp(m.width, blockSize), min(divideUp(m.rows, rowsOfBlock), mostBlocks), 1, blockSize}
}

// overGroups launches a kernel that has a thread for each group of a matrix of m's size, and
// takes that size before args.
func (d *Device) overGroups(name string, m matrix, args ...any) {
	d.launch(name, grid{divideUp(m.rows*divideUp(m.width, groupSize), blockSize), 1, 1, blockSize}, []any{m.rows, m.width}, args)
}

// launch queues a kernel with the arguments of all lists. An empty grid does nothing.
func (d *Device) launch(name string, g grid, lists ...[]any) {
	if g.x*g.y*g.z == 0 {
		return
	}
	c := command{kernel: d.kernel(name), grid: g}
	for _, list := range lists {
		for _, arg := range list {
			c.args[c.count] = word(arg)
			c.count++
		}
	}
	d.enqueue(&c)
}

// word returns an argument as a kernel reads it, from the low bytes.
func word(arg any) uint64 {
	switch arg := arg.(type) {
	case int:
		return uint64(arg)
	case bool:
		return uint64(oneIf(arg))
	case float32:
		return uint64(math.Float32bits(arg))
	case matrix:
		return arg.tagged()
	case graph.Tensor:
		return view(arg).tagged()
	}
	panic("cuda: a kernel's argument has no form on the GPU")
}

func (d *Device) kernel(name string) *kernel {
	k := d.kernels[name]
	if k != nil {
		return k
	}
	k = &kernel{name: name}
	if err := d.gpu.doAlone(func() (err error) {
		k.function, err = d.gpu.module.Function(name)
		return err
	}); err != nil {
		d.refuse(fmt.Errorf("loading the kernel %s: %w", name, err))
		return nil
	}
	d.kernels[name] = k
	return k
}

func (k *kernel) launch(g grid, args []uint64, stream cu.Stream) error {
	var pointers [maxArgs]unsafe.Pointer
	for i := range args {
		pointers[i] = unsafe.Pointer(&args[i])
	}
	return k.function.Launch(g.x, g.y, g.z, g.threads, 1, 1, 0, stream, pointers[:len(args)])
}
