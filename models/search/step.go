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

	// targets has one for each stepper, and width is the number of tokens that all of those have.
	targets       []*target
	width         int32
	biased        *graph.Input[int32]
	biases, draws *graph.Input[float32]

	tokens, logProbs *graph.Node

	// Scratch space.
	written, slots, picked []int32
	pickedLogProbs         []float32
}

// target is the rows that one stepper is fed.
type target struct {
	*models.Sequences
	outputs *graph.Input[int32]
	runs    []Run
	keys    []int32 // scratch space
}

func newStep(device graph.Device, steppers []Stepper, pick graph.Pick) *step {
	g := graph.New()
	s := &step{pick: pick, width: math.MaxInt32, biased: g.Ints(2), biases: g.Floats(1), draws: g.Floats(pick.Count)}
	var sum *graph.Node
	for _, stepper := range steppers {
		t := &target{Sequences: models.NewSequences(g), outputs: g.Ints(1)}
		logits := stepper.Logits(t.Sequences, t.outputs.Node)
		s.targets, s.width = append(s.targets, t), min(s.width, int32(logits.Width()))
		if common := (graph.Narrow{Width: int(s.width)}); sum != nil {
			logits = graph.Sum(common.Apply(sum), common.Apply(logits))
		}
		sum = logits
	}
	s.tokens, s.logProbs = pick.Apply(graph.Scale(sum, 1/float32(len(steppers))), s.biased.Node, s.biases.Node, s.draws.Node)
	s.program = graph.Compile(device, s.tokens, s.logProbs)
	return s
}

func (s *step) reset() {
	for _, t := range s.targets {
		t.Reset()
		t.outputs.Reset()
		t.runs = t.runs[:0]
	}
	s.biased.Reset()
	s.biases.Reset()
	s.draws.Reset()
}

// add appends the unseen end of a hypothesis, and asks for the token after it. The hypothesis's
// cache slots are lead and then own.
func (t *target) add(frame *Frame, unseen, lead, own []int32) {
	t.keys = append(append(t.keys[:0], lead...), own...)
	t.AddCached(unseen, t.keys)
	t.outputs.Append(int32(t.Len() - 1))
	if len(t.runs) == 0 || t.runs[len(t.runs)-1].Frame != frame {
		t.runs = append(t.runs, Run{Frame: frame})
	}
	t.runs[len(t.runs)-1].Rows += len(unseen)
}

// ban rules tokens out for the last output.
func (s *step) ban(tokens ...int32) {
	row := int32(len(s.targets[0].outputs.Values) - 1)
	for _, token := range tokens {
		if token < s.width {
			s.biased.Append(row, token)
			s.biases.Append(float32(math.Inf(-1)))
		}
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
