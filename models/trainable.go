package models

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"docmt/corpus/subword"
	"docmt/internal/graph"
)

// usualMagnitude is the root mean square of a weight whose LearningScale is 1.
const usualMagnitude = 0.05

// NewTrainable returns a model with float32 weights on device, and a Gradient on those that
// learn. They start from base where it has them, and otherwise at random. base may be nil.
func NewTrainable(device graph.Device, config Config, tokenizer *subword.Tokenizer, base *Checkpoint, seed uint64) (*Transformer, error) {
	m, err := NewTransformer(config)
	if err != nil {
		return nil, err
	}
	start := starter{model: m, tokenizer: tokenizer, random: rand.New(rand.NewPCG(seed, 0)), magnitudes: map[string]float32{}}
	if base != nil {
		if start.base, err = asBase(base); err != nil {
			return nil, err
		}
	}
	if config.Adapter != nil {
		m.addAdapter()
	}
	for _, w := range m.Weights {
		if err := start.allocate(device, w); err != nil {
			m.Free()
			return nil, err
		}
	}
	return m, nil
}

// Free releases the weights and their gradients.
func (m *Transformer) Free() {
	for _, w := range m.Weights {
		buffers := []graph.Buffer{w.Data, w.Gradient}
		if w.Transposed != nil {
			buffers = append(buffers, w.Transposed.Data)
		}
		for _, buffer := range buffers {
			if buffer != nil {
				buffer.Free()
			}
		}
		w.Data, w.Gradient, w.Transposed = nil, nil, nil
	}
}

// addAdapter gives low-rank factors to the projections of the layers. A blend is new, and so
// learns in full.
func (m *Transformer) addAdapter() {
	rank := m.Config.Adapter.Rank
	for _, l := range m.linears {
		if w := l.Weight; !strings.Contains(w.Name, ".blend.") {
			l.Reduce = m.newWeight(w.Name+reduceSuffix, Reduction, rank, w.Width)
			l.Expand = m.newWeight(w.Name+expandSuffix, Expansion, w.Rows, rank)
		}
	}
}

// QuantizeFrozen turns the layers' frozen projections to int8, for the forward and the backward
// pass. An adapter then trains about twice as fast, on slightly noisy gradients.
// It comes before any graph is built.
func (m *Transformer) QuantizeFrozen(device graph.Device) (err error) {
	for _, l := range m.linears {
		w := l.Weight
		if w.Gradient != nil {
			continue
		}
		values, flipped := make([]float32, w.Rows*w.Width), make([]float32, w.Rows*w.Width)
		w.Data.Read(graph.Bytes(values))
		for i, v := range values {
			flipped[i%w.Width*w.Rows+i/w.Width] = v
		}
		w.Data.Free()
		w.Transposed = &graph.Param{}
		if w.Tensor, err = packInt8(device, values, w.Rows, w.Width); err != nil {
			return err
		}
		if w.Transposed.Tensor, err = packInt8(device, flipped, w.Width, w.Rows); err != nil {
			return err
		}
	}
	return nil
}

func packInt8(device graph.Device, values []float32, rows, width int) (t graph.Tensor, err error) {
	t = graph.Tensor{Type: graph.PackedInt8, Rows: rows, Width: width}
	t.Data, err = upload(device, device.Pack(t.Type, values, rows, width))
	return t, err
}

func upload(device graph.Device, data []byte) (graph.Buffer, error) {
	buffer, err := device.Alloc(len(data))
	if err == nil {
		buffer.Write(data)
	}
	return buffer, err
}

// ClearFixedGradient keeps the embedding that the decoder starts from as it is. Toolkits that
// run Marian models take it to be zero, and a tied output layer would push it about.
func (w *Weight) ClearFixedGradient() {
	if row, rowBytes := w.fixedRow-1-w.FrozenRows, w.Width*4; w.Gradient != nil && row >= 0 {
		w.Gradient.Slice(row*rowBytes, (row+1)*rowBytes).Zero()
	}
}

// starter gives weights their first values.
type starter struct {
	model     *Transformer
	tokenizer *subword.Tokenizer
	base      *baseModel
	random    *rand.Rand
	// magnitudes holds the root mean square of each inherited weight.
	magnitudes map[string]float32
}

func (s *starter) allocate(device graph.Device, w *Weight) (err error) {
	if w.Role == Constant {
		w.Data, err = device.Load(w.compute())
		return err
	}
	values, inherited, err := s.values(w)
	if err != nil {
		return err
	}
	if w.Data, err = upload(device, graph.Bytes(values)); err != nil {
		return err
	}
	if s.model.Config.Adapter != nil {
		w.FrozenRows = inherited / w.Width
	}
	if w.FrozenRows < w.Rows {
		w.Gradient, err = device.Alloc(len(graph.Bytes(values[w.FrozenRows*w.Width:])))
	}
	return err
}

// values returns a weight's first values, and how many of them come from the base.
func (s *starter) values(w *Weight) (values []float32, inherited int, err error) {
	w.LearningScale = 1
	if &w.Param == s.model.Decoder.Embedding {
		w.fixedRow = int(s.model.Config.Start) + 1
	}
	if s.base != nil {
		if values, err = s.base.inherited(w.Name); err != nil {
			return nil, 0, err
		}
	}
	inherited = len(values)
	switch {
	case inherited == 0:
		return s.fresh(w), 0, nil
	case inherited > w.Rows*w.Width || w.Rows > 1 && inherited%w.Width != 0:
		return nil, 0, fmt.Errorf("%s has another size in %s", w.Name, s.base.Origin.ID)
	}
	var squares float64
	for _, v := range values {
		squares += float64(v * v)
	}
	s.magnitudes[w.Name] = max(float32(math.Sqrt(squares/float64(inherited))), usualMagnitude)
	w.LearningScale = s.magnitudes[w.Name] / usualMagnitude
	return s.withAddedVocabulary(w, values), inherited, nil
}

// withAddedVocabulary fills the entries of added pieces. A letter starts as the unknown token,
// which the base has learnt to read and write in its place; other pieces start as the mean.
func (s *starter) withAddedVocabulary(w *Weight, values []float32) []float32 {
	if len(values) == w.Rows*w.Width {
		return values
	}
	vocabulary, width := s.tokenizer.Target, w.Width
	if &w.Param == s.model.Encoder.Embedding {
		vocabulary = s.tokenizer.Source
	}
	if w.Role == Bias { // one column for each piece
		width = 1
	}
	known, mean := len(values)/width, make([]float32, width)
	for i, v := range values {
		mean[i%width] += v / float32(known)
	}
	unknown, specials := values[int(vocabulary.Unknown())*width:][:width], vocabulary.Specials()
	values = slices.Clip(values)
	for id := known; id < w.Rows*w.Width/width; id++ {
		if id < vocabulary.Size() && !slices.Contains(specials, int32(id)) {
			values = append(values, unknown...)
		} else {
			values = append(values, mean...)
		}
	}
	return values
}

func (s *starter) fresh(w *Weight) []float32 {
	values := make([]float32, w.Rows*w.Width)
	normal := func(deviation float64) {
		for i := range values {
			values[i] = float32(s.random.NormFloat64() * deviation)
		}
	}
	switch w.Role {
	case Projection:
		normal(math.Sqrt(2 / float64(w.Rows+w.Width)))
	case Embedding:
		normal(1 / math.Sqrt(float64(w.Width)))
		if w.fixedRow > 0 {
			clear(values[(w.fixedRow-1)*w.Width:][:w.Width])
		}
	case Reduction:
		magnitude := s.magnitudes[strings.TrimSuffix(w.Name, reduceSuffix)]
		normal(float64(magnitude))
		w.LearningScale = magnitude / usualMagnitude
	case DistanceBias:
		values, w.LearningScale = preferNear(w.Rows, w.Width, &w.Param == s.model.Decoder.BucketBias), 1/(2*usualMagnitude)
	case FactorEmbedding:
		w.LearningScale = max(s.magnitudes[s.model.Encoder.Embedding.Name]/usualMagnitude, 1)
	case Gain:
		for i := range values {
			values[i] = 1
		}
	case Opening:
		for row := 0; row < w.Rows && s.base == nil; row++ {
			values[row*w.Width+row%w.Width] = 1
		}
	case Bias, Expansion, Constant:
	}
	return values
}
