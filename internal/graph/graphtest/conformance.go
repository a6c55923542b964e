// Package graphtest is the conformance suite that every device must pass.
package graphtest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/internal/graph"
)

// Run checks every op, forward and backward, on device.
func Run(t *testing.T, device graph.Device) {
	t.Helper()
	checks := map[string]func(*fixture){
		"add and multiply": checkArithmetic, "dropout": checkDropout, "embed": checkEmbed, "store": checkStore,
		"log-probability": checkLogProb, "pick": checkPick, "sample": checkSample, "int8 extremes": checkInt8Extremes,
		"frozen rows": checkFrozenRows, "narrow": checkNarrow,
	}
	addLinearChecks(checks)
	addNormChecks(checks)
	addAttentionChecks(checks)
	addAlignmentChecks(checks)
	addLossChecks(checks)
	for name, check := range checks {
		t.Run(name, func(t *testing.T) {
			check(&fixture{
				T: t, device: device, tolerance: tolerances[graph.Storage(device)],
				graph: graph.New(), random: rand.New(rand.NewPCG(1, 2)), trainable: map[*graph.Param]matrix{},
			})
		})
	}
}

// productSizes (rows, depth, columns) leave ragged edges on every kind of tile and block.
var productSizes = [][3]int{{1, 1, 1}, {2, 64, 64}, {3, 7, 17}, {4, 130, 70}, {5, 600, 33}, {13, 24, 1100}, {530, 20, 9}}

func addLinearChecks(checks map[string]func(*fixture)) {
	linearCheck := func(op graph.Linear, size [3]int, extras bool) func(*fixture) {
		return func(f *fixture) {
			x, weight := f.normal(size[0], size[1], 1), f.normal(size[2], size[1], 1/math.Sqrt(float64(size[1])))
			var bias, residual matrix
			if extras {
				bias, residual = f.normal(1, size[2], 1), f.normal(size[0], size[2], 1)
			}
			reference := func() matrix { return linear(op, x, weight, bias, residual) }
			for as, share := range f.packedTypes(0.03) {
				packed := f.graph.Param(f.frozen(weight, as))
				f.near(reference(), f.evaluate(op.Apply(f.constant(x), packed, f.constant(bias), f.constant(residual))), share)
			}
			f.check(op.Apply(f.value(x), f.weight(weight), f.weight(bias), f.value(residual)), reference)
		}
	}
	for i, size := range productSizes {
		checks[fmt.Sprint("linear ", size)] = linearCheck(graph.Linear{}, size, i%2 == 0)
	}
	for activation := range activations {
		checks["activation "+string(activation)] = linearCheck(graph.Linear{Activation: activation}, [3]int{7, 520, 77}, true)
		checks["aligned activation "+string(activation)] = linearCheck(graph.Linear{Activation: activation}, [3]int{9, 40, 48}, true)
	}
}

// checkInt8Extremes uses operands that line up, which is where narrow sums would overflow.
func checkInt8Extremes(f *fixture) {
	patterns := []func(k int) float64{
		func(int) float64 { return 1 }, func(int) float64 { return -1 }, func(int) float64 { return 0 },
		func(k int) float64 { return float64(1 - k%2*2) },
		func(k int) float64 { return float64(max(2-k, 0)+1) / 3 * float64(max(1-k/2, 0)) },
		func(k int) float64 { return float64(max(1-k/2, 0)) },
		func(k int) float64 { return float64(max(1-k/8, 0) * (1 - k%4/2)) },
	}
	for _, pattern := range patterns {
		for _, sign := range []float64{1, -1} {
			weight := generate(1, 256, func(_, k int) float64 { return pattern(k) })
			x := weight.mapped(func(_, k int) float64 { return sign * 1000 * pattern(k) })
			got := f.evaluate(graph.Linear{}.Apply(f.constant(x), f.graph.Param(f.frozen(weight, graph.PackedInt8)), nil, nil))
			f.near(linear(graph.Linear{}, x, weight, nil, nil), got, 0.04)
		}
	}
}

func addNormChecks(checks map[string]func(*fixture)) {
	for _, op := range []graph.Norm{{Epsilon: 1e-5}, {RMS: true, Epsilon: 0.1}} {
		checks[fmt.Sprintf("norm %+v", op)] = func(f *fixture) { checkNorm(f, op, 137, 45) }
		checks[fmt.Sprintf("wide norm %+v", op)] = func(f *fixture) { checkNorm(f, op, 3, 264) }
	}
}

func checkNorm(f *fixture, op graph.Norm, rows, width int) {
	x, gain := f.normal(rows, width, 2), f.normal(1, width, 1)
	var bias matrix
	if !op.RMS {
		bias = f.normal(1, width, 1)
	}
	f.check(op.Apply(f.value(x), f.weight(gain), f.weight(bias)), func() matrix { return norm(op, x, gain, bias) })
}

// Two of attentionSegments share keys, one has a single query, and one reaches past the distance bias.
var attentionSegments = []segment{{3, []int32{4, 0, 2}}, {1, []int32{4, 0, 7, 9, 1}}, {0, []int32{3}}, {6, rowNumbers(11)}}

// longSegments cross the edges of a GPU's tiles: a whole sentence, the end of one, a single step,
// and a run of exactly one tile. They need more than one of its blocks.
var longSegments = []segment{
	{35, rowNumbers(35)}, {18, rowNumbers(50)[9:]}, {1, rowNumbers(50)[30:]}, {16, rowNumbers(50)[20:36]}, {2, []int32{49, 3}},
}

func addAttentionChecks(checks map[string]func(*fixture)) {
	for _, causal := range []bool{false, true} {
		for _, headSize := range []int{5, 16, 64, 112} {
			checks[fmt.Sprintf("attention size %d causal %t", headSize, causal)] = func(f *fixture) {
				checkAttention(f, graph.Attention{Heads: 3, Scale: 0.2, Causal: causal}, headSize, attentionSegments, headSize != 16)
			}
		}
		for _, headSize := range []int{32, 64} {
			checks[fmt.Sprintf("long attention size %d causal %t", headSize, causal)] = func(f *fixture) {
				checkAttention(f, graph.Attention{Heads: 2, Scale: 0.2, Causal: causal}, headSize, longSegments, causal == (headSize == 32))
			}
		}
	}
}

func checkAttention(f *fixture, op graph.Attention, headSize int, segments []segment, biased bool) {
	var queryRows, keyRows int
	for _, s := range segments {
		queryRows, keyRows = queryRows+s.queries, max(keyRows, int(slices.Max(s.keys))+1)
	}
	queries, keyValues := f.normal(queryRows, op.Heads*headSize, 1), f.normal(keyRows, 2*op.Heads*headSize, 1)
	var bias matrix
	if biased {
		bias = f.normal(7, op.Heads, 1)
	}
	f.check(op.Apply(f.value(queries), f.value(keyValues), f.layout(segments), f.value(bias)),
		func() matrix { return attention(op, queries, keyValues, segments, bias) })
}

func addLossChecks(checks map[string]func(*fixture)) {
	for _, op := range []graph.CrossEntropy{{Masked: graph.NoToken}, {Smoothing: 0.1, Masked: 69}} {
		checks[fmt.Sprintf("cross-entropy %+v", op)] = func(f *fixture) { checkCrossEntropy(f, op, 400, 10, 70) }
		checks[fmt.Sprintf("wide cross-entropy %+v", op)] = func(f *fixture) { checkCrossEntropy(f, op, 3, 8, 2104) }
	}
}

func checkCrossEntropy(f *fixture, op graph.CrossEntropy, rows, width, vocabulary int) {
	x, weight, bias := f.normal(rows, width, 1), f.normal(vocabulary, width, 1), f.normal(1, vocabulary, 1)
	targets, weights := f.labels(len(x), 69)
	f.checkLoss(op.Apply(f.value(x), f.weight(weight), f.weight(bias), f.ints(1, targets...), f.floats(1, weights...)),
		func() float64 {
			return crossEntropy(op, linear(graph.Linear{}, x, weight, bias, nil), targets, weights)
		})
}

// checkFrozenRows uses one table for input and output, with only its last rows learning.
func checkFrozenRows(f *fixture) {
	table, op := f.normal(9, 12, 1), graph.CrossEntropy{Masked: graph.NoToken}
	targets, weights := f.labels(len(table), len(table))
	tied := f.partlyFrozen(table, 6)
	f.checkLoss(op.Apply(graph.Select(tied, f.ints(1, rowNumbers(9)...)), tied, nil, f.ints(1, targets...), f.floats(1, weights...)),
		func() float64 {
			return crossEntropy(op, linear(graph.Linear{}, table, table, nil, nil), targets, weights)
		})
}

func checkArithmetic(f *fixture) {
	a, b := f.normal(5, 19, 1), f.normal(5, 19, 1)
	x, y := f.value(a), f.value(b)
	f.check(graph.Sum(graph.Multiply{}.Apply(graph.Difference(x, y), graph.Scale(x, 0.5)), graph.Sum(y, y)), func() matrix {
		return a.mapped(func(i, j int) float64 { return (a[i][j]-b[i][j])*a[i][j]/2 + 2*b[i][j] })
	})
}

func checkDropout(f *fixture) {
	const rate = 0.25
	x, residual := f.normal(60, 67, 1), f.normal(60, 67, 1)
	seed := f.graph.Ints(1)
	seed.Append(7)
	result := graph.Dropout{Rate: rate}.Apply(f.value(x), seed.Node, f.value(residual))
	got, dropped := f.evaluate(result), 0.0
	kept := x.mapped(func(i, j int) float64 {
		if got[i*len(x[i])+j] == float32(residual[i][j]) {
			dropped++
			return 0
		}
		return 1 / (1 - rate)
	})
	require.InDelta(f, rate, dropped/float64(len(got)), 0.03)
	require.NotEqual(f, kept[0], kept[1])
	f.check(result, func() matrix { return x.mapped(func(i, j int) float64 { return kept[i][j]*x[i][j] + residual[i][j] }) })
	seed.Values[0]++
	require.NotEqual(f, got, f.evaluate(result))
}

func checkEmbed(f *fixture) {
	op, ids := graph.Embed{Scale: 1.5}, []int32{3, 70, 3, 0, 17}
	table, addend := f.normal(71, 67, 1), f.normal(len(ids), 67, 1)
	reference := func() matrix {
		return addend.mapped(func(i, j int) float64 { return 1.5*table[ids[i]][j] + addend[i][j] })
	}
	for as, share := range f.packedTypes(0.01) {
		f.near(reference(), f.evaluate(op.Apply(f.graph.Param(f.frozen(table, as)), f.ints(1, ids...), f.constant(addend))), share)
	}
	f.check(op.Apply(f.weight(table), f.ints(1, ids...), f.value(addend)), reference)
}

func checkStore(f *fixture) {
	state, first, second := graph.NewState(6), f.normal(2, 6, 1), f.normal(1, 6, 1)
	defer state.Free()
	require.NoError(f, state.Reserve(f.device, 3))
	f.run(graph.Store{}.Apply(state, f.constant(first), f.ints(1, 2, 0)))
	require.NoError(f, state.Reserve(f.device, 9000))
	stored := graph.Store{}.Apply(state, f.constant(second), f.ints(1, 8999))
	f.near(matrix{first[1], first[0], second[0]}, f.evaluate(graph.Select(stored, f.ints(1, 0, 2, 8999))), 0)
}

func checkNarrow(f *fixture) {
	x := f.normal(5, 19, 1)
	f.near(generate(5, 17, x.at), f.evaluate(graph.Narrow{Width: 17}.Apply(f.constant(x))), 0)
}

func checkLogProb(f *fixture) {
	op := graph.LogProb{Masked: 3}
	x, weight, bias := f.normal(300, 9, 1), f.normal(70, 9, 1), f.normal(1, 70, 1)
	choices := []int32{0, 5, 0, 69, 125, 0, 126, 1, 299, 7}
	logits := linear(graph.Linear{}, x, weight, bias, nil)
	f.near(generate(len(choices)/2, 1, func(i, _ int) float64 { return logSoftmax(logits[choices[2*i]], op.Masked)[choices[2*i+1]] }),
		f.evaluate(op.Apply(f.constant(x), f.constant(weight), f.constant(bias), f.ints(2, choices...))), f.ofValue)
}

func checkPick(f *fixture) {
	logits := f.normal(3, 2003, 3)
	logits[0][9], logits[1][2002], logits[2][5] = 50, 20, 20
	logits[0][1700], logits[0][36], logits[0][1060] = 19, 19, 19 // a tie goes to the lower token
	op := graph.Pick{Count: 4, Masked: 9}
	tokens, logProbs := op.Apply(f.floats(2003, logits.float32s()...), f.ints(2, 2, 5, 2, 6), f.floats(1, float32(math.Inf(-1)), 30), f.floats(4))
	program := f.run(tokens, logProbs)
	logits[2][5], logits[2][6] = math.Inf(-1), logits[2][6]+30

	var wantTokens []int32
	want := generate(len(logits), op.Count, func(i, rank int) float64 {
		row, order := logSoftmax(logits[i], op.Masked), rowNumbers(len(logits[i]))
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(row[b], row[a]) })
		wantTokens = append(wantTokens, order[rank])
		return row[order[rank]]
	})
	require.Equal(f, wantTokens, graph.Read[int32](program, tokens, nil))
	f.near(want, graph.Read[float32](program, logProbs, nil), tolerances[graph.Float32].ofValue)
}

// checkSample draws with evenly spread numbers, so each token's count must match its probability.
func checkSample(f *fixture) {
	const draws = 2000
	logits, op := f.normal(1, 1100, 1.5), graph.Pick{Count: draws, Temperature: 0.5, Masked: 0}
	numbers := generate(1, draws, func(_, j int) float64 { return float64(j) / draws })
	tokens, logProbs := op.Apply(f.floats(1100, logits.float32s()...), f.ints(2), f.floats(1), f.floats(draws, numbers.float32s()...))
	program := f.run(tokens, logProbs)

	drawn, counts := graph.Read[int32](program, tokens, nil), map[int]float64{}
	for _, token := range drawn {
		counts[int(token)]++
	}
	require.Zero(f, counts[0])
	for token, logProb := range logSoftmax(logits.mapped(func(_, j int) float64 { return 2 * logits[0][j] })[0], op.Masked) {
		require.InDelta(f, draws*math.Exp(logProb), counts[token], 2)
	}
	plain := logSoftmax(logits[0], op.Masked)
	f.near(numbers.mapped(func(_, j int) float64 { return plain[drawn[j]] }), graph.Read[float32](program, logProbs, nil), tolerances[graph.Float32].ofValue)
}
