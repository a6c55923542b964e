package graphtest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/internal/graph"
)

// fixture is the set-up of one check: a graph on a device, and random values to put in it.
type fixture struct {
	*testing.T
	tolerance
	device graph.Device
	graph  *graph.Graph
	random *rand.Rand
	// trainable pairs each parameter with the matrix that the reference reads.
	trainable map[*graph.Param]matrix
}

// normal returns numbers that the device stores exactly.
func (f *fixture) normal(rows, width int, deviation float64) matrix {
	return generate(rows, width, func(int, int) float64 {
		bits := math.Float32bits(float32(f.random.NormFloat64() * deviation))
		if graph.Storage(f.device) == graph.BFloat16 {
			bits &^= 0xffff
		}
		return float64(math.Float32frombits(bits))
	})
}

func (f *fixture) buffer(data []byte) graph.Buffer {
	buffer, err := f.device.Alloc(len(data))
	require.NoError(f, err)
	f.Cleanup(buffer.Free)
	buffer.Write(data)
	return buffer
}

// frozen returns m as a parameter of the given type, or nil for nil.
func (f *fixture) frozen(m matrix, as graph.Type) *graph.Param {
	if m == nil {
		return nil
	}
	data := graph.Bytes(m.float32s())
	if as != graph.Float32 {
		data = f.device.Pack(as, m.float32s(), len(m), len(m[0]))
	}
	return &graph.Param{Tensor: graph.Tensor{Type: as, Rows: len(m), Width: len(m[0]), Data: f.buffer(data)}}
}

func (f *fixture) constant(m matrix) *graph.Node { return f.graph.Param(f.frozen(m, graph.Float32)) }

// weight returns m as a trainable parameter, or nil for nil.
func (f *fixture) weight(m matrix) *graph.Node { return f.partlyFrozen(m, 0) }

func (f *fixture) partlyFrozen(m matrix, frozenRows int) *graph.Node {
	p := f.frozen(m, graph.Float32)
	if p != nil {
		p.FrozenRows, p.Gradient = frozenRows, f.buffer(make([]byte, len(graph.Bytes(m[frozenRows:].float32s()))))
		f.trainable[p] = m
	}
	return f.graph.Param(p)
}

// value returns m as the output of an op, through which gradients reach a parameter.
func (f *fixture) value(m matrix) *graph.Node {
	if m == nil {
		return nil
	}
	return graph.Select(f.weight(m), f.ints(1, rowNumbers(len(m))...))
}

func rowNumbers(count int) []int32 {
	numbers := make([]int32, count)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

func (f *fixture) ints(width int, values ...int32) *graph.Node {
	in := f.graph.Ints(width)
	in.Append(values...)
	return in.Node
}

func (f *fixture) floats(width int, values ...float32) *graph.Node {
	in := f.graph.Floats(width)
	in.Append(values...)
	return in.Node
}

func (f *fixture) layout(segments []segment) *graph.Layout {
	layout := f.graph.Layout()
	for _, s := range segments {
		layout.Add(s.queries, s.keys)
	}
	return layout
}

func (f *fixture) run(results ...*graph.Node) *graph.Program {
	program := graph.Compile(f.device, results...)
	f.Cleanup(program.Free)
	require.NoError(f, program.Run())
	return program
}

func (f *fixture) evaluate(result *graph.Node) []float32 {
	return graph.Read[float32](f.run(result), result, nil)
}

// tolerance is how far a result may be out, as a share of the largest value expected, and how far
// a gradient may be, as a share of its norm.
type tolerance struct{ ofValue, ofGradient float64 }

// tolerances are by the type in which a device keeps its values.
var tolerances = map[graph.Type]tolerance{graph.Float32: {2e-5, 2e-4}, graph.BFloat16: {0.012, 0.04}}

// packedTypes returns the device's types for weights, each with its tolerance for values.
func (f *fixture) packedTypes(ofInt8 float64) map[graph.Type]float64 {
	types := map[graph.Type]float64{graph.PackedFloat32: f.ofValue, graph.PackedInt8: ofInt8}
	if _, ok := f.device.(graph.Accelerator); ok {
		types[graph.PackedBFloat16] = tolerances[graph.BFloat16].ofValue
	}
	return types
}

func (f *fixture) near(want matrix, got []float32, share float64) {
	f.Helper()
	flat := slices.Concat(want...)
	require.Len(f, got, len(flat))
	allowed := share * max(slices.Max(flat), -slices.Min(flat))
	for i, v := range flat {
		if !(math.Abs(v-float64(got[i])) <= allowed) {
			f.Fatalf("row %d, column %d is %g; want %g within %g", i/len(want[0]), i%len(want[0]), got[i], v, allowed)
		}
	}
}

// check compares a result with its reference, and then the gradients of a loss on top of it.
func (f *fixture) check(result *graph.Node, reference func() matrix) {
	f.Helper()
	want := reference()
	f.near(want, f.evaluate(result), f.ofValue)

	const vocabulary = 5
	op, projection := graph.CrossEntropy{Masked: graph.NoToken}, f.normal(vocabulary, result.Width(), 1/math.Sqrt(float64(result.Width())))
	targets, weights := f.labels(len(want), vocabulary)
	f.checkLoss(op.Apply(result, f.constant(projection), nil, f.ints(1, targets...), f.floats(1, weights...)), func() float64 {
		return crossEntropy(op, linear(graph.Linear{}, reference(), projection, nil, nil), targets, weights)
	})
}

func (f *fixture) labels(rows, vocabulary int) (targets []int32, weights []float32) {
	for range rows {
		targets, weights = append(targets, f.random.Int32N(int32(vocabulary))), append(weights, f.random.Float32())
	}
	return targets, weights
}

func (f *fixture) checkLoss(loss *graph.Node, reference func() float64) {
	f.Helper()
	f.checkLosses(reference, loss)
}

// checkLosses compares each parameter's gradient, along a random direction, with the slope of the
// reference for their sum. The backward pass runs twice, since gradients must add up.
func (f *fixture) checkLosses(reference func() float64, losses ...*graph.Node) {
	f.Helper()
	updates, err := graph.Backward(losses...)
	require.NoError(f, err)
	program := f.run(append(updates, losses...)...)
	require.NoError(f, program.Run())
	var total float32
	for _, loss := range losses {
		total += graph.Read[float32](program, loss, nil)[0]
	}
	f.near(matrix{{reference()}}, []float32{total}, f.ofValue)

	for p, whole := range f.trainable {
		m, random := whole[p.FrozenRows:], rand.New(rand.NewPCG(uint64(p.Rows), uint64(p.Width)))
		gradient := make([]float32, len(m)*p.Width)
		p.Gradient.Read(graph.Bytes(gradient))
		direction := m.mapped(func(int, int) float64 { return random.NormFloat64() })
		var along, squares float64
		for i, d := range slices.Concat(direction...) {
			along, squares = along+d*float64(gradient[i])/2, squares+float64(gradient[i]*gradient[i])/4
		}
		require.Positive(f, squares)
		require.InDelta(f, slope(m, direction, reference), along, f.ofGradient*math.Sqrt(squares), "gradient of a %dx%d weight", p.Rows, p.Width)
	}
}

func slope(m, direction matrix, loss func() float64) float64 {
	const step = 1e-7
	moveBy := func(distance float64) {
		for i := range m {
			for j := range m[i] {
				m[i][j] += distance * direction[i][j]
			}
		}
	}
	moveBy(step)
	above := loss()
	moveBy(-2 * step)
	below := loss()
	moveBy(step)
	return (above - below) / (2 * step)
}
