package graphtest

import (
	"math"
	"slices"

	"docmt/internal/graph"
)

// matrix and the functions below are a plain, slow float64 statement of each forward op.
// Gradients are checked against their finite differences.
type matrix [][]float64

func generate(rows, width int, at func(i, j int) float64) matrix {
	m := make(matrix, rows)
	for i := range m {
		m[i] = make([]float64, width)
		for j := range m[i] {
			m[i][j] = at(i, j)
		}
	}
	return m
}

func (m matrix) mapped(at func(i, j int) float64) matrix { return generate(len(m), len(m[0]), at) }

// at treats an absent matrix as zeros, and repeats one that has a single row.
func (m matrix) at(i, j int) float64 {
	if m == nil {
		return 0
	}
	return m[min(i, len(m)-1)][j]
}

func (m matrix) float32s() []float32 {
	var values []float32
	for _, v := range slices.Concat(m...) {
		values = append(values, float32(v))
	}
	return values
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

var activations = map[graph.Activation]func(float64) float64{
	graph.Identity: func(x float64) float64 { return x },
	graph.ReLU:     func(x float64) float64 { return max(x, 0) },
	graph.GELU:     func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 },
	graph.GELUTanh: func(x float64) float64 { return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2 },
	graph.Swish:    func(x float64) float64 { return x / (1 + math.Exp(-x)) },
	graph.Sigmoid:  func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
}

func linear(op graph.Linear, x, weight, bias, residual matrix) matrix {
	return generate(len(x), len(weight), func(i, j int) float64 {
		return activations[op.Activation](dot(x[i], weight[j]) + bias.at(0, j) + residual.at(i, j))
	})
}

func norm(op graph.Norm, x, gain, bias matrix) matrix {
	return x.mapped(func(i, j int) float64 {
		var mean, variance float64
		for _, v := range x[i] {
			if !op.RMS {
				mean += v / float64(len(x[i]))
			}
		}
		for _, v := range x[i] {
			variance += (v - mean) * (v - mean) / float64(len(x[i]))
		}
		return (x[i][j]-mean)/math.Sqrt(variance+float64(op.Epsilon))*gain[0][j] + bias.at(0, j)
	})
}

func logSoftmax(logits []float64, masked int32) []float64 {
	result := slices.Clone(logits)
	if masked != graph.NoToken {
		result[masked] = math.Inf(-1)
	}
	var sum float64
	largest := slices.Max(result)
	for _, v := range result {
		sum += math.Exp(v - largest)
	}
	for i := range result {
		result[i] -= largest + math.Log(sum)
	}
	return result
}

type segment struct {
	queries int
	keys    []int32
}

// attentionWeights returns, for each query row, a probability for each head and place in its key list.
func attentionWeights(op graph.Attention, queries, keyValues matrix, segments []segment, distanceBias matrix) []matrix {
	size := len(queries[0]) / op.Heads
	var rows []matrix
	for _, s := range segments {
		for position := len(s.keys) - s.queries; position < len(s.keys); position++ {
			weights := generate(op.Heads, len(s.keys), func(head, j int) float64 {
				if op.Causal && j > position {
					return math.Inf(-1)
				}
				return float64(op.Scale)*dot(queries[len(rows)][head*size:][:size], keyValues[s.keys[j]][head*size:]) +
					distanceBias.at(max(j-position+len(distanceBias)/2, 0), head)
			})
			for head, scores := range weights {
				for j, logWeight := range logSoftmax(scores, graph.NoToken) {
					weights[head][j] = math.Exp(logWeight)
				}
			}
			rows = append(rows, weights)
		}
	}
	return rows
}

func attention(op graph.Attention, queries, keyValues matrix, segments []segment, distanceBias matrix) matrix {
	var keysOf [][]int32
	for _, s := range segments {
		keysOf = append(keysOf, slices.Repeat([][]int32{s.keys}, s.queries)...)
	}
	width, weights := len(queries[0]), attentionWeights(op, queries, keyValues, segments, distanceBias)
	return queries.mapped(func(row, k int) (sum float64) {
		for j, key := range keysOf[row] {
			sum += weights[row][k/(width/op.Heads)][j] * keyValues[key][width+k]
		}
		return sum
	})
}

func crossEntropy(op graph.CrossEntropy, logits matrix, targets []int32, weights []float32) (loss float64) {
	for i, row := range logits {
		logProbs := logSoftmax(row, op.Masked)
		loss -= float64(weights[i]) * float64(1-op.Smoothing) * logProbs[targets[i]]
		allowed := slices.DeleteFunc(logProbs, func(v float64) bool { return math.IsInf(v, -1) })
		for _, v := range allowed {
			loss -= float64(weights[i]) * float64(op.Smoothing) * v / float64(len(allowed))
		}
	}
	return loss
}
