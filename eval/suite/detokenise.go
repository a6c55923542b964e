package suite

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// detokenise undoes the Moses tokeniser's English and Russian rules: it takes the spaces out
// around punctuation and before clitics, and changes nothing else.
func detokenise(text string) string {
	tokens := strings.Fields(text)
	var out strings.Builder
	var quoted quotes
	previous, glued := "", true
	for i, token := range tokens {
		left, right := quoted.binding(previous, token, i == len(tokens)-1)
		if !glued && !left {
			out.WriteByte(' ')
		}
		out.WriteString(token)
		previous, glued = token, right
	}
	return out.String()
}

// quotes tracks the quotations that are open, as straight quotes do not show which way they face.
type quotes struct{ double, single bool }

// binding says whether a token is written against the one before it and the one after it.
func (q *quotes) binding(previous, token string, last bool) (left, right bool) {
	switch {
	case token == `"`:
		closes := q.double || last
		q.double = !closes
		return closes, !closes
	case token == "'":
		// It also ends "the Joneses'" and "talkin'".
		closes := q.single || last || strings.HasSuffix(previous, "s") || strings.HasSuffix(previous, "in")
		q.single = !closes && !endsInWord(previous)
		return closes, !closes
	case token[0] == '\'':
		return endsInWord(previous), false
	case token == "/":
		return true, true
	case strings.Trim(token, "([{«„¿¡$£") == "":
		return false, true
	default:
		return strings.Trim(token, ".,!?:;%…)]}»") == "", false
	}
}

func endsInWord(token string) bool {
	last, _ := utf8.DecodeLastRuneInString(token)
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}
