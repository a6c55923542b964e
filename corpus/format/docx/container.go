package docx

import (
	"cmp"
	"slices"
	"strings"

	"docmt/corpus"
	"docmt/corpus/format/internal/xmltree"
)

// container is an element that holds runs, such as a paragraph, a hyperlink or a tracked insertion.
// With no element, it is a stretch of runs that look the same.
type container struct {
	element *xmltree.Node
	// format is an atom whose run is the model for those of new text.
	format atom
}

// isProperties is true for the children that describe a container, and come before its content.
func isProperties(n *xmltree.Node) bool {
	return strings.HasSuffix(n.Name.Local, "Pr") || n.Name.Local == "fldData"
}

// newContainer also returns the content. The format is that of most of its text, or else outer.
func newContainer(element *xmltree.Node, outer atom) (*container, []atom) {
	content := cmp.Or(element.Child("sdtContent"), element).Children
	atoms := atomsOf(slices.DeleteFunc(slices.Clone(content), isProperties))
	c, sizes := &container{element: element, format: outer}, map[string]int{}
	most := 0
	for _, a := range atoms {
		if a.isHidden() || a.isCode() || corpus.IsBlank(a.text()) {
			continue
		}
		if sizes[a.look] += 1 + len(a.text()); a.showsOnSpaces() {
			sizes[a.look] = 1 // a last resort, since the spaces between spans get this format
		}
		if sizes[a.look] > most {
			c.format, most = a, sizes[a.look]
		}
	}
	return c, atoms
}

// around returns the container with new content.
func (c *container) around(content []*xmltree.Node) []*xmltree.Node {
	if c.element == nil {
		return content
	}
	if holder := c.element.Child("sdtContent"); holder != nil {
		unbind(c.element)
		content = []*xmltree.Node{holder.With(content...)}
	}
	properties := slices.DeleteFunc(slices.Clone(c.element.Children), func(n *xmltree.Node) bool { return !isProperties(n) })
	return []*xmltree.Node{c.element.With(append(properties, content...)...)}
}

// rebuild returns a paragraph with tokens for its content.
func (c *container) rebuild(tokens []token) *xmltree.Node {
	content, _ := c.build(tokens, c.element)
	return c.around(content)[0]
}

// build makes nodes of the tokens up to the one that leaves c, and returns those after it.
func (c *container) build(tokens []token, paragraph *xmltree.Node) (content []*xmltree.Node, rest []token) {
	for len(tokens) > 0 {
		t := tokens[0]
		switch tokens = tokens[1:]; {
		case t.Code.leaves:
			return content, tokens
		case t.Code.enters != nil:
			var inner []*xmltree.Node
			inner, tokens = t.Code.enters.build(tokens, paragraph)
			content = append(content, t.Code.enters.around(inner)...)
		case t.Code.atoms != nil:
			for _, a := range t.Code.atoms {
				content = append(content, a.inRun(a.node))
			}
		default:
			content = append(content, c.newRun(paragraph, t.Text))
		}
	}
	return content, nil
}

func (c *container) newRun(paragraph *xmltree.Node, text string) *xmltree.Node {
	element := paragraph.NewElement("t", xmltree.NewText(text))
	element.SetAttribute("xml:space", "preserve")
	if c.format.run == nil {
		return paragraph.NewElement("r", element)
	}
	return c.format.inRun(element)
}
