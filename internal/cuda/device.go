//go:build gpu

package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gorgonia.org/cu"

	"docmt/internal/graph"
)

// DisableVariable names the environment variable that lists, between commas, the fast paths to do
// without. It is for finding a fault.
const DisableVariable = "DOCMT_CUDA_DISABLE"

// The fast paths.
const (
	// fastBFloat16 off makes every value and product float32.
	fastBFloat16 = "bfloat16"
	// fastTiles is attention on tensor cores.
	fastTiles = "tiles"
	// fastEpilogues lets cuBLASLt add biases and residuals.
	fastEpilogues = "epilogues"
	fastGraphs    = "graphs"
	// fastQueue off waits for each command, so that an error names the one at fault.
	fastQueue = "queue"
)

var fastPaths = []string{fastBFloat16, fastTiles, fastEpilogues, fastGraphs, fastQueue}

// A batch grows by the size of a CPU's for each bytesPerScale of free memory. That is about twice
// what the caches and logits of a base Transformer take.
const (
	bytesPerScale = 512 << 20
	maxBatchScale = 16
)

// Device is a stream of work on the GPU. Its results may differ in the last bits from run to run,
// because sums are added up in any order, and with the size of the batch.
type Device struct {
	gpu        *gpu
	stream     cu.Stream
	half       bool
	disabled   []string
	batchScale int
	// logitBytes bounds the logits that exist at once in a loss.
	logitBytes int

	queue      []command
	kernels    map[string]*kernel
	plans      map[problem]*plan
	recordings map[uint64]*recording
	scratches  [scratchCount]*buffer

	// refused is why the present op cannot run, such as a lack of memory. Later ones may.
	refused error
	// failed is why nothing more can run.
	failed error
}

var _ graph.Accelerator = (*Device)(nil)

// Open returns count devices on one GPU, which compute in graph.BFloat16 or graph.Float32.
// They share what any of them loads.
func Open(count int, precision graph.Type) ([]graph.Device, error) {
	disabled, err := disabledPaths()
	if err != nil {
		return nil, err
	}
	g, err := theGPU()
	if err != nil {
		return nil, err
	}
	scale := min(max(g.freeBytes()/count/bytesPerScale, 1), maxBatchScale)
	var devices []graph.Device
	for range count {
		d := &Device{
			gpu: g, half: precision == graph.BFloat16 && !slices.Contains(disabled, fastBFloat16), disabled: disabled,
			batchScale: scale, logitBytes: scale * bytesPerScale / 8,
			kernels: map[string]*kernel{}, plans: map[problem]*plan{}, recordings: map[uint64]*recording{},
		}
		if err := g.do(func() (err error) {
			d.stream, err = cu.MakeStream(cu.NonBlocking)
			return err
		}); err != nil {
			for _, opened := range devices {
				opened.Close()
			}
			return nil, fmt.Errorf("opening a stream on the %s: %w", g.name, err)
		}
		devices = append(devices, d)
	}
	return devices, nil
}

func disabledPaths() ([]string, error) {
	paths := strings.FieldsFunc(os.Getenv(DisableVariable), func(r rune) bool { return r == ',' || r == ' ' })
	for _, path := range paths {
		if !slices.Contains(fastPaths, path) {
			return nil, fmt.Errorf("%s: %q is not one of %s", DisableVariable, path, strings.Join(fastPaths, ", "))
		}
	}
	return paths, nil
}

func (d *Device) uses(fastPath string) bool { return !slices.Contains(d.disabled, fastPath) }

// Storage is the type of states and of the values between ops.
func (d *Device) Storage() graph.Type {
	if d.half {
		return graph.BFloat16
	}
	return graph.Float32
}

// BatchScale follows the memory that was free when the device was opened.
func (d *Device) BatchScale() int { return d.batchScale }

var errClosed = errors.New("the device is closed")

// Close finishes the queued ops, and releases all but the buffers that callers hold.
func (d *Device) Close() {
	if errors.Is(d.failed, errClosed) {
		return
	}
	d.wait()
	for _, scratch := range d.scratches {
		if scratch != nil {
			scratch.Free()
		}
	}
	_ = d.gpu.doAlone(func() error { // nothing is left to lose
		d.forgetPlans()
		return d.stream.Destroy()
	})
	d.failed = errClosed
}

// Run queues op.
func (d *Device) Run(op graph.Op, in, out []graph.Tensor) error {
	d.dispatch(op, in, out)
	err := cmp.Or(d.failed, d.refused)
	d.refused = nil
	return err
}

func (d *Device) dispatch(op graph.Op, in, out []graph.Tensor) {
	switch op := op.(type) {
	case graph.Linear:
		d.linear(op, in, out)
	case graph.ActivationGrad:
		d.overGroups("activationGrad", view(in[0]), out[0], in[0], in[1], d.activation(op.Activation))
	case graph.LinearInputGrad:
		d.multiply(product{left: view(in[0]), right: view(in[1]), out: view(out[0])})
	case graph.LinearWeightGrad:
		d.weightGrad(view(in[0]), view(in[1]), view(out[0]))
	case graph.ColumnSum:
		d.columnSum(view(in[0]), view(out[0]))
	case graph.Add:
		d.overGroups("addScaled", view(in[0]), out[0], in[0], in[1], op.A, op.B)
	case graph.Multiply:
		d.overGroups("multiplyElements", view(in[0]), out[0], in[0], in[1])
	case graph.Dropout:
		d.overGroups("dropout", view(in[0]), out[0], in[0], in[2], in[1], int(op.Site), op.Rate)
	case graph.Narrow:
		d.copyMatrix(view(out[0]), view(in[0]))
	case graph.Norm:
		d.norm(op, in, out)
	case graph.NormGrad:
		d.normGrad(op, in, out)
	case graph.Embed:
		d.overGroups("embed", view(out[0]), out[0], in[0], view(in[0]).stride, in[1], in[2], op.Scale)
	case graph.EmbedGrad:
		d.overGroups("embedGrad", view(in[2]), out[0], in[0].Rows-out[0].Rows, in[1], in[2], op.Scale)
	case graph.Store:
		d.overGroups("storeRows", view(in[0]), out[0], in[0], in[1])
	case graph.Attention:
		d.attention(op, in, out)
	case graph.AttentionGrad:
		d.attentionGrad(op, in, out)
	case graph.AttentionWeights:
		d.attentionWeights(op, in, out)
	case graph.AlignmentLoss:
		d.alignmentLoss(op, in, out)
	case graph.LogProb:
		d.logProb(op, in, out)
	case graph.CrossEntropy:
		d.crossEntropy(op, in, out)
	case graph.Pick:
		d.pick(op, in, out)
	case graph.SquareSum:
		d.squareSum(in, out)
	case graph.AdamW:
		d.overGroups("adamW", view(out[0]), out[0], out[1], out[2], out[3], in[0], op.Beta1, op.Beta2, op.Epsilon, op.Decay, op.RateScale)
	default:
		d.refuse(fmt.Errorf("the GPU has no kernel for %T", op))
	}
}

// refuse gives up the present op, unless err is nil.
func (d *Device) refuse(err error) { d.refused = cmp.Or(d.refused, err) }

func divideUp(a, b int) int { return (a + b - 1) / b }
