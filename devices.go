package docmt

import (
	"errors"
	"fmt"
	"os"

	"docmt/internal/cpu"
	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

// InstructionSetVariable names the environment variable that holds the CPU to one set of
// kernels: vnni, avx512, avx2 or portable.
const InstructionSetVariable = "DOCMT_CPU_ISA"

// threadsPerDevice is how many threads share one batch. Beyond it an op is too small to divide,
// and further threads take batches of their own.
const threadsPerDevice = 4

// openDevices shares threads out among devices, for inference.
func openDevices(kind string, threads int) ([]graph.Device, error) {
	devices := make([]graph.Device, (threads+threadsPerDevice-1)/threadsPerDevice)
	for i := range devices {
		var err error
		if devices[i], err = openDevice(kind, (threads+i)/len(devices)); err != nil {
			return nil, err // the first one fails, or none does
		}
	}
	return devices, nil
}

func openDevice(kind string, threads int) (graph.Device, error) {
	if kind == "cuda" {
		return nil, errors.New("this build of docmt has no CUDA back end; use --device cpu")
	}
	kernels, err := kernel.Named(os.Getenv(InstructionSetVariable))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", InstructionSetVariable, err)
	}
	return cpu.New(kernels, threads), nil
}
