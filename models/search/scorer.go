package search

import (
	"cmp"
	"slices"

	"docmt/internal/graph"
	"docmt/models"
)

// Group is a source with the targets to score against it.
type Group struct {
	// Source and each of Targets end with the end token. Prefix comes before every target, unscored.
	Source, Prefix []int32
	Targets        [][]int32
}

// Scorer computes the log-probabilities of given targets. Each source is encoded once, and
// targets that begin alike share those rows. It is not safe for concurrent use.
type Scorer struct {
	start   int32
	program *graph.Program

	source, target   *models.Sequences
	memory           *graph.Layout
	outputs, choices *graph.Input[int32]
	logProbs         *graph.Node
}

// NewScorer returns a scorer for a translation model.
func NewScorer(model *models.Transformer, device graph.Device) *Scorer {
	g := graph.New()
	s := &Scorer{
		start: model.Config.Start, source: models.NewSequences(g), target: models.NewSequences(g),
		memory: g.Layout(), outputs: g.Ints(1), choices: g.Ints(2),
	}
	memory := models.Memory{KeyValues: model.Memorize(model.Encode(models.Pass{}, s.source)), Layout: s.memory}
	decoded := model.Decode(models.Pass{}, s.target, memory, nil)
	s.logProbs = model.LogProbs(graph.Select(decoded, s.outputs.Node), s.choices.Node)
	s.program = graph.Compile(device, s.logProbs)
	return s
}

// Free releases device memory.
func (s *Scorer) Free() { s.program.Free() }

// choice is one token of a target: the row that predicts it, and the total that it adds to.
type choice struct {
	row, token int32
	total      *float64
}

// Score returns the log-probability of each target of each group, from one batch.
func (s *Scorer) Score(groups []Group) ([][]float64, error) {
	s.source.Reset()
	s.target.Reset()
	s.memory.Reset()
	s.outputs.Reset()
	s.choices.Reset()

	totals := make([][]float64, len(groups))
	var choices []choice
	for i, group := range groups {
		totals[i] = make([]float64, len(group.Targets))
		first := s.target.Len()
		choices = s.addTargets(choices, group, totals[i])
		s.memory.Add(s.target.Len()-first, s.source.Add(group.Source, nil))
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
		*choices[i].total += float64(logProb)
	}
	return totals, nil
}

// addTargets lays a group's targets out as a tree. In sorted order, each shares the most with
// the one before it.
func (s *Scorer) addTargets(choices []choice, group Group, totals []float64) []choice {
	order := make([]int, len(group.Targets))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(group.Targets[a], group.Targets[b]) })

	var previous, rows []int32
	for _, i := range order {
		target := group.Targets[i]
		inputs := slices.Concat([]int32{s.start}, group.Prefix, target[:len(target)-1])
		shared := 0
		for shared < min(len(inputs), len(previous)) && inputs[shared] == previous[shared] {
			shared++
		}
		previous, rows = inputs, s.target.Add(inputs[shared:], rows[:shared])
		for j, token := range target {
			choices = append(choices, choice{rows[len(group.Prefix)+j], token, &totals[i]})
		}
	}
	return choices
}
