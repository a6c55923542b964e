package docmt

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/rs/zerolog"

	"docmt/internal/cpu"
	"docmt/internal/cpu/kernel"
	"docmt/internal/cuda"
	"docmt/internal/graph"
	"docmt/internal/ranks"
	"docmt/models"
)

// InstructionSetVariable names the environment variable that holds the CPU to one set of
// kernels: vnni, avx512 or avx2 on amd64, dotprod or neon on arm64, or portable.
const InstructionSetVariable = "DOCMT_CPU_ISA"

// threadsPerDevice is how many threads share one batch. Beyond it an op is too small to divide,
// and further threads take batches of their own.
const threadsPerDevice = 4

// The values of Options.Device.
const (
	deviceCPU  = "cpu"
	deviceCUDA = "cuda"
)

const bfloat16 = string(models.BFloat16)

// openDevices returns a device for each batch that inference runs at once. It replaces "auto" in
// Device and Precision with what it chose.
func (o *Options) openDevices(ctx context.Context) ([]graph.Device, error) {
	if err := o.chooseDevice(ctx); err != nil {
		return nil, err
	}
	if o.Device == deviceCUDA {
		return o.openGPU(min(o.Threads, cuda.Lanes))
	}
	return openCPUs((o.Threads+threadsPerDevice-1)/threadsPerDevice, o.Threads)
}

// openDevice is as openDevices, but returns one device with all the threads, for training.
func (o *Options) openDevice(ctx context.Context) (graph.Device, error) {
	if err := o.chooseDevice(ctx); err != nil {
		return nil, err
	}
	open := func(count int) ([]graph.Device, error) { return openCPUs(count, o.Threads) }
	if o.Device == deviceCUDA {
		open = o.openGPU
	}
	devices, err := open(1)
	if err != nil {
		return nil, err
	}
	return devices[0], nil
}

// chooseDevice settles Device and Precision. A precision that only one device has chooses it.
func (o *Options) chooseDevice(ctx context.Context) error {
	only := map[string]string{string(models.Int8): deviceCPU, bfloat16: deviceCUDA}[o.Precision]
	if only != "" && o.Device != auto && o.Device != only {
		return fmt.Errorf("%w: the precision %s is for the device %s, not %s", ErrOption, o.Precision, only, o.Device)
	}
	if only != "" {
		o.Device = only
	}
	if o.Device != deviceCPU {
		cuda.Prefer(ranks.Of(ctx).LocalRank())
		name, err := cuda.Find()
		switch {
		case err == nil:
			zerolog.Ctx(ctx).Info().Msgf("running on %s", name)
			o.Device = deviceCUDA
		case o.Device == deviceCUDA:
			return fmt.Errorf("cannot use a GPU: %w", err)
		case errors.Is(err, cuda.ErrNotBuilt):
			o.Device = deviceCPU
		default:
			zerolog.Ctx(ctx).Info().Msgf("running on the CPU: %v", err)
			o.Device = deviceCPU
		}
	}
	if o.Precision == auto {
		o.Precision = map[string]string{deviceCPU: string(models.Int8), deviceCUDA: bfloat16}[o.Device]
	}
	return nil
}

func (o *Options) openGPU(lanes int) ([]graph.Device, error) {
	if o.Precision == string(models.Float32) {
		return cuda.Open(lanes, graph.Float32)
	}
	return cuda.Open(lanes, graph.BFloat16)
}

// openCPUs shares threads out among count devices.
func openCPUs(count, threads int) ([]graph.Device, error) {
	kernels, err := kernel.Named(os.Getenv(InstructionSetVariable))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", InstructionSetVariable, err)
	}
	devices := make([]graph.Device, count)
	for i := range devices {
		devices[i] = cpu.New(kernels, (threads+i)/count)
	}
	return devices, nil
}
