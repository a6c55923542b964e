package xliff

import (
	"cmp"
	"iter"
	"slices"

	"docmt/corpus"
	"docmt/corpus/format/internal/inline"
	"docmt/corpus/format/internal/xmltree"
)

// segment is a source with its target: a <trans-unit> of XLIFF 1, or a <segment> or an <ignorable>
// of XLIFF 2.
type segment struct {
	element *xmltree.Node
	// Either may be nil.
	source, target *xmltree.Node
}

func newSegment(element *xmltree.Node) *segment {
	return &segment{element: element, source: cmp.Or(element.Child("seg-source"), element.Child("source")), target: element.Child("target")}
}

// isTranslated is false for a target that is a copy of the source and says that it is not done.
func (s *segment) isTranslated() bool {
	if s.source == nil || s.target == nil || corpus.IsBlank(s.target.InnerText()) {
		return false
	}
	state := cmp.Or(s.element.Attribute("state"), s.target.Attribute("state"))
	return !slices.Contains([]string{"new", "needs-translation", "initial"}, state) || s.target.InnerText() != s.source.InnerText()
}

// needsTarget is also true where there are only codes, whose partners may be in other targets.
func (s *segment) needsTarget(source []token, outer scope) bool {
	hasText := slices.ContainsFunc(source, func(t token) bool { return t.Kind == inline.Text && !corpus.IsBlank(t.Text) })
	hasCodes := s.source.Root() != nil || !corpus.IsBlank(s.source.InnerText())
	return hasText || hasCodes && outer.translates
}

// emptyParts yields each sentence that XLIFF 1 marks in the source and has left empty in the target.
func (s *segment) emptyParts() iter.Seq2[*xmltree.Node, *xmltree.Node] {
	return func(yield func(source, target *xmltree.Node) bool) {
		empty := map[string]*xmltree.Node{}
		for n := range s.target.All() {
			if isSentence(n) && len(n.Children) == 0 {
				empty[n.Attribute("mid")] = n
			}
		}
		for n := range s.source.All() {
			if target := empty[n.Attribute("mid")]; isSentence(n) && target != nil && !yield(n, target) {
				return
			}
		}
	}
}

func isSentence(n *xmltree.Node) bool { return n.Attribute("mtype") == "seg" }

// makeTarget returns the target. A new one follows the source, and is indented like it.
func (s *segment) makeTarget() *xmltree.Node {
	if s.target != nil {
		return s.target
	}
	s.target = s.element.NewElement("target")
	s.target.SetAttribute("xml:space", s.source.Attribute("space"))
	added, at := []*xmltree.Node{s.target}, slices.Index(s.element.Children, s.source)
	if at > 0 && !s.element.Children[at-1].IsElement() && s.element.Children[at-1].Text != "" {
		added = []*xmltree.Node{s.element.Children[at-1], s.target}
	}
	s.element.Children = slices.Insert(s.element.Children, at+1, added...)
	return s.target
}

func (s *segment) markForReview() {
	switch s.element.Name.Local {
	case "segment":
		s.element.SetAttribute("state", "translated")
		s.element.SetAttribute("subState", "docmt:needs-review")
	case "trans-unit":
		s.target.SetAttribute("state", "needs-review-translation")
		s.target.SetAttribute("state-qualifier", "leveraged-mt")
		if s.element.Attribute("approved") == "yes" {
			s.element.SetAttribute("approved", "no")
		}
	}
}
