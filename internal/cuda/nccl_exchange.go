//go:build gpu

package cuda

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"unsafe"

	"gorgonia.org/cu"

	"docmt/internal/graph"
)

// bucketBytes is how much is gathered for one group of sums. Less would pay NCCL's latency too
// often, and more would leave too much for after the backward pass.
const bucketBytes = 24 << 20

// exchange sums tensors with NCCL on a stream of its own, while the device's stream goes on.
type exchange struct {
	*nccl
	device       *Device
	comm, event  handle
	stream       *cu.Stream
	bucket       []graph.Tensor
	bucketedSize int
}

var _ graph.Exchanger = (*Device)(nil)

// OpenExchange connects the peers' GPUs, of which each must have its own.
func (d *Device) OpenExchange(ctx context.Context, peers graph.Peers) (graph.Exchange, error) {
	e := &exchange{device: d}
	var id uniqueID
	err := agree(ctx, peers, e.prepare(&id, peers.Rank() == 0))
	if err == nil {
		err = peers.Copy(ctx, id.bytes())
	}
	if err == nil {
		err = agree(ctx, peers, d.gpu.doAlone(func() error {
			return e.check(e.commInitRank(&e.comm, int32(peers.Size()), id, int32(peers.Rank())))
		}))
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// agree makes the failure of one peer that of all, so that none waits for it.
func agree(ctx context.Context, peers graph.Peers, own error) error {
	all, err := peers.Everywhere(ctx, own == nil)
	if err == nil && !all {
		err = cmp.Or(own, errors.New("another rank cannot use NCCL"))
	}
	return err
}

func (e *exchange) prepare(id *uniqueID, leads bool) (err error) {
	if e.nccl, err = loadNCCL(); err != nil {
		return err
	}
	return e.device.gpu.do(func() error {
		stream, err := cu.MakeStream(cu.NonBlocking)
		if err != nil {
			return err
		}
		e.stream = &stream
		if err := e.device.gpu.driver.check(e.eventCreate(&e.event, eventDisableTiming)); err != nil || !leads {
			return err
		}
		return e.check(e.getUniqueID(id))
	})
}

func (e *exchange) Start(t graph.Tensor) {
	e.bucket, e.bucketedSize = append(e.bucket, t), e.bucketedSize+t.Rows*t.Width*floatBytes
	if e.bucketedSize >= bucketBytes {
		e.flush()
	}
}

// flush starts the ops that are queued, and has the bucket summed once they are done. A failure is
// the device's.
func (e *exchange) flush() {
	d, stream := e.device, unsafe.Pointer(e.stream.C())
	d.afterQueue(func() error {
		if err := d.gpu.driver.check(cmp.Or(e.eventRecord(e.event, unsafe.Pointer(d.stream.C())), e.streamWaitEvent(stream, e.event, 0))); err != nil {
			return err
		}
		result := e.groupStart()
		for _, t := range e.bucket {
			address := uintptr(t.Data.(*buffer).address)
			result = cmp.Or(result, e.allReduce(address, address, uint64(t.Rows*t.Width), ncclFloat32, ncclSum, e.comm, stream))
		}
		return e.check(cmp.Or(result, e.groupEnd()))
	})
	e.bucket, e.bucketedSize = e.bucket[:0], 0
}

// Finish polls, since to wait on the stream would be to wait for ever on a peer that has died.
func (e *exchange) Finish(ctx context.Context) error {
	if e.flush(); e.device.failed != nil {
		return e.device.failed
	}
	return e.device.gpu.do(func() error {
		for state := new(int32); ctx.Err() == nil; runtime.Gosched() {
			if result := e.streamQuery(unsafe.Pointer(e.stream.C())); result != errorNotReady {
				return e.device.gpu.driver.check(result)
			}
			if err := e.check(e.commGetAsyncError(e.comm, state)); err != nil || *state != 0 {
				return cmp.Or(err, e.check(*state))
			}
		}
		return ctx.Err()
	})
}

// Close aborts any sum in progress, which would keep the GPU's memory from being freed.
func (e *exchange) Close() {
	_ = e.device.gpu.doAlone(func() error { // nothing is left to lose
		if e.comm != 0 {
			e.commAbort(e.comm)
		}
		if e.event != 0 {
			e.eventDestroy(e.event)
		}
		if e.stream == nil {
			return nil
		}
		return e.stream.Destroy()
	})
	e.comm, e.event, e.stream = 0, 0, nil
}
