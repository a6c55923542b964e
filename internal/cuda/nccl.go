//go:build gpu

package cuda

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"docmt/internal/dynamic"
)

// From nccl.h and cuda.h.
const (
	ncclFloat32        = 7
	ncclSum            = 0
	eventDisableTiming = 2
	errorNotReady      = 600
)

// uniqueID is ncclUniqueId, 128 bytes that are passed by value.
type uniqueID struct{ words [16]uint64 }

func (id *uniqueID) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(id)), unsafe.Sizeof(*id))
}

// nccl holds NCCL's functions, and those of the driver that order its stream after another.
type nccl struct {
	getErrorString    func(result int32) string
	getUniqueID       func(id *uniqueID) int32
	commInitRank      func(comm *handle, ranks int32, id uniqueID, rank int32) int32
	commGetAsyncError func(comm handle, result *int32) int32
	commAbort         func(comm handle) int32
	groupStart        func() int32
	groupEnd          func() int32
	allReduce         func(send, receive uintptr, count uint64, datatype, op int32, comm handle, stream unsafe.Pointer) int32

	eventCreate     func(event *handle, flags uint32) int32
	eventDestroy    func(event handle) int32
	eventRecord     func(event handle, stream unsafe.Pointer) int32
	streamWaitEvent func(stream unsafe.Pointer, event handle, flags uint32) int32
	streamQuery     func(stream unsafe.Pointer) int32
}

var loadNCCL = sync.OnceValues(func() (*nccl, error) {
	n := &nccl{}
	library, err := purego.Dlopen("libnccl.so.2", purego.RTLD_NOW)
	if err != nil {
		return nil, fmt.Errorf("NCCL is not installed: %w", err)
	}
	return n, errors.Join(
		dynamic.Bind(library, map[string]any{
			"ncclGetErrorString": &n.getErrorString, "ncclGetUniqueId": &n.getUniqueID, "ncclCommInitRank": &n.commInitRank,
			"ncclCommGetAsyncError": &n.commGetAsyncError, "ncclCommAbort": &n.commAbort,
			"ncclGroupStart": &n.groupStart, "ncclGroupEnd": &n.groupEnd, "ncclAllReduce": &n.allReduce,
		}),
		dynamic.Bind(purego.RTLD_DEFAULT, map[string]any{ // the driver is open, globally
			"cuEventCreate": &n.eventCreate, "cuEventDestroy_v2": &n.eventDestroy, "cuEventRecord": &n.eventRecord,
			"cuStreamWaitEvent": &n.streamWaitEvent, "cuStreamQuery": &n.streamQuery,
		}))
})

func (n *nccl) check(result int32) error {
	if result == 0 {
		return nil
	}
	return fmt.Errorf("NCCL: %s", n.getErrorString(result))
}
