package markup

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// dialectParser finds what the common dialects add to Markdown, which must not be translated.
type dialectParser struct{}

type dialectNode struct {
	ast.BaseInline
	token  tokenKind
	source string
}

var kindDialect = ast.NewNodeKind("Dialect")

func (*dialectNode) Kind() ast.NodeKind { return kindDialect }

func (n *dialectNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

var (
	// directive matches the line that opens or closes an admonition.
	directive = regexp.MustCompile(`^(?::::|!!! |\?\?\?\+? )[^\r\n]*|^\[![A-Za-z]+\][-+]?`)
	// dialectWord matches formulas, wiki links and citations.
	dialectWord = regexp.MustCompile(`^(` + template + `|\$\$[^$\n]+\$\$|\$[^\s$\x60](?:[^$\x60\n]*[^\s$\x60\\])?\$|\[\[[^\]\n]+\]\]|\[@[^\]\n]+\])(?:[^\pL\pN(]|$)`)
	// dialectMark matches the marks of footnotes, the names of emoji and the attributes of headings.
	dialectMark = regexp.MustCompile(`^(\[\^[^\s\]]+\]|:[a-z][a-z0-9_+-]*:|\{: [^{}\n]*\}|\{ ?[#.][\w-][^{}\n]*\})(?:[^\pL\pN(]|$)`)
)

func (dialectParser) Trigger() []byte { return []byte("[{$:!?") }

func (dialectParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	const longest = 1000
	line, at := block.PeekLine()
	number, _ := block.Position()
	node := readDialect(line[:min(len(line), longest)], parent.Lines().At(number).Start == at.Start, block.PrecendingCharacter())
	if node.source == "" {
		return nil
	}
	block.Advance(len(node.source))
	return node
}

func readDialect(text []byte, startsLine bool, before rune) *dialectNode {
	if startsLine && directive.Match(text) {
		return &dialectNode{token: stop, source: string(directive.Find(text))}
	}
	if text[0] == '!' || text[0] == '?' || text[0] == ':' && !util.IsSpaceRune(before) {
		return &dialectNode{}
	}
	if m := dialectWord.FindSubmatch(text); m != nil {
		return &dialectNode{token: templateKind(string(m[1])), source: string(m[1])}
	}
	if m := dialectMark.FindSubmatch(text); m != nil {
		return &dialectNode{token: point, source: string(m[1])}
	}
	return &dialectNode{}
}

// RegisterFuncs has the nodes rendered, so that a checker sees when new text makes one.
func (dialectParser) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	funcs.Register(kindDialect, func(w util.BufWriter, _ []byte, n ast.Node, _ bool) (ast.WalkStatus, error) {
		_, err := w.WriteString("<" + n.(*dialectNode).source + ">")
		return ast.WalkContinue, err
	})
}
