package graphtest

import (
	"fmt"
	"math"

	"docmt/internal/graph"
)

// links are (query row, place) within attentionSegments. Some rows have none, one link comes
// twice, and some are hidden from a causal query.
var links = []int32{0, 0, 0, 2, 2, 1, 3, 4, 3, 0, 3, 4, 4, 10, 4, 5, 7, 3, 9, 10}

func addAlignmentChecks(checks map[string]func(*fixture)) {
	for _, headSize := range []int{5, 64} {
		for _, causal := range []bool{false, true} {
			checks[fmt.Sprintf("attention weights size %d causal %t", headSize, causal)] = func(f *fixture) { checkWeights(f, headSize, causal) }
		}
		checks[fmt.Sprint("alignment loss size ", headSize)] = func(f *fixture) { checkAlignmentLoss(f, headSize) }
	}
}

func checkWeights(f *fixture, headSize int, causal bool) {
	op := graph.Attention{Heads: 3, Scale: 0.2, Causal: causal}
	queries, keyValues := f.normal(10, 3*headSize, 1), f.normal(11, 6*headSize, 1)
	var bias matrix
	if causal {
		bias = f.normal(7, op.Heads, 1)
	}
	attended := op.Apply(f.constant(queries), f.constant(keyValues), f.layout(attentionSegments), f.constant(bias))
	weights := attentionWeights(op, queries, keyValues, attentionSegments, bias)
	f.near(generate(len(links)/2, op.Heads, func(i, head int) float64 { return weights[links[2*i]][head][links[2*i+1]] }),
		f.evaluate(graph.WeightsOf(attended, f.ints(2, links...))), f.ofValue)
}

// checkAlignmentLoss takes the gradient of the guide together with that of a loss on the attention's result.
func checkAlignmentLoss(f *fixture, headSize int) {
	const head = 1
	op, entropy := graph.Attention{Heads: 3, Scale: 0.2}, graph.CrossEntropy{Masked: graph.NoToken}
	queries, keyValues, projection := f.normal(10, 3*headSize, 1), f.normal(11, 6*headSize, 1), f.normal(5, 3*headSize, 0.1)
	targets, targetWeights := f.labels(len(queries), len(projection))
	_, linkWeights := f.labels(len(links)/2, 1)

	attended := op.Apply(f.value(queries), f.value(keyValues), f.layout(attentionSegments), nil)
	f.checkLosses(func() float64 {
		logits := linear(graph.Linear{}, attention(op, queries, keyValues, attentionSegments, nil), projection, nil, nil)
		loss, weights := crossEntropy(entropy, logits, targets, targetWeights), attentionWeights(op, queries, keyValues, attentionSegments, nil)
		for i, weight := range linkWeights {
			loss -= float64(weight) * math.Log(weights[links[2*i]][head][links[2*i+1]])
		}
		return loss
	},
		entropy.Apply(attended, f.constant(projection), nil, f.ints(1, targets...), f.floats(1, targetWeights...)),
		graph.GuideHead(attended, head, f.ints(2, links...), f.floats(1, linkWeights...)))
}
