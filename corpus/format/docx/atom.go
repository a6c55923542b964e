package docx

import (
	"regexp"
	"slices"
	"strings"

	"docmt/corpus/format/internal/xmltree"
)

// atom is one thing in a run, such as text or a tab, or an element that stands beside the runs.
type atom struct {
	node *xmltree.Node
	// run is nil for an element beside the runs.
	run *xmltree.Node
	// properties is the formatting of the run, if it has any.
	properties *xmltree.Node
	// look is the same for runs that look the same.
	look string
}

// noise is what Word writes into the middle of sentences, and makes again when it needs it.
var noise = []string{"proofErr", "lastRenderedPageBreak", "softHyphen"}

// atomsOf takes apart the runs among nodes.
func atomsOf(nodes []*xmltree.Node) []atom {
	var atoms []atom
	for _, n := range nodes {
		if n.Name.Local != "r" {
			atoms = append(atoms, atom{node: n})
			continue
		}
		properties := n.Child("rPr")
		look := lookOf(properties)
		for _, child := range n.Children {
			if child != properties {
				atoms = append(atoms, atom{node: child, run: n, properties: properties, look: look})
			}
		}
	}
	return slices.DeleteFunc(atoms, func(a atom) bool { return !a.node.IsElement() || slices.Contains(noise, a.name()) })
}

// unseen matches the properties of a run that do not show.
var unseen = regexp.MustCompile(`^<\w+:(?:lang\b|noProof\b|rFonts \w+:hint="\w+"\s*/>)`)

func lookOf(properties *xmltree.Node) string {
	if properties == nil {
		return ""
	}
	var look strings.Builder
	for _, property := range properties.Children {
		if written := property.String(); property.IsElement() && !unseen.MatchString(written) {
			look.WriteString(written)
		}
	}
	return look.String()
}

func (a atom) name() string { return a.node.Name.Local }

// text returns what the atom adds to a sentence. The reading above Japanese words is left out.
func (a atom) text() string {
	switch {
	case a.run == nil:
		return ""
	case a.name() == "t":
		return a.node.InnerText()
	case a.name() == "noBreakHyphen":
		return "-"
	case a.name() == "ruby" && a.node.Child("rubyBase") != nil:
		return a.node.Child("rubyBase").InnerText()
	default:
		return ""
	}
}

func (a atom) isHidden() bool {
	vanish := a.properties.Child("vanish")
	return vanish != nil && !slices.Contains([]string{"0", "false", "off"}, vanish.Attribute("val"))
}

func (a atom) showsOnSpaces() bool {
	return slices.ContainsFunc([]string{"u", "strike", "highlight"}, func(name string) bool { return a.properties.Child(name) != nil })
}

// codeStyle matches the styles that Word and pandoc give to program text.
var codeStyle = regexp.MustCompile(`^(?:HTML(?:Code|Preformatted)|VerbatimChar|SourceCode|Code(?:Char)?)$`)

func (a atom) isCode() bool {
	return codeStyle.MatchString(a.properties.Child("rStyle").Attribute("val"))
}

// inRun puts content in a run like the atom's.
func (a atom) inRun(content *xmltree.Node) *xmltree.Node {
	switch {
	case a.run == nil:
		return content
	case a.properties == nil:
		return a.run.With(content)
	default:
		return a.run.With(a.properties, content)
	}
}
