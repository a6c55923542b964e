package po

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The letters after a backslash, and the characters that they stand for.
const escapeLetters, escaped = `abfnrtv\"`, "\a\b\f\n\r\t\v\\\""

var (
	quoted = regexp.MustCompile(`^"((?:[^"\\]|\\.)*)"\s*`)
	escape = regexp.MustCompile(`\\(?:[0-7]{1,3}|x[[:xdigit:]]{1,2}|.)`)
)

// unquote adds to value the C strings that make up text.
func unquote(value *strings.Builder, text string) (err error) {
	for text != "" && text[0] != '#' && err == nil {
		m := quoted.FindStringSubmatch(text)
		if m == nil {
			return fmt.Errorf("%.40q is not a string in double quotes", text)
		}
		text = text[len(m[0]):]
		value.WriteString(escape.ReplaceAllStringFunc(m[1], func(sequence string) string {
			if i := strings.Index(escapeLetters, sequence[1:]); i >= 0 {
				return escaped[i : i+1]
			}
			code, invalid := strconv.ParseUint("0"+sequence[1:], 0, 8)
			if invalid != nil {
				err = fmt.Errorf("unknown escape %s", sequence)
			}
			return string([]byte{byte(code)})
		}))
	}
	return err
}

func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune(escaped, r); {
		case i >= 0:
			out.WriteString(`\` + escapeLetters[i:i+1])
		case r < ' ':
			fmt.Fprintf(&out, `\%03o`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// fieldLines writes a keyword and its string, wrapped as gettext's tools wrap it.
func fieldLines(keyword, text string) []string {
	const pageWidth = 79
	single := keyword + " " + quote(text)
	if utf8.RuneCountInString(single) <= pageWidth && !strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		return []string{single}
	}
	lines := []string{keyword + ` ""`}
	for line := range strings.Lines(text) {
		held := ""
		for word := range strings.SplitAfterSeq(line, " ") {
			if held != "" && utf8.RuneCountInString(quote(held+word)) > pageWidth {
				lines, held = append(lines, quote(held)), ""
			}
			held += word
		}
		if held != "" {
			lines = append(lines, quote(held))
		}
	}
	return lines
}
