package search

import (
	"docmt/internal/graph"
	"docmt/models"
)

// transformerStepper keeps a Transformer's caches: the target's keys and values, and those of
// what its encoders have read.
type transformerStepper struct {
	model  *models.Transformer
	device graph.Device

	encoder  *graph.Program
	sources  *models.Sources
	memories []*memory
	cache    models.Cache
}

// memory holds an encoder's keys and values for the jobs in the batch.
type memory struct {
	cache   models.Cache
	slots   slotPool
	slotsOf map[*Frame][]int32
	// newSlots is an input of the encoder, and layout of the step.
	newSlots *graph.Input[int32]
	layout   *graph.Layout
}

// NewStepper returns the stepper of a translation model.
func NewStepper(model *models.Transformer, device graph.Device) Stepper {
	g := graph.New()
	s := &transformerStepper{model: model, device: device, sources: model.NewSources(g), cache: model.NewCache()}
	var stores []*graph.Node
	for _, layers := range model.Encode(models.Pass{}, s.sources) {
		m := &memory{cache: model.NewCache(), slotsOf: map[*Frame][]int32{}, newSlots: g.Ints(1)}
		for i, keyValues := range layers {
			stores = append(stores, graph.Store{}.Apply(m.cache[i], keyValues, m.newSlots.Node))
		}
		s.memories = append(s.memories, m)
	}
	s.encoder = graph.Compile(device, stores...)
	return s
}

func (s *transformerStepper) Logits(target *models.Sequences, outputs *graph.Node) *graph.Node {
	g := outputs.Graph()
	memories := make([]models.Memory, len(s.memories))
	for i, m := range s.memories {
		m.layout = g.Layout()
		memories[i].Layout = m.layout
		for _, state := range m.cache {
			memories[i].KeyValues = append(memories[i].KeyValues, g.State(state))
		}
	}
	return s.model.Logits(graph.Select(s.model.Decode(models.Pass{}, target, memories, s.cache), outputs))
}

func (s *transformerStepper) Admit(frames []*Frame) error {
	s.sources.Reset()
	for _, m := range s.memories {
		m.newSlots.Reset()
	}
	for _, frame := range frames {
		for i, rows := range s.sources.Add(frame.Source) {
			m, slots := s.memories[i], make([]int32, len(rows))
			for j := range slots {
				slots[j] = m.slots.take()
			}
			m.newSlots.Append(slots...)
			m.slotsOf[frame] = slots
		}
	}
	for _, m := range s.memories {
		if err := m.cache.Reserve(s.device, m.slots.size); err != nil {
			return err
		}
	}
	return s.encoder.Run()
}

func (s *transformerStepper) Release(frame *Frame) {
	for _, m := range s.memories {
		m.slots.give(m.slotsOf[frame]...)
		delete(m.slotsOf, frame)
	}
}

func (s *transformerStepper) Prepare(runs []Run, slots int) error {
	for _, m := range s.memories {
		m.layout.Reset()
		for _, run := range runs {
			m.layout.Add(run.Rows, m.slotsOf[run.Frame])
		}
	}
	return s.cache.Reserve(s.device, slots)
}

func (s *transformerStepper) Free() {
	s.encoder.Free()
	s.cache.Free()
	for _, m := range s.memories {
		m.cache.Free()
	}
}
