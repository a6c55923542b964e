package markup

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// checker renders new text, since what a delimiter means depends on all that stands around it.
type checker struct {
	parsing
	parser      parser.Parser
	renderer    renderer.Renderer
	definitions parser.Context
}

func newChecker(definitions parser.Context) *checker {
	c := &checker{definitions: definitions}
	c.parser = newParser(&c.parsing)
	c.renderer = renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(html.NewRenderer(html.WithUnsafe()), 1000),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(dialectParser{}, 500),
	))
	return c
}

func (c *checker) renderAlike(a, b string) bool {
	if a == b {
		return true
	}
	c.parsing = parsing{}
	return bytes.Equal(c.render(a), c.render(b)) && c.err == nil
}

// lineEnd matches one with the marks of the quotes and lists around the text.
var lineEnd = regexp.MustCompile(`(?:\r\n?|\n)[ \t>]*`)

func (c *checker) render(markdown string) []byte {
	source := []byte(lineEnd.ReplaceAllString(strings.ReplaceAll(markdown, softSpace, " "), "\n"))
	root := c.parser.Parse(text.NewReader(source), parser.WithContext(withDefinitions{parser.NewContext(), c.definitions}))
	var out bytes.Buffer
	_ = c.renderer.Render(&out, source, root) // a buffer does not fail
	return out.Bytes()
}

// withDefinitions is a fresh context that knows the links which the document defines.
type withDefinitions struct {
	parser.Context
	definitions parser.Context
}

func (c withDefinitions) Reference(label string) (parser.Reference, bool) {
	return c.definitions.Reference(label)
}
