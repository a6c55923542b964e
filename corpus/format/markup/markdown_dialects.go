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
	line = line[:min(len(line), longest)]
	number, _ := block.Position()
	node, size := &dialectNode{}, 0
	if m := directive.Find(line); m != nil && parent.Lines().At(number).Start == at.Start {
		node.token, size = stop, len(m)
	} else if m := dialectWord.FindSubmatch(line); m != nil {
		node.token, size = templateKind(string(m[1])), len(m[1])
	} else if m := dialectMark.FindSubmatch(line); m != nil && (line[0] != ':' || util.IsSpaceRune(block.PrecendingCharacter())) {
		node.token, size = point, len(m[1])
	} else {
		return nil
	}
	node.source = string(line[:size])
	block.Advance(size)
	return node
}

// RegisterFuncs has the nodes rendered, so that a checker sees when new text makes one.
func (dialectParser) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	funcs.Register(kindDialect, func(w util.BufWriter, _ []byte, n ast.Node, _ bool) (ast.WalkStatus, error) {
		_, err := w.WriteString("<" + n.(*dialectNode).source + ">")
		return ast.WalkContinue, err
	})
}
