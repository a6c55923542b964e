// Package docx reads Word documents. A block is a paragraph, and only the paragraphs whose text
// changes are written anew.
package docx

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/internal/inline"
	"docmt/corpus/format/internal/xmltree"
)

// Read reads a DOCX file.
func Read(in format.Input) iter.Seq2[format.Block, error] {
	return format.AtOnce(func() ([]format.Block, error) { return read(in) })
}

func read(in format.Input) ([]format.Block, error) {
	stored, err := in.ReadAll()
	if err != nil {
		return nil, err
	}
	r := &reader{in: in}
	if r.archive, err = openArchive(stored); err == nil {
		err = r.addParts()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	return append(r.blocks, format.Block{Splice: func(w io.Writer, _ string) error { return r.archive.write(w) }}), nil
}

// reader makes the blocks of a document.
type reader struct {
	in      format.Input
	archive *archive
	blocks  []format.Block
}

// otherText names, by the type of their parts, the things whose text is not translated.
var otherText = []struct{ kind, name string }{{"chart", "charts"}, {"diagramData", "SmartArt"}, {"aFChunk", "embedded documents"}}

func (r *reader) addParts() error {
	top, err := r.archive.related("")
	if err != nil {
		return err
	}
	var body *xmltree.Node
	main := top["officeDocument"]
	if len(main) > 0 {
		if body, err = r.archive.parse(main[0]); err != nil {
			return err
		}
	}
	if body.Child("body") == nil {
		return errors.New("is not a Word document: the archive has no document body")
	}
	parts, err := r.archive.related(main[0])
	if err != nil {
		return err
	}
	for _, other := range otherText {
		if parts[other.kind] != nil {
			r.in.Notef(0, "the text in its %s was not translated", other.name)
		}
	}
	r.addPart(body)
	for _, name := range slices.Concat(parts["footnotes"], parts["endnotes"], parts["comments"], parts["header"], parts["footer"], parts["styles"]) {
		root, err := r.archive.parse(name)
		if err != nil {
			return err
		} else if root != nil {
			r.addPart(root)
		}
	}
	return nil
}

func (r *reader) addPart(root *xmltree.Node) {
	setLanguage(root, r.in.TargetLanguage)
	r.addInside(root, root.Name.Space, nil)
}

// addInside adds the paragraphs in n, each before those of its text boxes. controls are the
// content controls around n.
func (r *reader) addInside(n *xmltree.Node, namespace string, controls []*xmltree.Node) {
	switch isWord := n.Name.Space == namespace; {
	case isWord && n.Name.Local == "p":
		r.addParagraph(n, controls)
	case isWord && n.Name.Local == "sdt":
		controls = append(slices.Clip(controls), n)
	case n.Name.Local == "docPr":
		r.addDescription(n)
	}
	for _, child := range n.Children {
		r.addInside(child, namespace, controls)
	}
}

func (r *reader) addParagraph(p *xmltree.Node, controls []*xmltree.Node) {
	top, tokens := lexParagraph(p)
	if corpus.IsBlank(inline.Plain(tokens)) {
		return
	}
	r.blocks = append(r.blocks, inline.Block(tokens, 0, func(translation []token, changed bool) {
		if changed {
			p.Children = top.rebuild(translation).Children
			for _, control := range controls {
				unbind(control)
			}
		}
	}))
}

// addDescription adds the alternative text of a picture.
func (r *reader) addDescription(picture *xmltree.Node) {
	if text := picture.Attribute("descr"); !corpus.IsBlank(text) {
		r.blocks = append(r.blocks, inline.Block([]token{{Text: text}}, 0, func(translation []token, changed bool) {
			if changed {
				picture.SetAttribute("descr", inline.Plain(translation))
			}
		}))
	}
}

// unbind detaches a content control from the document property that Word would fill it from, such
// as the title, which would bring the source text back.
func unbind(control *xmltree.Node) {
	if properties := control.Child("sdtPr"); properties != nil {
		properties.Children = slices.DeleteFunc(properties.Children, func(n *xmltree.Node) bool { return n.Name.Local == "dataBinding" })
	}
}
