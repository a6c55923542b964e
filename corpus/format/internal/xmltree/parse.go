package xmltree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"docmt/corpus/format"
)

// MaxTags bounds the memory that the XML of one document takes.
const MaxTags = 4_000_000

// Parser reads the XML files of one document. The zero value is ready to use.
type Parser struct {
	tags int
}

// DeclaredEncoding matches the start of a document that names its encoding, which is group 1.
var DeclaredEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)`)

// Parse reads a UTF-8 file. The node that it returns has no tags: its children are the root
// element and whatever surrounds it. A declaration of another encoding is corrected. Entities that
// the document defines for itself are refused, so none can expand.
func (p *Parser) Parse(text string) (*Node, error) {
	if p.tags += strings.Count(text, "<"); p.tags > MaxTags {
		return nil, fmt.Errorf("has more than the limit of %d tags", MaxTags)
	}
	text = declareUTF8(text)
	decoder := xml.NewDecoder(strings.NewReader(text))
	tree := builder{open: []*Node{{}}}
	for {
		start := decoder.InputOffset()
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = tree.add(token, text[start:decoder.InputOffset()], line)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: bad XML: %s", syntax.Line, syntax.Msg)
		} else if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if tree.open[0].Root() == nil {
		return nil, errors.New("is not XML: it has no element")
	}
	return tree.open[0], nil
}

func declareUTF8(text string) string {
	at := DeclaredEncoding.FindStringSubmatchIndex(text)
	if at == nil || strings.EqualFold(text[at[2]:at[3]], "UTF-8") {
		return text
	}
	return text[:at[2]] + "UTF-8" + text[at[3]:]
}

// builder grows a tree from tokens.
type builder struct {
	open []*Node // the document, then each element that has not ended
}

func (b *builder) add(token xml.Token, raw string, line int) error {
	parent := b.open[len(b.open)-1]
	if _, ends := token.(xml.EndElement); ends {
		parent.end, b.open = raw, b.open[:len(b.open)-1]
		return nil
	}
	node := &Node{Line: line, start: raw}
	parent.Children = append(parent.Children, node)
	switch token := token.(type) {
	case xml.StartElement:
		node.Name, node.attributes = token.Name, token.Attr
		b.open = append(b.open, node)
	case xml.CharData:
		node.Text = raw
		if raw != string(token) {
			node.Text = string(token)
		}
	}
	if len(b.open)-1 > format.MaxDepth {
		return format.ErrTooDeep
	}
	return nil
}
