package graph_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"docmt/internal/cpu"
	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

// twin is one matrix in both our graph and a float64 graph of gorgonia's stock operators.
type twin struct {
	ours  *graph.Param
	stock *gorgonia.Node
}

func newTwin(t *testing.T, device graph.Device, stock *gorgonia.ExprGraph, name string, rows, width int, learns bool) twin {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(len(name)), 0))
	narrow, wide := make([]float32, rows*width), make([]float64, rows*width)
	for i := range narrow {
		narrow[i] = float32(random.NormFloat64() / 2)
		wide[i] = float64(narrow[i])
	}
	data, err := device.Load(graph.Bytes(narrow))
	require.NoError(t, err)
	p := &graph.Param{Name: name, Tensor: graph.Tensor{Rows: rows, Width: width, Data: data}}
	if learns {
		p.Gradient, err = device.Alloc(len(graph.Bytes(narrow)))
		require.NoError(t, err)
	}
	value := tensor.New(tensor.WithShape(rows, width), tensor.WithBacking(wide))
	return twin{p, gorgonia.NewMatrix(stock, tensor.Float64, gorgonia.WithName(name), gorgonia.WithValue(value))}
}

// The layer is x + down(relu(up(x))) with up frozen, between the two uses of a tied embedding.
func TestGradientThroughALayerWithAFrozenWeight(t *testing.T) {
	const vocabulary, width, inner = 7, 6, 10
	device, stock := cpu.New(kernel.Available()[0], 2), gorgonia.NewGraph()
	defer device.Close()
	table := newTwin(t, device, stock, "table", vocabulary, width, true)
	up := newTwin(t, device, stock, "up", inner, width, false)
	down := newTwin(t, device, stock, "down", width, inner, true)

	g := graph.New()
	tokens, weights := g.Ints(1), g.Floats(1)
	tokens.Append(0, 1, 2, 3, 4, 5, 6)
	weights.Append(slices.Repeat([]float32{1}, vocabulary)...)
	x := graph.Select(g.Param(table.ours), tokens.Node)
	y := graph.Linear{}.Apply(graph.Linear{Activation: graph.ReLU}.Apply(x, g.Param(up.ours), nil, nil), g.Param(down.ours), nil, x)
	loss := graph.CrossEntropy{Masked: graph.NoToken}.Apply(y, g.Param(table.ours), nil, tokens.Node, weights.Node)
	updates, err := graph.Backward(loss)
	require.NoError(t, err)
	require.Len(t, updates, 3, "two terms for the table, one for down and none for up")
	require.NoError(t, graph.Compile(device, updates...).Run())

	must := gorgonia.Must
	times := func(x, weight *gorgonia.Node) *gorgonia.Node {
		return must(gorgonia.Mul(x, must(gorgonia.Transpose(weight))))
	}
	stockY := must(gorgonia.Add(table.stock, times(must(gorgonia.Rectify(times(table.stock, up.stock))), down.stock)))
	normalizers := must(gorgonia.Log(must(gorgonia.Sum(must(gorgonia.Exp(times(stockY, table.stock))), 1))))
	stockLoss := must(gorgonia.Sub(must(gorgonia.Sum(normalizers)), must(gorgonia.Sum(must(gorgonia.HadamardProd(stockY, table.stock))))))
	grads, err := gorgonia.Grad(stockLoss, table.stock, down.stock)
	require.NoError(t, err)
	want := make([]gorgonia.Value, len(grads))
	for i, grad := range grads {
		gorgonia.Read(grad, &want[i])
	}
	require.NoError(t, gorgonia.NewTapeMachine(stock).RunAll())

	for i, p := range []*graph.Param{table.ours, down.ours} {
		got := make([]float32, p.Rows*p.Width)
		p.Gradient.Read(graph.Bytes(got))
		require.InDeltaSlice(t, tensor.Materialize(want[i].(tensor.Tensor)).Data(), got, 1e-4, p.Name)
	}
}

func TestBackwardNeedsATrainableParameter(t *testing.T) {
	g := graph.New()
	table := g.Param(&graph.Param{Tensor: graph.Tensor{Rows: 3, Width: 2}})
	_, err := graph.Backward(graph.CrossEntropy{}.Apply(g.Floats(2).Node, table, nil, g.Ints(1).Node, g.Floats(1).Node))
	require.ErrorContains(t, err, "no trainable parameter")
}

// countingDevice records the size of each allocation.
type countingDevice struct {
	graph.Device
	sizes []int
}

func (d *countingDevice) Alloc(bytes int) (graph.Buffer, error) {
	d.sizes = append(d.sizes, bytes)
	return d.Device.Alloc(bytes)
}

func TestArenaReusesMemoryAndGrowsOnlyForMoreRows(t *testing.T) {
	const width, links = 1024, 20
	device := &countingDevice{Device: cpu.New(kernel.Portable(), 1)}
	g := graph.New()
	x := g.Floats(width)
	y := x.Node
	for range links {
		y = graph.Scale(y, 2)
	}
	program := graph.Compile(device, y)
	defer program.Free()
	for _, rows := range []int{8, 3, 8, 50} {
		x.Values = slices.Repeat([]float32{1}, rows*width)
		require.NoError(t, program.Run())
		require.Equal(t, slices.Repeat([]float32{1 << links}, rows*width), graph.Read[float32](program, y, nil))
	}
	require.Len(t, device.sizes, 2)
	require.Less(t, device.sizes[1], 3*len(graph.Bytes(x.Values)), "a chain needs room for two values")
}
