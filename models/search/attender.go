package search

import (
	"slices"

	"docmt/internal/graph"
	"docmt/models"
)

// Attention holds the probabilities of one kind of attention over one example, for the heads of
// all layers, from the first layer up. The target's rows are the start token, the prefix, and the
// target without its end token.
type Attention struct {
	Queries, Keys, Heads int

	// weights are by query, key and head. stride is the number of keys from one query to the next.
	weights []float32
	stride  int
}

// At returns each head's probability that a query attends to a key.
func (a Attention) At(query, key int) []float32 {
	return a.weights[(query*a.stride+key)*a.Heads:][:a.Heads]
}

// OfSentence cuts the attention of a target to its source down to the current sentence, which has
// that many tokens on each side. It keeps the query that predicts the first token.
func (a Attention) OfSentence(source, target int) Attention {
	firstQuery, firstKey := a.Queries-target-1, a.Keys-source-1
	a.Queries, a.Keys, a.weights = target+1, source, a.weights[(firstQuery*a.stride+firstKey)*a.Heads:]
	return a
}

// Attender runs a model over given translations to see what it attends to. It is not safe for
// concurrent use.
type Attender struct {
	start   int32
	program *graph.Program

	batch  *models.Batch
	layout *graph.Layout
	links  *graph.Input[int32]
	layers []*graph.Node
}

// NewAttender returns an attender for a kind of attention that the model has.
func NewAttender(model *models.Transformer, device graph.Device, sight models.Sight) *Attender {
	g := graph.New()
	a := &Attender{start: model.Config.Start, batch: model.NewBatch(g), links: g.Links()}
	a.batch.Decode(models.Pass{Watch: func(seen models.Sight, attended *graph.Node) {
		if seen == sight {
			a.layers = append(a.layers, graph.WeightsOf(attended, a.links.Node))
		}
	}})
	a.layout, a.program = a.batch.Layout(sight), graph.Compile(device, a.layers...)
	return a
}

// Free releases device memory.
func (a *Attender) Free() { a.program.Free() }

// Attend returns the attention over each example, from one batch.
func (a *Attender) Attend(examples []models.Example) ([]Attention, error) {
	a.batch.Reset()
	for _, e := range examples {
		a.batch.Target.Add(slices.Concat([]int32{a.start}, e.Prefix, e.Target[:len(e.Target)-1]), nil)
		a.batch.AddSource(e.Source)
	}
	a.links.Reset()
	var results []Attention
	for segment := range a.layout.All() {
		results = append(results, Attention{Queries: int(segment.Queries), Keys: int(segment.Keys), stride: int(segment.Keys)})
		for cell := range segment.Queries * segment.Keys {
			a.links.Append(segment.FirstQuery+cell/segment.Keys, cell%segment.Keys)
		}
	}
	if err := a.program.Run(); err != nil {
		return nil, err
	}
	weights, heads := a.read()
	for i := range results {
		size := results[i].Queries * results[i].Keys * heads
		results[i].Heads, results[i].weights, weights = heads, weights[:size], weights[size:]
	}
	return results, nil
}

// read returns the layers' results side by side.
func (a *Attender) read() (weights []float32, heads int) {
	width := a.layers[0].Width()
	heads = width * len(a.layers)
	var layer []float32
	for i, node := range a.layers {
		if layer = graph.Read(a.program, node, layer); i == 0 {
			weights = make([]float32, len(layer)*len(a.layers))
		}
		for cell := range len(layer) / width {
			copy(weights[cell*heads+i*width:], layer[cell*width:][:width])
		}
	}
	return weights, heads
}
