package markup

import (
	"bytes"
	"iter"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"docmt/corpus"
	"docmt/corpus/format"
)

// Markdown reads CommonMark with GitHub's tables, task lists, strikethrough and footnotes. Code,
// addresses, formulas and front matter stay as they are. HTML in it is read as HTML does.
func Markdown(in format.Input) iter.Seq2[format.Block, error] {
	return format.Whole(in, func(source string) ([]format.Block, error) {
		r := &markdownReader{scanner: newScanner(in, source), definitions: parser.NewContext()}
		r.places = map[ast.Node]corpus.Span{}
		parsed := forParser(source)
		if r.pieces = bytes.Count(parsed, []byte("\n")); r.pieces > maxPieces {
			return nil, errTooManyPieces
		}
		root := newParser(&r.parsing).Parse(text.NewReader(parsed), parser.WithContext(r.definitions))
		if r.err != nil {
			return nil, r.errorAt(r.errOffset, r.err)
		}
		r.text = withoutContainerMarks(parsed, root)
		if err := ast.Walk(root, r.addBlock); err != nil {
			return nil, err
		}
		r.checker, r.parsing = newChecker(r.definitions), parsing{} // which lets the tree go
		return r.blocks(), nil
	})
}

type markdownReader struct {
	*scanner
	parsing
	definitions parser.Context
	checker     *checker
	// notedAnchors says that the user has been told about links to headings.
	notedAnchors bool
}

// withoutContainerMarks puts spaces for what stands between the lines of a block, such as >.
func withoutContainerMarks(parsed []byte, root ast.Node) string {
	text := bytes.Clone(parsed)
	_ = ast.Walk(root, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		if n.Type() == ast.TypeInline {
			return ast.WalkSkipChildren, nil
		}
		for lines, i := linesOf(n), 1; i < len(lines); i++ {
			blankOut(text[min(lines[i-1].Stop, lines[i].Start):lines[i].Start])
		}
		return ast.WalkContinue, nil
	})
	return string(text)
}

func linesOf(n ast.Node) []text.Segment {
	lines := n.Lines().Sliced(0, n.Lines().Len())
	if block, ok := n.(*ast.HTMLBlock); ok && block.HasClosure() {
		return append(lines[:len(lines):len(lines)], block.ClosureLine)
	}
	return lines
}

func (r *markdownReader) addBlock(n ast.Node, entering bool) (ast.WalkStatus, error) {
	lines := linesOf(n)
	if !entering || len(lines) == 0 {
		return ast.WalkContinue, nil
	}
	start, end := lines[0].Start, lines[len(lines)-1].Stop
	switch n := n.(type) {
	case *ast.HTMLBlock:
		return ast.WalkSkipChildren, r.addHTMLBlock(start, end)
	case *ast.LinkReferenceDefinition:
		if len(n.Title) > 0 && len(n.Destination) > len("#") { // [//]: # (a comment)
			r.addTitle(start, end)
		}
	default:
		if isFormula := strings.HasPrefix(r.text[start:], "$$") && strings.HasSuffix(r.text[:end], "$$"); !n.IsRaw() && !isFormula {
			return ast.WalkSkipChildren, r.addParagraph(n, lines)
		}
	}
	return ast.WalkSkipChildren, nil
}

// addHTMLBlock leaves the first tag with the space after it, as its line makes the block HTML.
func (r *markdownReader) addHTMLBlock(start, end int) error {
	opensBlock := true
	endRun := func() {
		if opensBlock {
			for i, t := range r.tokens {
				if t.kind != space && (t.kind != kept || strings.TrimSpace(t.text) != "") {
					r.tokens[i].kind = stop
					break
				}
			}
		}
		opensBlock = false
		r.endRun()
	}
	err := r.scan(start, end, func(token) { endRun() })
	endRun()
	return err
}

// title matches one at the end of a link or a definition.
var title = regexp.MustCompile(`(?s)\s(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|\(((?:[^()\\]|\\.)*)\))\s*$`)

// addTitle adds a run for the title that ends text[start:end].
func (r *markdownReader) addTitle(start, end int) {
	m := title.FindStringSubmatchIndex(r.text[start:end])
	for i := 2; i < len(m) && !r.current().isKept(); i += 2 {
		if m[i] >= 0 {
			r.addRun(appendText(nil, r.text, start+m[i], start+m[i+1], decodeMarkdown), labelWriter(titleDelimiters[i/2-1]))
		}
	}
}

var titleDelimiters = [...]string{`"`, "'", "()"}
