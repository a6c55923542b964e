package models

import "docmt/internal/graph"

// Sight is one kind of attention in a model: whose rows look at whose.
type Sight int

// Context means a context encoder. Earlier sentences that are joined to the source or the
// target are a part of it.
const (
	SourceToSource Sight = iota
	SourceToContext
	TargetToTarget
	TargetToSource
	TargetToContext
)

// Layout returns the layout of one kind of attention.
func (b *Batch) Layout(sight Sight) *graph.Layout {
	return [...]*graph.Layout{
		SourceToSource: b.sources.current.Layout, SourceToContext: b.sources.toContext,
		TargetToTarget: b.Target.Layout, TargetToSource: b.layouts[0], TargetToContext: b.layouts[1],
	}[sight]
}

func (p Pass) watched(sight Sight, attended *graph.Node) *graph.Node {
	if p.Watch != nil {
		p.Watch(sight, attended)
	}
	return attended
}
