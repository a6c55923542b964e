package bilingual

import (
	"regexp"
	"strings"

	"docmt/corpus/format/internal/inline"
)

// Token is a piece of a message. Its Code, if any, is written in place of its Text.
type Token = inline.Token[string]

const (
	printf = `%(?:\d+\$|\([\w.]+\))?[-+#0']*(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?))?(?:hh?|ll?|[zZjtL]|I64)?(?:[A-Za-z@]|<PRI\w+>)`
	// placeholder adds the forms of Apple, Qt, Ruby, Python, Java, template languages and the shell.
	placeholder = `%#@\w+@|%<[a-z_]\w*>[-+#\d.]*[bdefgiosx]|%[A-Z_]{2,}%|%L\d+|` + printf + `|%\d+|%%|\{\{[^{}]*\}\}|[$%]?\{[\w.\[\]]*(?:[:!,][^{}]*)?\}|\$[A-Za-z_]\w*|\$\d`
	// choiceKey opens one wording of an ICU message such as {n, plural, one {# file} other {# files}}.
	choiceKey = `\s*[=\w]+\s*\{`
)

var (
	// Placeholder matches what a program fills in.
	Placeholder = regexp.MustCompile(placeholder)
	// positional matches the placeholders that are filled in order.
	positional = regexp.MustCompile(`^(?:%[-+#'\d.*]*(?:[A-Za-z]+|@|<\w+>)|\{(?:[:!][^{}]*)?\})$`)

	messagePart = regexp.MustCompile(strings.Join([]string{
		`(?P<lineEnd> *\r?\n[ \t]*)`,
		`(?P<stop>[ ]*[\t\r\v\f][ \t]*| {3,}|(?i:</?(?:br|p|div|li|[uo]l|h[1-6r]|t[dhr])(?:\s[^<>]*)?/?>))`,
		`</?(?P<tag>[A-Za-z][\w:-]*)(?:\s[^<>=]*=[^<>]*)?\s*/?>`,
		`(?P<choice>\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)?` + choiceKey + `)`,
		placeholder,
		`\B--[A-Za-z][\w-]*|\B:[a-z]\w+|\B-[A-Za-z]\b|\b[A-Za-z]\w*_\w+|[\x00-\x08\x0e-\x1f](?:\[[\d;]*m)?`, // options, identifiers, control codes
		`(?P<inChoice>\}(?:` + choiceKey + `)?|#)`,
	}, "|"))
)

// Lexer finds what is not language in the text of one message, which may come in several pieces.
type Lexer struct {
	hasChoice bool
}

// Tokens cuts text at its placeholders, tags, line ends and the gaps between its columns.
func (l *Lexer) Tokens(text string) []Token {
	var tokens []Token
	at := 0
	for _, m := range messagePart.FindAllStringSubmatchIndex(text, -1) {
		token := l.token(text[m[0]:m[1]], func(group string) string {
			i := 2 * messagePart.SubexpIndex(group)
			return text[max(m[i], 0):max(m[i+1], 0)]
		})
		if token.Kind == inline.Text {
			continue
		}
		if at < m[0] {
			tokens = append(tokens, Token{Text: text[at:m[0]]})
		}
		tokens, at = append(tokens, token), m[1]
	}
	if at < len(text) {
		tokens = append(tokens, Token{Text: text[at:]})
	}
	return tokens
}

func (l *Lexer) token(text string, group func(name string) string) Token {
	token := Token{Kind: inline.Verbatim, Text: text, Key: strings.ToLower(group("tag")), Ordered: positional.MatchString(text)}
	switch {
	case group("lineEnd") != "":
		token.Kind = inline.LineEnd
	case group("choice") != "":
		token.Kind, l.hasChoice = inline.Stop, true
	case group("inChoice") != "" && !l.hasChoice:
		token.Kind = inline.Text
	case group("stop") != "" || text[0] == '}':
		token.Kind = inline.Stop
	case strings.HasPrefix(text, "</"):
		token.Kind = inline.Close
	case token.Key != "" && !strings.HasSuffix(text, "/>"):
		token.Kind = inline.Open
	}
	return token
}
