package markup

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"docmt/corpus"
	"docmt/corpus/format"
)

// Limits on one paragraph or table, since parsing some takes time with the square of their size.
const (
	maxLines = 20_000
	maxMarks = 20_000
	// maxEffort bounds its marks times its bytes.
	maxEffort = 1 << 30
	maxCells  = 1 << 20
)

// maxPieces bounds the lines, blocks, cells and marks of a document, since each takes about a kilobyte.
// A mark counts for several, as it makes several nodes.
const maxPieces, markCost = 1_000_000, 2

var (
	errTooManyPieces = fmt.Errorf("has more than the limit of %d lines, blocks, cells and marks: split it", maxPieces)
	errTooManyMarks  = fmt.Errorf("a paragraph has more markup than the limit of %d marks, or fewer in a very long one", maxMarks)
	errTooLarge      = fmt.Errorf("a paragraph or table is larger than the limit of %d lines or %d cells", maxLines, maxCells)
)

// parsing is one use of a Markdown parser, with what goldmark does not keep.
type parsing struct {
	// places holds the bytes that made each inline node. For a link, that is all after its text.
	places map[ast.Node]corpus.Span
	// marks counts those of the paragraph that is being parsed.
	marks     int
	paragraph ast.Node
	pieces    int

	err       error
	errOffset int
}

func (p *parsing) fail(offset int, err error) {
	if p.err == nil {
		p.err, p.errOffset = err, offset
	}
}

// count adds pieces, and fails past their limit.
func (p *parsing) count(offset, pieces int) {
	if p.pieces += pieces; p.pieces > maxPieces {
		p.fail(offset, errTooManyPieces)
	}
}

// newParser returns one for GitHub's Markdown. Footnotes stay in the tree even if they are not used.
func newParser(p *parsing) parser.Parser {
	blocks := append(parser.DefaultBlockParsers(), util.Prioritized(extension.NewFootnoteBlockParser(), 999))
	for i, b := range blocks {
		if inner := b.Value.(parser.BlockParser); inner != parser.NewListItemParser() { // a list must get its item
			blocks[i].Value = shallowParser{inner, p}
		}
	}
	inlines := append(parser.DefaultInlineParsers(),
		util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
		util.Prioritized(dialectParser{}, 101),
		util.Prioritized(extension.NewStrikethroughParser(), 500),
		util.Prioritized(extension.NewLinkifyParser(), 999),
	)
	for i, inline := range inlines {
		inlines[i].Value = placingParser{inline.Value.(parser.InlineParser), p}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(),
			util.Prioritized(sizeCheck{p}, 0), util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
	)
}

// shallowParser opens no block beyond format.MaxDepth.
type shallowParser struct {
	parser.BlockParser
	*parsing
}

func (p shallowParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, at := reader.Position()
	if len(pc.OpenedBlocks()) > format.MaxDepth {
		p.fail(at.Start, format.ErrTooDeep)
	}
	if p.err != nil {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		p.count(at.Start, 1)
	}
	return node, state
}

// sizeCheck drops a paragraph that is too large, before it can become a table or definitions.
type sizeCheck struct{ *parsing }

func (c sizeCheck) Transform(node *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, columns := node.Lines(), 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		columns = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|")))
	}
	if lines.Len() > maxLines || lines.Len()*columns > maxCells {
		c.fail(lines.At(0).Start, errTooLarge)
	}
	if c.count(lines.At(0).Start, lines.Len()*columns); c.err != nil {
		node.Parent().RemoveChild(node.Parent(), node)
	}
}

// placingParser notes the bytes that a parser takes, and stops at the limits.
type placingParser struct {
	parser.InlineParser
	*parsing
}

func (p placingParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if p.paragraph != parent {
		p.paragraph, p.marks = parent, 0
	}
	_, before := block.Position()
	if c := block.Peek(); bytes.IndexByte([]byte("*_~[]<`{$"), c) >= 0 && p.Trigger()[0] != ' ' {
		p.marks++
	}
	lines := parent.Lines()
	if size := lines.At(lines.Len()-1).Stop - lines.At(0).Start; p.marks > maxMarks || p.marks*size > maxEffort {
		p.fail(before.Start, errTooManyMarks)
	}
	if p.err != nil {
		pc.ClearDelimiters(nil)
		return nil
	}
	node := p.InlineParser.Parse(parent, block, pc)
	if _, after := block.Position(); node != nil && p.places != nil {
		p.count(before.Start, markCost)
		p.places[node] = corpus.Span{Start: before.Start, End: after.Start}
	}
	return node
}

func (p placingParser) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}
