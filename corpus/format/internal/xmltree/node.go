// Package xmltree edits XML in place. Every node keeps its own bytes, so a tree is written back
// exactly as it was read, but for what was changed.
package xmltree

import (
	"encoding/xml"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Namespace is that of the attributes xml:lang and xml:space.
const Namespace = "http://www.w3.org/XML/1998/namespace"

// Node is an element, a piece of text, or something else such as a comment.
type Node struct {
	// Name is that of an element, with its namespace resolved.
	Name xml.Name
	// Text is the decoded content of a text or CDATA node.
	Text string
	// Children may be changed freely, and a node may be put in several places.
	Children []*Node
	// Line is where the node starts in the document, from 1.
	Line int

	attributes []xml.Attr
	start, end string // the tags as written; start is all of a node that is no element
}

var (
	escapes          = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attributeEscapes = strings.NewReplacer(`"`, "&quot;", "\n", "&#10;", "\t", "&#9;")
)

// Escape returns text as XML, without the characters that XML cannot hold.
func Escape(text string) string {
	return escapes.Replace(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == '\uFFFE' || r == '\uFFFF' {
			return -1
		}
		return r
	}, text))
}

// NewText returns a text node.
func NewText(text string) *Node { return &Node{Text: text, start: Escape(text)} }

// NewRaw returns a node that is written as markup, which must be well formed.
func NewRaw(markup string) *Node { return &Node{start: markup} }

// NewElement returns an element in the namespace of n, to be put inside n.
func (n *Node) NewElement(local string, children ...*Node) *Node {
	tag := n.Prefix() + local
	return &Node{Name: xml.Name{Space: n.Name.Space, Local: local}, Children: children, start: "<" + tag + ">", end: "</" + tag + ">"}
}

// With returns a copy of the element that has these children.
func (n *Node) With(children ...*Node) *Node {
	other := *n
	other.Children = children
	return &other
}

// IsElement reports whether n is an element.
func (n *Node) IsElement() bool { return n.Name.Local != "" }

// Prefix returns the namespace prefix of an element with its colon, or "".
func (n *Node) Prefix() string { return n.tag()[:len(n.tag())-len(n.Name.Local)] }

func (n *Node) tag() string { return n.start[1:strings.IndexAny(n.start, " \t\r\n/>")] }

// Root returns the first element among the children, or nil.
func (n *Node) Root() *Node {
	if i := slices.IndexFunc(n.Children, (*Node).IsElement); i >= 0 {
		return n.Children[i]
	}
	return nil
}

// Child returns the first child with this name in the namespace of n. It returns nil if there is
// none, or if n is nil.
func (n *Node) Child(local string) *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.Name == (xml.Name{Space: n.Name.Space, Local: local}) {
			return child
		}
	}
	return nil
}

// All yields n and everything inside it, in document order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}

// InnerText returns all the text inside n.
func (n *Node) InnerText() string {
	var text strings.Builder
	for node := range n.All() {
		text.WriteString(node.Text)
	}
	return text.String()
}

// Attribute returns the value of the attribute with this local name that is in no namespace, in
// that of the element or in that of XML itself. It returns "" if there is none, or if n is nil.
func (n *Node) Attribute(local string) string {
	if n == nil {
		return ""
	}
	for _, a := range n.attributes {
		if a.Name.Local == local && (a.Name.Space == "" || a.Name.Space == n.Name.Space || a.Name.Space == Namespace) {
			return a.Value
		}
	}
	return ""
}

var attributePattern = regexp.MustCompile(`\s*([^\s=]+)\s*=\s*("[^"]*"|'[^']*')`)

// SetAttribute sets an attribute, named as it is written, in the start tag; an empty value removes
// it. Attribute goes on returning the value that was read.
func (n *Node) SetAttribute(name, value string) {
	quoted := `"` + attributeEscapes.Replace(Escape(value)) + `"`
	at := len("<") + len(n.tag())
	head, list := n.start[:at], n.start[at:]
	last := 0
	for _, m := range attributePattern.FindAllStringSubmatchIndex(list, -1) {
		if last = m[1]; list[m[2]:m[3]] != name {
			continue
		}
		if value == "" {
			n.start = head + list[:m[0]] + list[last:]
		} else if list[m[4]+1:last-1] != value {
			n.start = head + list[:m[4]] + quoted + list[last:]
		}
		return
	}
	if value != "" {
		n.start = head + list[:last] + " " + name + "=" + quoted + list[last:]
	}
}

// String returns the node as XML.
func (n *Node) String() string {
	var out strings.Builder
	n.write(&out)
	return out.String()
}

// Tags returns what is written before and after the children.
func (n *Node) Tags() (start, end string) {
	if n.IsElement() && n.end == "" && len(n.Children) > 0 { // it was read as <name/>
		return strings.TrimSuffix(n.start, "/>") + ">", "</" + n.tag() + ">"
	}
	return n.start, n.end
}

func (n *Node) write(out *strings.Builder) {
	start, end := n.Tags()
	out.WriteString(start)
	for _, child := range n.Children {
		child.write(out)
	}
	out.WriteString(end)
}
