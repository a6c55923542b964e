package markup

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"docmt/corpus/format"
)

// HTML reads a page or a fragment. It translates text, and the attributes that people read, and sets
// the page's language. Code, scripts, styles and elements with translate="no" stay as they are.
func HTML(in format.Input) iter.Seq2[format.Block, error] {
	stored, err := in.ReadAll()
	if err != nil {
		return func(yield func(format.Block, error) bool) { yield(format.Block{}, err) }
	}
	in.Bytes = bytes.NewReader(stored)
	return format.Whole(in.WithDeclaredEncoding(declaration), func(source string) ([]format.Block, error) {
		s := newScanner(in, source)
		s.asciiOnly = s.declareEncoding(len(stored) == len(source))
		s.isXML = strings.HasPrefix(source, "<?xml")
		if err := s.scanBlock(0, len(source)); err != nil {
			return nil, err
		}
		return s.blocks(), nil
	})
}

var (
	declaration = regexp.MustCompile(`(?i)<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?([\w.:-]+)`)
	wholePage   = regexp.MustCompile(`(?i)<(?:!doctype|html|head)[\s>]`)
)

// declareEncoding makes the page say that it is UTF-8. A page that was stored as ASCII and does not
// say so may be read in any encoding: it reports true for that, to keep it ASCII.
func (s *scanner) declareEncoding(storedAsIs bool) (asciiOnly bool) {
	head := s.source[:min(len(s.source), format.DeclarationBytes)]
	declarations := declaration.FindAllStringSubmatchIndex(head, -1)
	isUTF8 := func(m []int) bool { return strings.EqualFold(head[m[2]:m[3]], "utf-8") }
	isASCII := storedAsIs && utf8.RuneCountInString(s.source) == len(s.source)
	if isASCII && wholePage.MatchString(head) && (declarations == nil || !isUTF8(declarations[0])) {
		return true
	}
	for _, m := range declarations {
		if !isUTF8(m) {
			s.replace(m[2], m[3], "utf-8")
		}
	}
	return false
}

// htmlWriter returns a writer for text that must not hold the given characters, nor & < and >.
func (s *scanner) htmlWriter(reserved string) writer {
	return func(r *run, text format.Marked) string {
		var out strings.Builder
		for _, p := range r.parts(text) {
			if p.token != nil {
				out.WriteString(p.text)
				continue
			}
			for _, c := range p.text {
				switch name := entityNames[c]; {
				case name != "" && (c != '"' || reserved == `"`):
					out.WriteString(name)
				case strings.ContainsRune(reserved, c), s.asciiOnly && c >= utf8.RuneSelf:
					fmt.Fprintf(&out, "&#%d;", c)
				default:
					out.WriteRune(c)
				}
			}
		}
		return out.String()
	}
}

var entityNames = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;"}
