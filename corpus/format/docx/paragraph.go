package docx

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"docmt/corpus/format/internal/inline"
	"docmt/corpus/format/internal/xmltree"
)

// token is a piece of a paragraph.
type token = inline.Token[code]

// code is how a token is written. With no field set, its Text is.
type code struct {
	// atoms are copied.
	atoms []atom
	// enters starts a container or a stretch of other formatting, and leaves ends it.
	enters *container
	leaves bool
}

func lexParagraph(p *xmltree.Node) (*container, []token) {
	if codeStyle.MatchString(p.Child("pPr").Child("pStyle").Attribute("val")) {
		return nil, nil
	}
	var tokens []token
	top, atoms := newContainer(p, atom{})
	(&lexer{tokens: &tokens, container: top, look: top.format.look}).addAll(atoms)
	return top, tokens
}

// lexer makes the tokens of one container. Text that looks like most of the container's is plain,
// and each stretch that looks otherwise is markup, however many runs Word made of it.
type lexer struct {
	tokens    *[]token
	container *container
	// look is that of the last text.
	look string
	// held are the marks and single spaces since then, which do not end a stretch.
	held []token
}

func (l *lexer) addAll(atoms []atom) {
	fields := findFields(atoms)
	for i := 0; i < len(atoms); {
		size := 1
		if f := fields[i]; f != nil {
			size = l.addField(atoms, i, f) - i
		} else {
			l.addAtom(atoms[i])
		}
		i += size
	}
	l.add()
}

// add ends the current stretch, and adds tokens.
func (l *lexer) add(tokens ...token) {
	if plain := l.container.format.look; l.look != plain {
		*l.tokens, l.look = append(*l.tokens, token{Kind: inline.Close, Key: "look", Code: code{leaves: true}}), plain
	}
	*l.tokens, l.held = append(append(*l.tokens, l.held...), tokens...), nil
}

// key keeps the two ends of a range from being paired across the edge of a container.
func (l *lexer) key(name string) string { return fmt.Sprintf("%p %s", l.container, name) }

// addField returns the index of the atom after those that it took.
func (l *lexer) addField(atoms []atom, first int, f *field) (next int) {
	if f.result > 0 && (f.end == 0 || showsProse.MatchString(f.instruction.String())) {
		l.add(token{Kind: inline.Open, Key: l.key("field"), Code: code{atoms: atoms[first:f.result]}})
		return f.result
	}
	next = max(f.end, first+1)
	var shown strings.Builder
	for _, a := range atoms[first:next] {
		shown.WriteString(a.text())
	}
	l.addCopy(shown.String(), atoms[first:next]...)
	return next
}

// halfOfPair matches the names of the marks that must stay in order, such as bookmarkStart.
var halfOfPair = regexp.MustCompile(`Start$|End$|^fldChar$|^instrText$`)

// addCopy adds atoms that are not translated, as a word if they show any text.
func (l *lexer) addCopy(shown string, atoms ...atom) {
	if shown == "" {
		l.held = append(l.held, token{Kind: inline.Point, Ordered: halfOfPair.MatchString(atoms[0].name()), Code: code{atoms: atoms}})
	} else {
		l.add(token{Kind: inline.Verbatim, Text: shown, Code: code{atoms: atoms}})
	}
}

var containers = []string{"hyperlink", "ins", "moveTo", "sdt", "smartTag", "customXml", "fldSimple", "dir", "bdo"}

func (l *lexer) addAtom(a atom) {
	copied := code{atoms: []atom{a}}
	switch name, text := a.name(), a.text(); {
	case a.isHidden() && text != "":
		l.addCopy("", a)
	case a.isCode() && text != "":
		l.addCopy(text, a)
	case text != "" || name == "t":
		l.addText(a, text)
	case name == "oMath", name == "fldSimple" && !showsProse.MatchString(a.node.Attribute("instr")):
		l.addCopy(a.node.InnerText(), a)
	case slices.Contains(containers, name) && a.run == nil:
		l.addContainer(a.node)
	case name == "commentRangeStart":
		l.add(token{Kind: inline.Open, Key: l.key(a.node.Attribute("id")), Code: copied})
	case name == "commentRangeEnd":
		l.add(token{Kind: inline.Close, Key: l.key(a.node.Attribute("id")), Code: copied})
	case a.fieldMark() == "end":
		l.add(token{Kind: inline.Close, Key: l.key("field"), Code: copied})
	case name == "br" || name == "cr":
		l.add(token{Kind: inline.LineEnd, Code: copied})
	case name == "tab" || name == "ptab" || name == "oMathPara":
		l.add(token{Kind: inline.Stop, Code: copied})
	default:
		l.addCopy("", a)
	}
}

func (l *lexer) addContainer(element *xmltree.Node) {
	inner, atoms := newContainer(element, l.container.format)
	key := l.key("container")
	l.add(token{Kind: inline.Open, Key: key, Code: code{enters: inner}})
	(&lexer{tokens: l.tokens, container: inner, look: inner.format.look}).addAll(atoms)
	l.add(token{Kind: inline.Close, Key: key, Code: code{leaves: true}})
}

// gap matches white space that lays text out, which a model would drop.
var gap = regexp.MustCompile(` *\t\s*| {4,}`)

func (l *lexer) addText(a atom, text string) {
	if text == " " || text == "" {
		l.held = append(l.held, token{Text: text})
		return
	}
	if a.look != l.look {
		if l.add(); a.look != l.look {
			l.add(token{Kind: inline.Open, Key: "look", Code: code{enters: &container{format: a}}})
			l.look = a.look
		}
	}
	*l.tokens, l.held = append(*l.tokens, l.held...), nil
	at := 0
	for _, m := range gap.FindAllStringIndex(text, -1) {
		*l.tokens, at = append(*l.tokens, token{Text: text[at:m[0]]}, token{Kind: inline.Stop, Text: text[m[0]:m[1]]}), m[1]
	}
	*l.tokens = append(*l.tokens, token{Text: text[at:]})
}
