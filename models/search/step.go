package search

import (
	"math"

	"docmt/internal/graph"
	"docmt/models"
)

// step is the one program that runs every model and picks the next tokens.
type step struct {
	pick    graph.Pick
	program *graph.Program

	target          *models.Sequences
	outputs, biased *graph.Input[int32]
	biases, draws   *graph.Input[float32]
	runs            []Run

	tokens, logProbs *graph.Node

	// Scratch space.
	ids, slots, picked []int32
	pickedLogProbs     []float32
}

func newStep(device graph.Device, steppers []Stepper, pick graph.Pick) *step {
	g := graph.New()
	s := &step{pick: pick, target: models.NewSequences(g), outputs: g.Ints(1), biased: g.Ints(2), biases: g.Floats(1), draws: g.Floats(pick.Count)}
	logits := steppers[0].Logits(s.target, s.outputs.Node)
	for _, stepper := range steppers[1:] {
		logits = graph.Sum(logits, stepper.Logits(s.target, s.outputs.Node))
	}
	s.tokens, s.logProbs = pick.Apply(graph.Scale(logits, 1/float32(len(steppers))), s.biased.Node, s.biases.Node, s.draws.Node)
	s.program = graph.Compile(device, s.tokens, s.logProbs)
	return s
}

func (s *step) reset() {
	s.target.Reset()
	s.outputs.Reset()
	s.biased.Reset()
	s.biases.Reset()
	s.draws.Reset()
	s.runs = s.runs[:0]
}

// addOutput asks for the token after the target's last row.
func (s *step) addOutput() { s.outputs.Append(int32(s.target.Len() - 1)) }

// ban rules tokens out for the last output.
func (s *step) ban(tokens ...int32) {
	for _, token := range tokens {
		s.biased.Append(int32(len(s.outputs.Values)-1), token)
		s.biases.Append(float32(math.Inf(-1)))
	}
}

// run returns pick.Count tokens and log-probabilities for each output, valid until the next run.
func (s *step) run() ([]int32, []float32, error) {
	if err := s.program.Run(); err != nil {
		return nil, nil, err
	}
	s.picked, s.pickedLogProbs = graph.Read(s.program, s.tokens, s.picked), graph.Read(s.program, s.logProbs, s.pickedLogProbs)
	return s.picked, s.pickedLogProbs, nil
}
