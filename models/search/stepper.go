package search

import (
	"docmt/internal/graph"
	"docmt/models"
)

// transformerStepper keeps a Transformer's two caches: the target's keys and values, and those
// of the encoded sources.
type transformerStepper struct {
	model  *models.Transformer
	device graph.Device

	encoder *graph.Program
	source  *models.Sequences

	cache, memory models.Cache
	memoryLayout  *graph.Layout
	memorySlots   slotPool
	slotsOf       map[*Job][]int32
}

// NewStepper returns the stepper of a translation model.
func NewStepper(model *models.Transformer, device graph.Device) Stepper {
	s := &transformerStepper{
		model: model, device: device, source: models.NewSequences(graph.New()),
		cache: model.NewCache(), memory: model.NewCache(), slotsOf: map[*Job][]int32{},
	}
	stores := model.Memorize(model.Encode(models.Pass{}, s.source))
	for i, keyValues := range stores {
		stores[i] = graph.Store{}.Apply(s.memory[i], keyValues, s.source.Slots.Node)
	}
	s.encoder = graph.Compile(device, stores...)
	return s
}

func (s *transformerStepper) Logits(target *models.Sequences, outputs *graph.Node) *graph.Node {
	g := outputs.Graph()
	s.memoryLayout = g.Layout()
	memory := models.Memory{Layout: s.memoryLayout}
	for _, state := range s.memory {
		memory.KeyValues = append(memory.KeyValues, g.State(state))
	}
	return s.model.Logits(graph.Select(s.model.Decode(models.Pass{}, target, memory, s.cache), outputs))
}

func (s *transformerStepper) Admit(jobs []*Job) error {
	s.source.Reset()
	for _, job := range jobs {
		s.source.Add(job.Source, nil)
		slots := make([]int32, len(job.Source))
		for i := range slots {
			slots[i] = s.memorySlots.take()
		}
		s.source.Slots.Append(slots...)
		s.slotsOf[job] = slots
	}
	if err := s.memory.Reserve(s.device, s.memorySlots.size); err != nil {
		return err
	}
	return s.encoder.Run()
}

func (s *transformerStepper) Release(job *Job) {
	s.memorySlots.give(s.slotsOf[job]...)
	delete(s.slotsOf, job)
}

func (s *transformerStepper) Prepare(runs []Run, slots int) error {
	s.memoryLayout.Reset()
	for _, run := range runs {
		s.memoryLayout.Add(run.Rows, s.slotsOf[run.Job])
	}
	return s.cache.Reserve(s.device, slots)
}

func (s *transformerStepper) Free() {
	s.encoder.Free()
	s.cache.Free()
	s.memory.Free()
}
