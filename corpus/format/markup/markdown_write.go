package markup

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"docmt/corpus/format"
)

// layout is what new text must fit: a paragraph, a heading or a cell.
type layout struct {
	// isInline says that the text follows a mark on its line, and so cannot start a block.
	isInline bool
	// reserved holds the characters that are always escaped.
	reserved string
	// newLine is a line end with the marks that start the next line, if the source was wrapped.
	newLine string
	margin  int
}

// Margins, in columns. A line beyond the widest is taken to hold a long address.
const narrowestMargin, widestMargin = 40, 100

func newLayout(source string, n ast.Node, lines []text.Segment) layout {
	l := layout{reserved: `\`, margin: narrowestMargin}
	if _, isCell := n.(*gfm.TableCell); isCell || n.Kind() == ast.KindHeading {
		before := strings.TrimRight(source[:lines[0].Start], " \t")
		l.reserved, l.isInline = `\|`, strings.HasSuffix(before, "|") || strings.HasSuffix(before, "#")
	}
	for _, line := range lines {
		raw := strings.TrimSpace(source[line.Start:line.Stop])
		if width := format.DisplayWidth(raw); width <= widestMargin {
			l.margin = max(l.margin, width)
		}
		// What the author escaped may mean something to another renderer, as $ does.
		for _, escape := range escapeOrEntity.FindAllString(raw, -1) {
			if escape[0] == '\\' && !strings.Contains(l.reserved+".!()-", escape[1:]) {
				l.reserved += escape[1:]
			}
		}
	}
	return l
}

// style is a way to write a run. Each is safer, and harder to read, than the one before.
type style int

const (
	asInSource style = iota
	escaped
	// starred writes * for _, which does not work inside a word.
	starred
	// tagged writes emphasis in HTML, which works anywhere.
	tagged
)

// write returns the plainest style that is rendered the same as the safest.
func (l layout) write(r *run, text format.Marked, check *checker) string {
	parts := r.parts(text)
	safest := l.inStyle(parts, tagged)
	for style := range tagged {
		if candidate := l.inStyle(parts, style); check.renderAlike(candidate, safest) {
			return l.wrap(candidate)
		}
	}
	return l.wrap(safest)
}

// softSpace stands for a space of the new text until it is wrapped. No source holds one.
const softSpace = "\x00"

var (
	// blockStart matches up to the character that would start a list, a quote or another block.
	blockStart = regexp.MustCompile(`^(?:[-#>=~|:+*_]|\[[ xX]\]|\d+[.)](?:\s|$))`)
	// closingHashes would be taken off a heading.
	closingHashes = regexp.MustCompile(`(^|` + softSpace + `)(#+)$`)
)

func (l layout) inStyle(parts []part, how style) string {
	var out []byte
	startsLine := !l.isInline
	for i, p := range parts {
		switch {
		case p.token == nil && startsLine:
			out = append(out, escapeBlockStart(l.escape(strings.TrimLeft(p.text, " "), how))...)
		case p.token == nil:
			text := l.escape(p.text, how)
			if how > asInSource && bytes.HasSuffix(out, []byte("]")) && strings.IndexAny(text, "(:") == 0 {
				text = `\` + text // it would go on with the link before it
			}
			out = append(out, text...)
		default:
			out = appendToken(out, parts, i, how)
		}
		if p.token != nil {
			startsLine = strings.ContainsAny(p.text, "\r\n") && strings.ContainsAny(p.text[len(p.text)-1:], whiteSpace+">")
		}
	}
	return closingHashes.ReplaceAllString(string(out), `$1\$2`)
}

func escapeBlockStart(text string) string {
	start := blockStart.FindString(strings.ReplaceAll(text, softSpace, " "))
	if at := strings.IndexFunc(start, func(r rune) bool { return r < '0' || r > '9' }); at >= 0 {
		return text[:at] + `\` + text[at:]
	}
	return text
}

func (l layout) escape(text string, how style) string {
	reserved := l.reserved
	if how > asInSource {
		reserved += "*_~`[]<&"
	}
	body, endsInBackslash := strings.CutSuffix(text, `\`)
	if text = escapeMarkdown(body, reserved); endsInBackslash {
		text += "&#92;" // goldmark misreads an escaped one before a hard line break
	}
	return strings.ReplaceAll(text, " ", softSpace)
}

func escapeMarkdown(text, reserved string) string {
	var out strings.Builder
	for i, c := range text {
		isHarmless := c == '&' && strings.HasPrefix(text[i:], "& ") || c == '_' && isInsideWord(text, i)
		if strings.ContainsRune(reserved, c) && !isHarmless {
			out.WriteByte('\\')
		}
		if c != 0 {
			out.WriteRune(c)
		}
	}
	return out.String()
}

func isInsideWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+1:])
	return hasLetters(string(before)) && hasLetters(string(after))
}

// labelWriter writes the description of an image or the title of a link.
func labelWriter(reserved string) writer {
	return func(r *run, text format.Marked) string {
		var out strings.Builder
		for _, p := range r.parts(text) {
			if p.token == nil {
				p.text = escapeMarkdown(p.text, reserved+`\|&`)
			}
			out.WriteString(p.text)
		}
		if mayStartLine := strings.ContainsAny(r.document.source[r.start-1:r.start], whiteSpace+">"); mayStartLine {
			return escapeBlockStart(out.String())
		}
		return out.String()
	}
}

func appendToken(out []byte, parts []part, i int, how style) []byte {
	t, text := parts[i].token, parts[i].text
	switch isEmphasis := t.markdown && (t.kind == opening || t.kind == closing) && t.name != "a"; {
	case t.ending != "":
		text = t.ending
	case t.name == bareAddress && t.markdown && !standsApart(parts, i):
		text = explicitAddress(text)
	case isEmphasis && how == starred:
		text = strings.ReplaceAll(text, "_", "*")
	case isEmphasis && how == tagged && t.kind == opening:
		text = "<" + t.name + ">"
	case isEmphasis && how == tagged:
		text = "</" + t.name + ">"
	}
	switch followsText := i > 0 && parts[i-1].token == nil; {
	case followsText && strings.HasPrefix(text, "[") && bytes.HasSuffix(out, []byte("!")) && !strings.HasPrefix(text, "[^"):
		return append(append(out[:len(out)-1], `\!`...), text...) // or the link would be an image
	case !followsText && strings.HasPrefix(text, "`") && bytes.HasSuffix(out, []byte("`")):
		return append(append(out, ' '), text...)
	}
	return append(out, text...)
}

var (
	beforeAddress = regexp.MustCompile(`[ (]$`)
	afterAddress  = regexp.MustCompile(`^[?!.,:)]*(?: |$)`)
)

// standsApart reports whether a bare address is still a link, and the same one, where it now is.
func standsApart(parts []part, i int) bool {
	isClear := func(k int, pattern *regexp.Regexp) bool {
		return k < 0 || k >= len(parts) || parts[k].token == nil && pattern.MatchString(parts[k].text) ||
			parts[k].token != nil && parts[k].token.kind >= lineBreak && strings.ContainsAny(parts[k].text, "\r\n")
	}
	endsBeforeToken := i+2 < len(parts) && !strings.Contains(parts[i+1].text, " ") && parts[i+1].token == nil
	return isClear(i-1, beforeAddress) && isClear(i+1, afterAddress) && (!endsBeforeToken || isClear(i+2, afterAddress))
}

func explicitAddress(address string) string {
	if strings.HasPrefix(address, "www.") && !strings.Contains(address, "@") {
		return "[" + escapeMarkdown(address, "*_~`[]") + "](http://" + address + ")"
	}
	return "<" + address + ">"
}

// safeLineStart matches the words that can start a line without starting a block.
var safeLineStart = regexp.MustCompile("^[*_`\\[(\"“„«]{0,2}\\pL")

// wrap breaks lines at the margin, if the source was wrapped.
func (l layout) wrap(text string) string {
	var out strings.Builder
	column := 0
	for i, word := range strings.FieldsFunc(text, func(r rune) bool { return r == 0 }) {
		head, _, _ := strings.Cut(word, "\n")
		followsLoneTag := i == 1 && strings.HasPrefix(text, "<") // which would start a block of HTML
		switch {
		case i == 0:
		case l.newLine != "" && column+1+format.DisplayWidth(head) > l.margin && safeLineStart.MatchString(word) && !followsLoneTag:
			out.WriteString(l.newLine)
			column = 0
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		if end := strings.LastIndexAny(word, "\r\n"); end >= 0 {
			word, column = strings.TrimLeft(word[end+1:], " \t>"), 0
		}
		column += format.DisplayWidth(word)
	}
	return out.String()
}
