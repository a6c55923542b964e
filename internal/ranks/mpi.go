//go:build linux && !nompi

package ranks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"docmt/internal/dynamic"
)

// mpi is the library. Its operations are the non-blocking ones, so that a rank can stop waiting
// for one that has died, and save.
type mpi struct {
	constants
	initThread func(argc, argv uintptr, required int32, provided *int32) int32
	commRank   func(comm handle, rank *int32) int32
	commSize   func(comm handle, size *int32) int32
	allreduce  func(send uintptr, receive unsafe.Pointer, count int32, datatype, op, comm handle, request *handle) int32
	bcast      func(data []byte, count int32, datatype handle, root int32, comm handle, request *handle) int32
	allgather  func(own []byte, count int32, datatype handle, all []byte, each int32, allType, comm handle, request *handle) int32
	test       func(request *handle, done *int32, status uintptr) int32
	end        func() int32

	// calls go to the one thread that may make them.
	calls   chan func()
	request handle
	done    int32
	// pending starts the operation in progress. It keeps the buffers of an abandoned one alive.
	pending func() int32
}

func connect(libraries []string) (*Group, error) {
	// These transports would take over signals that belong to Go, as soon as they are loaded.
	for name, value := range map[string]string{"UCX_ERROR_SIGNALS": "", "IPATH_NO_BACKTRACE": "1", "HFI_NO_BACKTRACE": "1"} {
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	m := &mpi{calls: make(chan func())}
	if err := m.load(libraries); err != nil {
		return nil, fmt.Errorf("MPI cannot be loaded: %w", err)
	}
	go func() {
		runtime.LockOSThread()
		for call := range m.calls {
			call()
		}
	}()
	var provided, rank, size int32
	err := m.onThread(func() error {
		if err := check(m.initThread(0, 0, threadFunneled, &provided)); err != nil {
			return err
		}
		return errors.Join(check(m.commRank(m.world, &rank)), check(m.commSize(m.world, &size)))
	})
	return &Group{link: m, rank: int(rank), size: int(size)}, err
}

func (m *mpi) load(names []string) (err error) {
	var library uintptr
	var failures []error
	for _, name := range names {
		// Open MPI's plug-ins look its symbols up globally.
		if library, err = purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL); err == nil {
			break
		}
		failures = append(failures, err)
	}
	if err != nil {
		return failures[0]
	}
	if m.constants, err = constantsOf(library); err != nil {
		return err
	}
	return dynamic.Bind(library, map[string]any{
		"MPI_Init_thread": &m.initThread, "MPI_Comm_rank": &m.commRank, "MPI_Comm_size": &m.commSize, "MPI_Finalize": &m.end,
		"MPI_Iallreduce": &m.allreduce, "MPI_Ibcast": &m.bcast, "MPI_Iallgather": &m.allgather, "MPI_Test": &m.test,
	})
}

func check(code int32) error {
	if code != 0 {
		return fmt.Errorf("MPI has failed with error %d", code)
	}
	return nil
}

func (m *mpi) onThread(call func() error) error {
	result := make(chan error)
	m.calls <- func() { result <- call() }
	return <-result
}

// A rank that may have to wait long sleeps between tests, for a small share of its wait so far.
const (
	sleepShare   = 32
	longestSleep = 10 * time.Millisecond
	// smallBytes is the size up to which an operation is taken for a meeting, not a transfer.
	smallBytes = 4 << 10
)

// await starts an operation on so many bytes, and drives it to its end.
func (m *mpi) await(ctx context.Context, bytes int, start func() int32) error {
	if m.pending != nil {
		return errors.New("the ranks are out of step after an earlier failure")
	}
	if bytes > math.MaxInt32 {
		return fmt.Errorf("MPI cannot send %d bytes at once", bytes)
	}
	m.pending = start
	return m.onThread(func() error {
		err, started := check(start()), time.Now()
		for ; err == nil; err = ctx.Err() {
			if err := check(m.test(&m.request, &m.done, m.ignoreStatus)); err != nil {
				return err
			}
			if m.done != 0 {
				m.pending = nil
				return nil
			}
			if bytes <= smallBytes {
				pause := unix.NsecToTimespec(int64(min(time.Since(started)/sleepShare, longestSleep)))
				_ = unix.Nanosleep(&pause, nil) // time.Sleep would round up to a millisecond
			}
		}
		return err
	})
}

func sumInPlace[T float32 | float64](ctx context.Context, m *mpi, values []T, datatype handle) error {
	return m.await(ctx, len(values)*int(unsafe.Sizeof(T(0))), func() int32 {
		return m.allreduce(m.inPlace, unsafe.Pointer(unsafe.SliceData(values)), int32(len(values)), datatype, m.sum, m.world, &m.request)
	})
}

func (m *mpi) sum32(ctx context.Context, values []float32) error {
	return sumInPlace(ctx, m, values, m.float)
}

func (m *mpi) sum64(ctx context.Context, values []float64) error {
	return sumInPlace(ctx, m, values, m.double)
}

func (m *mpi) broadcast(ctx context.Context, data []byte, from int) error {
	return m.await(ctx, len(data), func() int32 { return m.bcast(data, int32(len(data)), m.byte, int32(from), m.world, &m.request) })
}

func (m *mpi) gather(ctx context.Context, own, all []byte) error {
	return m.await(ctx, len(own), func() int32 {
		return m.allgather(own, int32(len(own)), m.byte, all, int32(len(own)), m.byte, m.world, &m.request)
	})
}

func (m *mpi) finalize() {
	_ = m.onThread(func() error { return check(m.end()) }) // the work is done by then
}

// allowedCores describes the cores that the launcher has bound this process to.
func allowedCores() string {
	var cores unix.CPUSet
	_ = unix.SchedGetaffinity(0, &cores) // without an answer, all of a machine's ranks count as sharing
	return fmt.Sprint(cores)
}
