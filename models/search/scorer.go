package search

import (
	"cmp"
	"slices"

	"docmt/internal/graph"
	"docmt/models"
)

// Group is a source with the targets to score against it.
type Group struct {
	Source  models.Source
	Targets []Target
}

// Target is a translation to score. Tokens end with the end token; Prefix comes before them, unscored.
type Target struct {
	Prefix, Tokens []int32
}

// Scorer computes the log-probabilities of given targets. Each source is encoded once, and
// targets that begin alike share those rows. It is not safe for concurrent use.
type Scorer struct {
	start   int32
	program *graph.Program

	batch            *models.Batch
	outputs, choices *graph.Input[int32]
	logProbs         *graph.Node
}

// NewScorer returns a scorer for a translation model or a language model.
func NewScorer(model *models.Transformer, device graph.Device) *Scorer {
	g := graph.New()
	s := &Scorer{start: model.Config.Start, batch: model.NewBatch(g), outputs: g.Ints(1), choices: g.Ints(2)}
	s.logProbs = model.LogProbs(graph.Select(s.batch.Decode(models.Pass{}), s.outputs.Node), s.choices.Node)
	s.program = graph.Compile(device, s.logProbs)
	return s
}

// Free releases device memory.
func (s *Scorer) Free() { s.program.Free() }

// choice is one token of a target: the row that predicts it, and where its log-probability goes.
type choice struct {
	row, token int32
	logProb    *float32
}

// Total adds up the log-probabilities of a target's tokens.
func Total(logProbs []float32) (total float64) {
	for _, logProb := range logProbs {
		total += float64(logProb)
	}
	return total
}

// ScoreTokens returns the log-probability of each token of each target of each group, from one batch.
func (s *Scorer) ScoreTokens(groups []Group) ([][][]float32, error) {
	s.batch.Reset()
	s.outputs.Reset()
	s.choices.Reset()

	results := make([][][]float32, len(groups))
	var choices []choice
	for i, group := range groups {
		results[i] = make([][]float32, len(group.Targets))
		choices = s.addTargets(choices, group, results[i])
		s.batch.AddSource(group.Source)
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.row, b.row) })
	for i, c := range choices {
		if i == 0 || c.row != choices[i-1].row {
			s.outputs.Append(c.row)
		}
		s.choices.Append(int32(len(s.outputs.Values)-1), c.token)
	}
	if err := s.program.Run(); err != nil {
		return nil, err
	}
	for i, logProb := range graph.Read[float32](s.program, s.logProbs, nil) {
		*choices[i].logProb = logProb
	}
	return results, nil
}

// addTargets lays a group's targets out as a tree. In sorted order, each shares the most with
// the one before it.
func (s *Scorer) addTargets(choices []choice, group Group, logProbs [][]float32) []choice {
	order, inputs := make([]int, len(group.Targets)), make([][]int32, len(group.Targets))
	for i, target := range group.Targets {
		order[i], inputs[i] = i, slices.Concat([]int32{s.start}, target.Prefix, target.Tokens[:len(target.Tokens)-1])
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(inputs[a], inputs[b]) })

	var previous, rows []int32
	for _, i := range order {
		shared := 0
		for shared < min(len(inputs[i]), len(previous)) && inputs[i][shared] == previous[shared] {
			shared++
		}
		previous, rows = inputs[i], s.batch.Target.Add(inputs[i][shared:], rows[:shared])
		target := group.Targets[i]
		logProbs[i] = make([]float32, len(target.Tokens))
		for j, token := range target.Tokens {
			choices = append(choices, choice{rows[len(target.Prefix)+j], token, &logProbs[i][j]})
		}
	}
	return choices
}
