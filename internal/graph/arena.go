package graph

import (
	"cmp"
	"slices"
)

const (
	// alignment suits cache lines and every vector load.
	alignment = 256
	// A value gets 1/headroom more than it needs, so that batches of similar size share a plan.
	headroom = 8
)

// replan lays the arena out for the present row counts, and for those seen before.
func (p *Program) replan() error {
	var placed []*value
	for _, v := range p.values {
		if v.inArena {
			wanted := v.tensor.bytes() + v.tensor.bytes()/headroom
			v.capacity = max(v.capacity, (wanted/alignment+1)*alignment)
			placed = append(placed, v)
		}
	}
	size := place(placed)
	p.Free()
	arena, err := p.device.Alloc(size)
	if err != nil {
		return err
	}
	p.arena = arena
	for _, v := range placed {
		v.tensor.Data = arena.Slice(v.offset, v.offset+v.capacity)
	}
	return nil
}

// place gives each value, largest first, the lowest offset at which it overlaps no value that is
// live at the same time. It returns the arena's size.
func place(values []*value) int {
	slices.SortStableFunc(values, func(a, b *value) int { return cmp.Compare(b.capacity, a.capacity) })
	var byOffset []*value
	size := 0
	for _, v := range values {
		v.offset = 0
		for _, other := range byOffset {
			if other.last < v.first || v.last < other.first {
				continue
			}
			if v.offset+v.capacity <= other.offset {
				break
			}
			v.offset = max(v.offset, other.offset+other.capacity)
		}
		at, _ := slices.BinarySearchFunc(byOffset, v, func(a, b *value) int { return cmp.Compare(a.offset, b.offset) })
		byOffset = slices.Insert(byOffset, at, v)
		size = max(size, v.offset+v.capacity)
	}
	return size
}
