//go:build gpu

package cuda

import (
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
	"gorgonia.org/cu"

	"docmt/internal/dynamic"
)

//go:embed kernels/kernels.fatbin
var compiledKernels string

// oldestCapability is the first with bfloat16 tensor cores.
const oldestCapability = 8

// gpu is what all devices share. It lasts as long as the process, so buffers may outlive devices.
type gpu struct {
	name    string
	context cu.CUContext
	module  cu.Module
	driver  driver
	blas    *cublasLt
	// exclusive keeps calls that may wait for the whole GPU away from a stream that is being captured.
	exclusive sync.Mutex
}

// handle is a pointer that belongs to the driver or to cuBLASLt.
type handle uintptr

// driver holds the functions that package cu lacks.
type driver struct {
	init               func(flags uint32) int32
	getErrorString     func(result int32, text **byte) int32
	streamBeginCapture func(stream unsafe.Pointer, mode int32) int32
	streamEndCapture   func(stream unsafe.Pointer, graph *handle) int32
	graphInstantiate   func(executable *handle, graph handle, flags uint64) int32
	graphLaunch        func(executable handle, stream unsafe.Pointer) int32
	graphDestroy       func(graph handle) int32
	graphExecDestroy   func(executable handle) int32
}

// Find returns the name of the GPU that Open uses, or says what is missing.
// CUDA_VISIBLE_DEVICES chooses among several.
func Find() (string, error) {
	g, err := theGPU()
	if err != nil {
		return "", err
	}
	return g.name, nil
}

var theGPU = sync.OnceValues(func() (*gpu, error) {
	g := &gpu{}
	if err := g.driver.load(); err != nil {
		return nil, err
	}
	device, err := g.chooseDevice()
	if err != nil {
		return nil, err
	}
	if g.context, err = device.RetainPrimaryCtx(); err != nil {
		return nil, fmt.Errorf("the %s cannot be opened: %w", g.name, err)
	}
	return g, g.do(func() (err error) {
		if g.module, err = cu.LoadData(compiledKernels); err != nil {
			return fmt.Errorf("the driver, for CUDA %s, cannot load the kernels (%w); update it, or build docmt with a toolkit that is no newer",
				driverVersion(), err)
		}
		g.blas, err = loadCublasLt()
		return err
	})
})

// load opens the driver for package cu as well, whose calls are bound only when they are first made.
func (d *driver) load() error {
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return fmt.Errorf("the NVIDIA driver is not installed: %w", err)
	}
	if err := dynamic.Bind(library, map[string]any{
		"cuInit": &d.init, "cuGetErrorString": &d.getErrorString,
		"cuStreamBeginCapture_v2": &d.streamBeginCapture, "cuStreamEndCapture": &d.streamEndCapture,
		"cuGraphInstantiateWithFlags": &d.graphInstantiate, "cuGraphLaunch": &d.graphLaunch,
		"cuGraphDestroy": &d.graphDestroy, "cuGraphExecDestroy": &d.graphExecDestroy,
	}); err != nil {
		return fmt.Errorf("the NVIDIA driver is too old for CUDA 12: %w", err)
	}
	if err := d.check(d.init(0)); err != nil {
		return fmt.Errorf("the NVIDIA driver finds no GPU that it can use: %w", err)
	}
	return nil
}

func (d *driver) check(result int32) error {
	if result == 0 {
		return nil
	}
	var text *byte
	if d.getErrorString(result, &text) != 0 {
		return fmt.Errorf("CUDA error %d", result)
	}
	return errors.New(unix.BytePtrToString(text))
}

func driverVersion() string { return fmt.Sprintf("%d.%d", cu.Version()/1000, cu.Version()%1000/10) }

func (g *gpu) chooseDevice() (cu.Device, error) {
	count, _ := cu.NumDevices() // with none, the next call fails
	device, err := cu.GetDevice(int(preferred.Load()) % max(count, 1))
	if err != nil {
		return device, fmt.Errorf("the NVIDIA driver finds no GPU: %w", err)
	}
	name, nameErr := device.Name()
	major, majorErr := device.Attribute(cu.ComputeCapabilityMajor)
	minor, minorErr := device.Attribute(cu.ComputeCapabilityMinor)
	if err := errors.Join(nameErr, majorErr, minorErr); err != nil {
		return device, fmt.Errorf("asking the NVIDIA driver about the GPU: %w", err)
	}
	if major < oldestCapability {
		return device, fmt.Errorf("the %s has compute capability %d.%d, and docmt needs %d.0 or later", name, major, minor, oldestCapability)
	}
	g.name = name
	return device, nil
}

// do makes calls to the driver, which keeps its context by thread.
func (g *gpu) do(calls func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.SetCurrentContext(g.context); err != nil {
		return err
	}
	return calls()
}

// doAlone is do for calls that must not overlap a capture.
func (g *gpu) doAlone(calls func() error) error {
	g.exclusive.Lock()
	defer g.exclusive.Unlock()
	return g.do(calls)
}
