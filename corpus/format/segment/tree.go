package segment

import (
	"slices"

	"docmt/corpus"
	"docmt/corpus/format"
)

// node is a span of one sentence. The root stands for the sentence.
type node struct {
	tag      tag
	children []*node
	// opened and closed say that the span starts, and ends, in this sentence.
	opened, closed bool
	// ordered says that it is or holds a span that keeps its order.
	ordered bool

	// source is its bytes in the sentence, and covers the source words that those make.
	source, covers corpus.Span

	// target is its bytes in the translation, and takes the target words that those make.
	target, takes corpus.Span
	placed        bool
}

func (n *node) kind() format.SpanKind { return n.tag.Span.Kind }

// isPinned reports whether the span goes on in another sentence.
func (n *node) isPinned() bool { return !n.opened || !n.closed }

func (n *node) hasWords() bool { return n.covers.Start < n.covers.End }

func (n *node) holds(sourceWord int) bool {
	return n.covers.Start <= sourceWord && sourceWord < n.covers.End
}

// newTree nests the tags of a sentence, whose words are source.
func newTree(s part, source []word) *node {
	size := s.End - s.Start
	root := &node{source: corpus.Span{End: size}}
	open := []*node{root}
	for _, g := range s.tags {
		parent, at := open[len(open)-1], g.at-s.Start
		switch {
		case g.Closes && parent == root:
			root.children = []*node{{tag: g, closed: true, source: corpus.Span{End: at}, children: root.children}}
		case g.Closes:
			parent.source.End, parent.closed, open = at, true, open[:len(open)-1]
		case g.Span.Kind == format.Markup:
			child := &node{tag: g, opened: true, source: corpus.Span{Start: at, End: size}}
			parent.children, open = append(parent.children, child), append(open, child)
		default:
			child := &node{tag: g, opened: true, closed: true, source: corpus.Span{Start: at, End: g.end() - s.Start}}
			parent.children = append(parent.children, child)
		}
	}
	root.describe(source)
	return root
}

func (n *node) describe(source []word) {
	n.covers.Start, n.covers.End = overlapping(source, n.source)
	for _, child := range n.children {
		child.describe(source)
	}
	n.ordered = n.tag.Span != nil && (n.tag.Span.Ordered || n.tag.cuts()) ||
		slices.ContainsFunc(n.children, func(child *node) bool { return child.ordered })
}
