// Package xliff reads XLIFF 1.2 and 2.0, and the versions next to them. It fills the empty targets,
// and marks them for review.
package xliff

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/internal/bilingual"
	"docmt/corpus/format/internal/inline"
	"docmt/corpus/format/internal/xmltree"
)

// Read reads an XLIFF file.
func Read(in format.Input) iter.Seq2[format.Block, error] {
	in = in.WithDeclaredEncoding(xmltree.DeclaredEncoding)
	return format.Whole(in, func(text string) ([]format.Block, error) {
		if corpus.IsBlank(text) {
			return []format.Block{format.Frame(text)}, nil
		}
		document, err := new(xmltree.Parser).Parse(text)
		if err != nil {
			return nil, err
		}
		r := &reader{in: in}
		if err := r.addRoot(document.Root()); err != nil {
			return nil, err
		}
		return append(r.blocks, inline.Last(document.String)), nil
	})
}

// reader makes the blocks of a document.
type reader struct {
	in     format.Input
	blocks []format.Block
}

func (r *reader) addRoot(root *xmltree.Node) error {
	if root.Name.Local != "xliff" {
		return fmt.Errorf("is not XLIFF: its root element is <%s>", root.Name.Local)
	}
	isVersion2 := strings.HasPrefix(root.Attribute("version"), "2") || strings.Contains(root.Name.Space, "document:2")
	if isVersion2 {
		if err := r.label(root, "trgLang"); err != nil {
			return err
		}
	}
	for _, file := range children(root, "file") {
		if !isVersion2 {
			if err := r.label(file, "target-language"); err != nil {
				return err
			}
		}
		first := len(r.blocks)
		if r.addUnits(file, scope{translates: true}.enter(root)); first < len(r.blocks) {
			r.blocks[first].StartsDocument = true
		}
	}
	return nil
}

// children returns the children of parent that have one of these names in its namespace.
func children(parent *xmltree.Node, names ...string) []*xmltree.Node {
	return slices.DeleteFunc(slices.Clone(parent.Children), func(n *xmltree.Node) bool {
		return n.Name.Space != parent.Name.Space || !slices.Contains(names, n.Name.Local)
	})
}

// label names the target language in an attribute of element, and on the targets that name theirs.
func (r *reader) label(element *xmltree.Node, attribute string) error {
	var targets []*xmltree.Node
	hasTranslations := false
	for n := range element.All() {
		if slices.Contains([]string{"trans-unit", "segment", "ignorable"}, n.Name.Local) {
			targets = append(targets, children(n, "target")...)
			hasTranslations = hasTranslations || newSegment(n).isTranslated()
		}
	}
	needed, err := bilingual.NeedsLabel(r.in, element.Attribute(attribute), hasTranslations)
	if !needed {
		return err
	}
	element.SetAttribute(attribute, r.in.TargetLanguage)
	for _, target := range targets {
		if target.Attribute("lang") != "" {
			target.SetAttribute("xml:lang", r.in.TargetLanguage)
		}
	}
	return nil
}

// scope is what an element inherits.
type scope struct {
	translates, preservesSpace bool
}

func (s scope) enter(n *xmltree.Node) scope {
	if value := n.Attribute("translate"); value != "" {
		s.translates = value != "no"
	}
	if value := n.Attribute("space"); value != "" {
		s.preservesSpace = value == "preserve"
	}
	return s
}

func (r *reader) addUnits(n *xmltree.Node, outer scope) {
	inner := outer.enter(n)
	switch n.Name.Local {
	case "trans-unit":
		// In a converted gettext catalog, one unit holds the header.
		if inner.translates && n.Attribute("restype") != "x-gettext-domain-header" {
			r.addSegment(newSegment(n), inner, new(lexer))
		}
	case "unit":
		sources := new(lexer) // an annotation may run through several segments
		for _, part := range children(n, "segment", "ignorable") {
			r.addSegment(newSegment(part), inner, sources)
		}
	default:
		for _, child := range children(n, "body", "group", "bin-unit", "trans-unit", "unit") {
			r.addUnits(child, inner)
		}
	}
}

func (r *reader) addSegment(s *segment, outer scope, l *lexer) {
	switch {
	case s.source == nil:
	case r.in.Revise:
		if s.isTranslated() {
			r.fill(s, s.target, l.tokens(s.target, outer), func() *xmltree.Node { return s.target })
		}
	case s.isTranslated() && !r.in.Overwrite:
		source := l.tokens(s.source, outer)
		r.blocks = append(r.blocks, bilingual.Context(words(source), words(new(lexer).tokens(s.target, outer)), s.source.Line))
		for source, target := range s.emptyParts() {
			r.fill(s, source, new(lexer).tokens(source, outer), func() *xmltree.Node { return target })
		}
	default:
		if tokens := l.tokens(s.source, outer); s.needsTarget(tokens, outer) {
			r.fill(s, s.source, tokens, s.makeTarget)
		}
	}
}

// fill adds a block whose translation becomes the content of the element that into returns.
func (r *reader) fill(s *segment, from *xmltree.Node, tokens []token, into func() *xmltree.Node) {
	r.blocks = append(r.blocks, bilingual.Block(tokens, from.Line, func(translation []token, changed bool) {
		if changed || r.in.TargetLanguage != "" && !r.in.Revise {
			into().Children = []*xmltree.Node{write(translation)}
			s.markForReview()
		}
	}))
}
