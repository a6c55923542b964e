package xliff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"docmt/corpus/format"
	"docmt/corpus/format/internal/bilingual"
	"docmt/corpus/format/internal/inline"
	"docmt/corpus/format/internal/xmltree"
)

// token is a piece of a source or a target. Its Code is XML.
type token = bilingual.Token

// lexer cuts the contents of one unit into tokens.
type lexer struct {
	text bilingual.Lexer
	// annotations are the <sm> markers that say whether to translate, and have not ended.
	annotations []*xmltree.Node
}

func (l *lexer) tokens(parent *xmltree.Node, outer scope) []token {
	return l.appendContent(nil, parent, outer.enter(parent))
}

func (l *lexer) appendContent(tokens []token, parent *xmltree.Node, s scope) []token {
	var text strings.Builder // CDATA sections and comments cut it into several nodes
	for _, n := range parent.Children {
		if text.WriteString(n.Text); n.IsElement() {
			tokens = l.appendElement(l.appendText(tokens, text.String(), s), n, s)
			text.Reset()
		}
	}
	return l.appendText(tokens, text.String(), s)
}

func (l *lexer) appendText(tokens []token, text string, s scope) []token {
	if len(l.annotations) > 0 {
		s = s.enter(l.annotations[len(l.annotations)-1])
	}
	if body := strings.TrimSpace(text); body != "" && !s.translates {
		before, after, _ := strings.Cut(text, body)
		return append(tokens, token{Text: before}, token{Kind: inline.Verbatim, Text: body}, token{Text: after})
	}
	for _, t := range l.text.Tokens(text) {
		if t.Kind == inline.LineEnd && !s.preservesSpace && !strings.HasSuffix(t.Text, "\n") {
			t.Kind = inline.Break // the XML was indented
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func (l *lexer) appendElement(tokens []token, n *xmltree.Node, s scope) []token {
	start, end := n.Tags()
	switch name := n.Name.Local; {
	case isSentence(n) || name == "sub":
		tokens = l.appendContent(append(tokens, token{Kind: inline.Stop, Code: start}), n, s)
		return append(tokens, token{Kind: inline.Stop, Code: end})
	case n.Child("sub") != nil:
		return l.appendSubFlows(tokens, n, s)
	case n.Attribute("mtype") == "protected":
		return append(tokens, token{Kind: inline.Verbatim, Text: n.InnerText(), Code: n.String()})
	case len(n.Children) > 0 && (name == "g" || name == "pc" || name == "mrk"):
		tokens = append(tokens, token{Kind: inline.Open, Key: start, Code: start, Ordered: keepsOrder(n)})
		return append(l.appendContent(tokens, n, s.enter(n)), token{Kind: inline.Close, Key: start, Code: end})
	case name == "sm" && n.Attribute("translate") != "" && len(l.annotations) < format.MaxDepth:
		l.annotations = append(l.annotations, n)
	case name == "em":
		l.annotations = slices.DeleteFunc(l.annotations, func(sm *xmltree.Node) bool { return sm.Attribute("id") == n.Attribute("startRef") })
	}
	return append(tokens, code(n))
}

// appendSubFlows adds a code that has text of its own, such as an image with a description.
func (l *lexer) appendSubFlows(tokens []token, n *xmltree.Node, s scope) []token {
	start, end := n.Tags()
	tokens = append(tokens, token{Kind: inline.Stop, Code: start})
	for _, child := range n.Children {
		if child.Name.Local == "sub" {
			tokens = l.appendElement(tokens, child, s)
		} else {
			tokens = append(tokens, token{Kind: inline.Stop, Code: child.String()})
		}
	}
	return append(tokens, token{Kind: inline.Stop, Code: end})
}

func keepsOrder(n *xmltree.Node) bool { return cmp.Or(n.Attribute("canReorder"), "yes") != "yes" }

// pairedID matches the ids that Angular gives to the two ends of an HTML element.
var pairedID = regexp.MustCompile(`^(START|CLOSE)_(.*?)(?:_\d+)?$`)

// code returns the token for an element that is copied whole.
func code(n *xmltree.Node) token {
	t := token{Kind: inline.Point, Code: n.String(), Ordered: true}
	switch name := n.Name.Local; name {
	case "bpt", "bx", "sc", "sm":
		t.Kind, t.Key, t.Ordered = inline.Open, cmp.Or(n.Attribute("rid"), n.Attribute("id")), keepsOrder(n)
	case "ept", "ex", "ec", "em":
		t.Kind, t.Key = inline.Close, cmp.Or(n.Attribute("startRef"), n.Attribute("rid"), n.Attribute("id"))
	case "x", "ph":
		t = placeholder(n)
		t.Code = n.String()
	}
	return t
}

// placeholder returns a token that acts like the text that the element stands for, or like a word.
func placeholder(n *xmltree.Node) token {
	original := cmp.Or(n.InnerText(), n.Attribute("equiv-text"), n.Attribute("equiv"), n.Attribute("disp"), "{"+n.Attribute("id")+"}")
	t := token{Kind: inline.Verbatim, Text: original}
	if m := pairedID.FindStringSubmatch(n.Attribute("id")); m != nil {
		return token{Kind: map[string]inline.Kind{"START": inline.Open, "CLOSE": inline.Close}[m[1]], Key: m[2]}
	}
	if n.Attribute("ctype") == "lb" || n.Attribute("subType") == "xlf:lb" {
		return token{Kind: inline.LineEnd}
	}
	if same := new(bilingual.Lexer).Tokens(original); len(same) == 1 && same[0].Kind != inline.Text {
		t = same[0]
	}
	t.Ordered = t.Ordered || keepsOrder(n)
	return t
}

// words returns the text of tokens as context.
func words(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		switch t.Kind {
		case inline.Text, inline.Verbatim:
			text.WriteString(t.Text)
		case inline.Break, inline.Stop, inline.LineEnd:
			text.WriteString(" ")
		}
	}
	return text.String()
}

func write(tokens []token) *xmltree.Node {
	var content strings.Builder
	for _, t := range tokens {
		content.WriteString(cmp.Or(t.Code, xmltree.Escape(t.Text)))
	}
	return xmltree.NewRaw(content.String())
}
