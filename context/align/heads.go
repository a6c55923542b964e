package align

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas/blas32"

	"docmt/context/system"
	"docmt/models/search"
)

// Attended is a pair with the attention of its target to its source. The keys are the source's
// tokens. Query i predicts target token i and query i+1 reads it, so there is one query more than tokens.
type Attended struct {
	Pair
	search.Attention
}

// Heads is a mixture of a model's heads. Only a few of them align words, in layers that differ from
// model to model, and some do so when they predict a token but others when they read it.
type Heads struct {
	predicting, reading []float32
}

// OneHead is the head at index, among count, that was trained to align the token that it predicts.
func OneHead(index, count int) Heads {
	heads := Heads{predicting: make([]float32, count), reading: make([]float32, count)}
	heads.predicting[index] = 1
	return heads
}

// Probes returns the pairs on which to choose heads: lists of numbers, which every language writes
// alike. Most are reordered, so that a head that only follows position does badly.
func Probes() []system.Pair {
	const count, length = 15, 10
	random, probes := rand.New(rand.NewPCG(1, 1)), make([]system.Pair, count)
	for i := range probes {
		var numbers []string
		for _, n := range random.Perm(90)[:length] {
			numbers = append(numbers, fmt.Sprint(10+n))
		}
		probes[i].Source = strings.Join(numbers, " ") + "."
		switch swap := func(a, b int) { numbers[a], numbers[b] = numbers[b], numbers[a] }; i % 3 {
		case 1:
			random.Shuffle(length, swap)
		case 2:
			for _, at := range random.Perm(length - 1)[:3] {
				swap(at, at+1)
			}
		}
		probes[i].Target = strings.Join(numbers, " ") + "."
	}
	return probes
}

// ChooseHeads weighs each head by how much it attends to the right words of the Probes.
func ChooseHeads(probes []Attended) Heads {
	count := probes[0].Heads
	weights := make([]float32, 2*count)
	heads := Heads{predicting: weights[:count], reading: weights[count:]}
	for _, probe := range probes {
		for _, target := range probe.Target.Words {
			if at := slices.IndexFunc(probe.Source.Words, func(w Word) bool { return probe.alike(w, target) }); at >= 0 {
				eachCell(target, probe.Source.Words[at], func(token, key int, share float32) {
					blas32.Axpy(share, vector(probe.At(token, key)), vector(heads.predicting))
					blas32.Axpy(share, vector(probe.At(token+1, key)), vector(heads.reading))
				})
			}
		}
	}
	const sharpness = 4 // leaves most of the weight to a handful of heads
	for i, weight := range weights {
		weights[i] = float32(math.Pow(float64(weight), sharpness)) + 1e-20
	}
	blas32.Scal(1/blas32.Asum(vector(weights)), vector(weights))
	return heads
}

// Weight returns how much a token of the target attends to one of the source.
func (h Heads) Weight(attention search.Attention, token, key int) float32 {
	return blas32.Dot(vector(h.predicting), vector(attention.At(token, key))) + blas32.Dot(vector(h.reading), vector(attention.At(token+1, key)))
}

func vector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}

// eachCell visits what makes up the attention of one word to another: the mean over the tokens of
// the first, of the sum over those of the second.
func eachCell(from, to Word, visit func(token, key int, share float32)) {
	for token := from.First; token <= from.Last; token++ {
		for key := to.First; key <= to.Last; key++ {
			visit(token, key, 1/float32(from.Last-from.First+1))
		}
	}
}

func (p Pair) alike(source, target Word) bool {
	return strings.EqualFold(source.Of(p.Source.Text), target.Of(p.Target.Text))
}
