package bilingual_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"docmt/corpus/format/internal/bilingual"
	"docmt/corpus/format/internal/inline"
)

// show puts verbatim tokens in «», and in ‹› if they keep their order.
func show(tokens []bilingual.Token) string {
	marks := map[inline.Kind]string{inline.Stop: "¶", inline.LineEnd: "↵", inline.Open: "⟦", inline.Close: "⟧"}
	var out strings.Builder
	for _, token := range tokens {
		switch {
		case token.Kind == inline.Text:
			out.WriteString(token.Text)
		case token.Kind != inline.Verbatim:
			out.WriteString(marks[token.Kind])
		case token.Ordered:
			out.WriteString("‹" + token.Text + "›")
		default:
			out.WriteString("«" + token.Text + "»")
		}
	}
	return out.String()
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"%s of %5.2f, %#x, %lld, %@ and %<PRIu64>":      "‹%s› of ‹%5.2f›, ‹%#x›, ‹%lld›, ‹%@› and ‹%<PRIu64>›",
		"%1$s, %2$lu, %3$@, %(name)s, %1, %L2, 5%%":     "«%1$s», «%2$lu», «%3$@», «%(name)s», «%1», «%L2», 5«%%»",
		"{} {0} {a.b:>3} {{ x }} %{y} $HOME":            "‹{}› «{0}» «{a.b:>3}» «{{ x }}» «%{y}» «$HOME»",
		"%<count>d and %<PRIu64>x":                      "«%<count>d» and ‹%<PRIu64>›x",
		"Note:this is :user":                            "Note:this is «:user»",
		"100% sure, well-known #1 }":                    "100% sure, well-known #1 }",
		"-q, --dry-run    set max_size\n  now":          "«-q», «--dry-run»¶set «max_size»↵now",
		`a <a href="x">link</a><br>b < c`:               "a ⟦link⟧¶b < c",
		"{n, plural, one {# file} other {{n} files}} x": "¶«#» file¶«{n}» files¶¶ x",
	} {
		tokens := new(bilingual.Lexer).Tokens(text)
		assert.Equal(t, want, show(tokens))
		assert.Equal(t, text, inline.Plain(tokens))
	}
}
