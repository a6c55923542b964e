//go:build linux && !nompi

package ranks

import (
	"errors"

	"github.com/ebitengine/purego"
)

// handle is a pointer in Open MPI and an int in MPICH. Either travels in one register.
type handle uintptr

// constants are the parts of mpi.h in which the libraries differ.
type constants struct {
	world, sum, byte, float, double handle
	inPlace, ignoreStatus           uintptr
}

var mpichConstants = constants{
	world: 0x44000000, sum: 0x58000003, byte: 0x4c00010d, float: 0x4c00040a, double: 0x4c00080b,
	inPlace: ^uintptr(0), ignoreStatus: 1,
}

// threadFunneled is MPI_THREAD_FUNNELED in both: one thread of several makes all the calls.
const threadFunneled = 1

// constantsOf knows Open MPI by its handles, which are the addresses of its variables.
func constantsOf(library uintptr) (constants, error) {
	var failures []error
	address := func(name string) handle {
		found, err := purego.Dlsym(library, name)
		failures = append(failures, err)
		return handle(found)
	}
	world := address("ompi_mpi_comm_world")
	if world == 0 {
		return mpichConstants, nil
	}
	c := constants{
		world: world, sum: address("ompi_mpi_op_sum"), inPlace: 1,
		byte: address("ompi_mpi_byte"), float: address("ompi_mpi_float"), double: address("ompi_mpi_double"),
	}
	return c, errors.Join(failures...)
}
