//go:build gpu

package cuda

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/dustin/go-humanize"
	"gorgonia.org/cu"

	"docmt/internal/graph"
)

// buffer is memory on the GPU. Its methods take their turn among the ops of the device that made it.
type buffer struct {
	device  *Device
	address cu.DevicePtr
	size    int
	// rounded is the same numbers in bfloat16, for a loaded buffer that may be a bias.
	rounded *buffer
}

// Alloc returns zeroed memory.
func (d *Device) Alloc(bytes int) (graph.Buffer, error) {
	b, err := d.reserve(bytes)
	if err != nil {
		return nil, err
	}
	b.Zero()
	return b, nil
}

// longestBias is in bytes. A longer one is rounded at each use.
const longestBias = 64 << 10

// Load copies data to the GPU, where every device can then read it.
func (d *Device) Load(data []byte) (graph.Buffer, error) {
	b, err := d.upload(data)
	if err != nil {
		return nil, err
	}
	// cuBLASLt wants a bias in the type of the result, and a step of one sentence is too short to convert them.
	if count := len(data) / floatBytes; d.half && len(data) <= longestBias {
		values := unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(data))), count)
		if b.rounded, err = d.upload(d.Pack(graph.PackedBFloat16, values, 1, count)[:padded(count)*halfBytes]); err != nil {
			b.Free()
			return nil, err
		}
	}
	return b, nil
}

func (d *Device) upload(data []byte) (*buffer, error) {
	b, err := d.reserve(len(data))
	if err != nil {
		return nil, err
	}
	b.Write(data)
	if err := d.Finish(); err != nil {
		b.Free()
		return nil, err
	}
	return b, nil
}

// reserve returns memory with any contents.
func (d *Device) reserve(bytes int) (*buffer, error) {
	if d.failed != nil {
		return nil, d.failed
	}
	b := &buffer{device: d, size: bytes}
	err := d.gpu.doAlone(func() (err error) {
		b.address, err = cu.MemAlloc(int64(max(bytes, 1)))
		return err
	})
	switch {
	case errors.Is(err, cu.OutOfMemory):
		return nil, fmt.Errorf("the %s is out of memory: %s more is needed, and %s is free; "+
			"lower batch_tokens in training or --threads otherwise, or use --device cpu",
			d.gpu.name, humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(d.gpu.freeBytes())))
	case err != nil:
		return nil, fmt.Errorf("the %s gives no memory: %w", d.gpu.name, err)
	}
	return b, nil
}

// freeBytes is zero if the driver does not say.
func (g *gpu) freeBytes() int {
	var free int64
	_ = g.do(func() (err error) {
		free, _, err = cu.MemInfo()
		return err
	})
	return int(free)
}

func (b *buffer) Slice(from, to int) graph.Buffer {
	b.mustHold(to)
	return &buffer{device: b.device, address: b.address + cu.DevicePtr(from), size: to - from}
}

// mustHold stops a caller's bug that a GPU would turn into wrong numbers elsewhere.
func (b *buffer) mustHold(bytes int) {
	if bytes > b.size {
		panic(fmt.Sprintf("cuda: %d bytes do not fit a buffer of %d", bytes, b.size))
	}
}

// transfer makes a call that copies bytes of the buffer, once all before it has been started.
func (b *buffer) transfer(bytes int, call func(bytes int64, stream cu.Stream) error) {
	if b.mustHold(bytes); bytes > 0 {
		b.device.afterQueue(func() error { return call(int64(bytes), b.device.stream) })
	}
}

// Write need not wait: the driver has taken its copy of ordinary memory when the call returns.
func (b *buffer) Write(data []byte) {
	b.transfer(len(data), func(bytes int64, stream cu.Stream) error {
		return cu.MemcpyHtoDAsync(b.address, unsafe.Pointer(&data[0]), bytes, stream)
	})
}

// Read gives NaN after a failure, so that nothing can be taken for a result.
func (b *buffer) Read(into []byte) {
	b.transfer(len(into), func(bytes int64, stream cu.Stream) error {
		return errors.Join(cu.MemcpyDtoHAsync(unsafe.Pointer(&into[0]), b.address, bytes, stream), stream.Synchronize())
	})
	if b.device.failed != nil {
		for i := range into {
			into[i] = 0xff
		}
	}
}

func (b *buffer) CopyFrom(other graph.Buffer) {
	from := other.(*buffer)
	b.transfer(from.size, func(bytes int64, stream cu.Stream) error {
		return cu.MemcpyDtoDAsync(b.address, from.address, bytes, stream)
	})
}

func (b *buffer) Zero() { b.device.zeroBytes(b.address, b.size) }

// zero clears a matrix that has no padding.
func (d *Device) zero(m matrix) { d.zeroBytes(m.address, m.rows*m.width*m.elementBytes()) }

func (d *Device) zeroBytes(address cu.DevicePtr, count int) {
	if count > 0 {
		d.enqueue(&command{count: count, args: [maxArgs]uint64{uint64(address)}})
	}
}

func (b *buffer) Free() {
	if b.address == 0 {
		return
	}
	if b.rounded != nil {
		b.rounded.Free()
	}
	b.device.wait()
	_ = b.device.gpu.doAlone(func() error { return cu.MemFree(b.address) }) // fails only once the GPU has
	b.address, b.size = 0, 0
}

// An op's temporary values are in these places. Each may be asked for once at a time.
const (
	scratchLeft = iota
	scratchRight
	scratchBias
	scratchSums
	scratchVocabulary
	scratchLogits
	scratchStatistics
	scratchWorkspace
	scratchCount
)

// scratch returns a matrix with any contents, valid until its place is asked for again.
func (d *Device) scratch(place, rows, width int, half bool) matrix {
	m := matrix{half: half, rows: rows, width: width, stride: width}
	b, bytes := d.scratches[place], rows*width*m.elementBytes()
	if b == nil || b.size < bytes {
		if b != nil {
			b.Free()
			bytes += bytes / 4 // what has grown once will grow again
		}
		var err error
		b, err = d.reserve(bytes)
		if d.scratches[place] = b; err != nil {
			d.refuse(err)
			return m
		}
	}
	m.address = b.address
	return m
}
