package models

import "docmt/internal/graph"

// Sequences are the inputs that describe a packed batch of token sequences.
type Sequences struct {
	Tokens, Positions *graph.Input[int32]
	// Slots says where a cache keeps each token. Without a cache it stays empty.
	Slots  *graph.Input[int32]
	Layout *graph.Layout

	factors []*graph.Input[int32]
}

// NewSequences declares the inputs in g.
func NewSequences(g *graph.Graph) *Sequences {
	return &Sequences{Tokens: g.Ints(1), Positions: g.Ints(1), Slots: g.Ints(1), Layout: g.Layout()}
}

// Len returns the number of rows.
func (s *Sequences) Len() int { return len(s.Tokens.Values) }

// Add appends tokens that continue a sequence whose rows so far are history, which is empty for
// a new one. It returns history with the new rows appended.
func (s *Sequences) Add(tokens, history []int32) []int32 {
	for i := range tokens {
		history = append(history, int32(s.Len()+i))
	}
	s.extend(tokens, history)
	return history
}

// AddCached appends tokens that end a sequence whose cache slots, theirs included, are slots.
func (s *Sequences) AddCached(tokens, slots []int32) {
	s.Slots.Append(slots[len(slots)-len(tokens):]...)
	s.extend(tokens, slots)
}

func (s *Sequences) extend(tokens, keys []int32) {
	s.Tokens.Append(tokens...)
	for position := len(keys) - len(tokens); position < len(keys); position++ {
		s.Positions.Append(int32(position))
	}
	s.Layout.Add(len(tokens), keys)
}

// Reset empties the batch.
func (s *Sequences) Reset() {
	s.Tokens.Reset()
	s.Positions.Reset()
	s.Slots.Reset()
	s.Layout.Reset()
	for _, factor := range s.factors {
		factor.Reset()
	}
}

// Cache holds keys and values for each decoder layer, a row for each slot.
type Cache []*graph.State

// NewCache returns an empty cache that fits the decoder's self-attention, or one of its memories.
func (m *Transformer) NewCache() Cache {
	var cache Cache
	for _, layer := range m.Decoder.Layers {
		cache = append(cache, graph.NewState(layer.Self.KeyValue.Weight.Rows))
	}
	return cache
}

// Reserve makes room for slots rows in every layer.
func (c Cache) Reserve(device graph.Device, slots int) error {
	for _, state := range c {
		if err := state.Reserve(device, slots); err != nil {
			return err
		}
	}
	return nil
}

// Free releases the rows.
func (c Cache) Free() {
	for _, state := range c {
		state.Free()
	}
}
