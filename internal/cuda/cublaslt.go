//go:build gpu

package cuda

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/ebitengine/purego"
	"gorgonia.org/cu"

	"docmt/internal/dynamic"
)

// These are from cublasLt.h and the headers that it includes.
const (
	typeFloat32, typeBFloat16 = 0, 14
	computeFloat32            = 68

	descTransposeA, descTransposeB, descEpilogue, descBias = 3, 4, 7, 8
	epilogueNone, epilogueReLU, epilogueBias               = 1, 2, 4

	preferWorkspace, preferReduction, preferAlignmentA, preferAlignmentD = 1, 3, 5, 8
	reduceInComputeType                                                  = 2
)

const (
	// workspaceBytes is what NVIDIA recommends for Hopper.
	workspaceBytes = 32 << 20
	// productAlignment is the least, in bytes, of any address given to a product.
	productAlignment = 16
)

// heuristicResult is cublasLtMatmulHeuristicResult_t.
type heuristicResult struct {
	algorithm [8]uint64
	_         [4]uint64
}

// cublasLt is NVIDIA's library of matrix products.
type cublasLt struct {
	handle, preference handle

	create           func(*handle) int32
	statusString     func(status int32) string
	descCreate       func(desc *handle, computeType, scaleType int32) int32
	descSet          setter
	descDestroy      func(handle) int32
	layoutCreate     func(layout *handle, elementType int32, rows, columns uint64, stride int64) int32
	layoutDestroy    func(handle) int32
	preferenceCreate func(*handle) int32
	preferenceSet    setter
	heuristic        func(lt, desc, a, b, c, d, preference handle, wanted int32, results *heuristicResult, found *int32) int32
	matmul           func(lt, desc handle, alpha *float32, a cu.DevicePtr, aLayout handle, b cu.DevicePtr, bLayout handle,
		beta *float32, c cu.DevicePtr, cLayout handle, d cu.DevicePtr, dLayout handle,
		algorithm *[8]uint64, workspace cu.DevicePtr, workspaceBytes uint64, stream unsafe.Pointer) int32
}

// setter sets an attribute of a descriptor or a preference.
type setter = func(object handle, attribute int32, value unsafe.Pointer, bytes uintptr) int32

func set[T any](with setter, object handle, attribute int32, value T) int32 {
	return with(object, attribute, unsafe.Pointer(&value), unsafe.Sizeof(value))
}

// openCublasLt takes the newest version that the driver can run.
func openCublasLt() (uintptr, error) {
	toolkit := cmp.Or(os.Getenv("CUDA_HOME"), "/usr/local/cuda")
	for version := min(cu.Version()/1000, 13); version >= 12; version-- {
		for _, dir := range []string{"", filepath.Join(toolkit, "lib64"), filepath.Join(toolkit, "lib")} {
			if library, err := purego.Dlopen(filepath.Join(dir, fmt.Sprint("libcublasLt.so.", version)), purego.RTLD_NOW); err == nil {
				return library, nil
			}
		}
	}
	return 0, fmt.Errorf("there is no libcublasLt.so.12 or .13 that fits the driver, which is for CUDA %s; "+
		"install NVIDIA's cuBLAS, and name its folder in LD_LIBRARY_PATH", driverVersion())
}

func loadCublasLt() (*cublasLt, error) {
	library, err := openCublasLt()
	if err != nil {
		return nil, err
	}
	l := &cublasLt{}
	if err := dynamic.Bind(library, map[string]any{
		"cublasLtCreate": &l.create, "cublasLtGetStatusString": &l.statusString,
		"cublasLtMatmulDescCreate": &l.descCreate, "cublasLtMatmulDescSetAttribute": &l.descSet, "cublasLtMatmulDescDestroy": &l.descDestroy,
		"cublasLtMatrixLayoutCreate": &l.layoutCreate, "cublasLtMatrixLayoutDestroy": &l.layoutDestroy,
		"cublasLtMatmulPreferenceCreate": &l.preferenceCreate, "cublasLtMatmulPreferenceSetAttribute": &l.preferenceSet,
		"cublasLtMatmulAlgoGetHeuristic": &l.heuristic, "cublasLtMatmul": &l.matmul,
	}); err != nil {
		return nil, err
	}
	if err := l.check(l.create(&l.handle), l.preferenceCreate(&l.preference)); err != nil {
		return nil, err
	}
	statuses := []int32{
		set(l.preferenceSet, l.preference, preferWorkspace, uint64(workspaceBytes)),
		set(l.preferenceSet, l.preference, preferReduction, uint32(reduceInComputeType)),
	}
	for attribute := int32(preferAlignmentA); attribute <= preferAlignmentD; attribute++ {
		statuses = append(statuses, set(l.preferenceSet, l.preference, attribute, uint32(productAlignment)))
	}
	return l, l.check(statuses...)
}

// check returns the first failure.
func (l *cublasLt) check(statuses ...int32) error {
	if status := cmp.Or(statuses...); status != 0 {
		return fmt.Errorf("cuBLASLt: %s", l.statusString(status))
	}
	return nil
}

// layout is a matrix as cuBLASLt sees it, column after column.
type layout struct {
	half                  bool
	rows, columns, stride int
}

// problem is D = epilogue(A·B + C), without its addresses. C is laid out as D.
type problem struct {
	a, b, d                layout
	transposeA, transposeB bool
	bias, relu             bool
}

// plan is a problem with the algorithm for it.
type plan struct {
	problem
	desc, aLayout, bLayout, dLayout handle
	algorithm                       [8]uint64
}

// newPlan returns nil if cuBLASLt has no algorithm for p.
func (l *cublasLt) newPlan(p problem, workspace cu.DevicePtr) (*plan, error) {
	made := &plan{problem: p}
	err := l.check(l.descCreate(&made.desc, computeFloat32, typeFloat32),
		l.describe(&made.aLayout, p.a), l.describe(&made.bLayout, p.b), l.describe(&made.dLayout, p.d))
	if err == nil {
		epilogue := cmp.Or(oneIf(p.bias)*epilogueBias|oneIf(p.relu)*epilogueReLU, epilogueNone)
		err = l.check(
			set(l.descSet, made.desc, descTransposeA, oneIf(p.transposeA)),
			set(l.descSet, made.desc, descTransposeB, oneIf(p.transposeB)),
			set(l.descSet, made.desc, descEpilogue, epilogue),
			l.setBias(made, workspace+productAlignment), // only its alignment counts here
		)
	}
	if err != nil || !l.chooseAlgorithm(made) {
		l.destroy(made)
		return nil, err
	}
	return made, nil
}

func (l *cublasLt) describe(into *handle, m layout) int32 {
	elementType := int32(typeFloat32)
	if m.half {
		elementType = typeBFloat16
	}
	return l.layoutCreate(into, elementType, uint64(m.rows), uint64(m.columns), int64(m.stride))
}

func (l *cublasLt) chooseAlgorithm(p *plan) bool {
	var result heuristicResult
	var found int32
	status := l.heuristic(l.handle, p.desc, p.aLayout, p.bLayout, p.dLayout, p.dLayout, l.preference, 1, &result, &found)
	p.algorithm = result.algorithm
	return status == 0 && found > 0
}

func (l *cublasLt) setBias(p *plan, bias cu.DevicePtr) int32 {
	if !p.bias {
		return 0
	}
	return set(l.descSet, p.desc, descBias, bias)
}

// run starts a product. The address of C may be zero.
func (l *cublasLt) run(p *plan, a, b, c, d, bias, workspace cu.DevicePtr, stream cu.Stream) error {
	alpha, beta := float32(1), float32(oneIf(c != 0))
	return l.check(l.setBias(p, bias), l.matmul(l.handle, p.desc, &alpha, a, p.aLayout, b, p.bLayout,
		&beta, cmp.Or(c, d), p.dLayout, d, p.dLayout, &p.algorithm, workspace, workspaceBytes, unsafe.Pointer(stream.C())))
}

func (l *cublasLt) destroy(p *plan) {
	if p == nil {
		return
	}
	if p.desc != 0 {
		l.descDestroy(p.desc)
	}
	for _, layout := range []handle{p.aLayout, p.bLayout, p.dLayout} {
		if layout != 0 {
			l.layoutDestroy(layout)
		}
	}
}

func oneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}
