package markup

import (
	"regexp"
	"strings"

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
	// directive matches the line that opens or closes an admonition, the place of a table of contents,
	// the colon that opens a definition, and an underline that follows a table.
	directive = regexp.MustCompile(`^((?::::|!!! |\?\?\?\+? )[^\r\n]*|\[![A-Za-z]+\][-+]?|: )|^(\[TOC\]|=+)\s*$`)
	// dialectWord matches formulas, wiki links and citations.
	dialectWord = regexp.MustCompile(`^(` + template + `|\$\$[^$\n]+\$\$|\$[^\s$\x60](?:[^$\x60\n]*[^\s$\x60\\])?\$|\[\[[^\]\n]+\]\]|\[@[^\]\n]+\])(?:[^\pL\pN(]|$)`)
	// dialectMark matches the marks of footnotes, the names of emoji and the attributes of headings.
	dialectMark = regexp.MustCompile(`^(\[\^[^\s\]]+\]|:[a-z][a-z0-9_+-]*:|\{: [^{}\n]*\}|\{ ?[#.][\w-][^{}\n]*\})(?:[^\pL\pN(]|$)`)
)

func (dialectParser) Trigger() []byte { return []byte("[{$:!?=") }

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
	if m := directive.FindSubmatch(text); startsLine && m != nil {
		return &dialectNode{token: stop, source: string(m[1]) + string(m[2])}
	}
	if text[0] == '!' || text[0] == '?' || text[0] == '=' || text[0] == ':' && !util.IsSpaceRune(before) {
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

// foreignBlocks match what is not Markdown, and must not be read as it. Those that may stand anywhere
// cannot reach over a fence, so that an example of one in a code block hides nothing else.
var foreignBlocks = []struct {
	// sign is in every match, and quicker to look for.
	sign    string
	pattern *regexp.Regexp
}{
	// Front matter in YAML or TOML. The key tells it from a rule with a heading after it.
	{"", regexp.MustCompile(`(?s)\A(?:---[ \t\r]*\n(?:\s|#[^\n]*\n)*["']?[\pL\pN_$][^\n:]*:(?:\s|\s.*?\n)(?:---|\.\.\.)|\+\+\+[ \t\r]*\n.*?\n\+\+\+)[ \t\r]*(?:\n|\z)`)},
	// A formula on lines of its own.
	{"$$", regexp.MustCompile(`(?m)^[ \t]*\$\$[ \t\r]*\n(?:` + notAFence + `\n)+?[ \t]*\$\$[ \t\r]*$`)},
	// Code in the tags of Jekyll or Hugo.
	{"highlight", regexp.MustCompile(`(?m)^[ \t]*\{(?:%-?|\{<) *highlight\b.*\n(?:(?:` + notAFence + `|[ \t\r]*)\n)*?[ \t]*\{(?:%-? *end|\{< */ *)highlight\b.*`)},
}

const notAFence = `[ \t]*[^\s\x60~].*`

// forParser returns the source with LF for a lone CR, and no foreign blocks, at the same offsets.
func forParser(source string) []byte {
	parsed := []byte(source)
	for i, c := range parsed {
		if c == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			parsed[i] = '\n'
		}
	}
	for _, block := range foreignBlocks {
		if strings.Contains(source, block.sign) {
			for _, found := range block.pattern.FindAll(parsed, -1) {
				blankOut(found)
			}
		}
	}
	return parsed
}

func blankOut(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
