package metrics

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// isSpace is white space as Python sees it, which includes the four ASCII separators.
func isSpace(r rune) bool {
	if r < 0x85 {
		return r <= ' ' && (r >= 0x1c || r >= '\t' && r <= '\r')
	}
	return (r <= 0xa0 || r >= 0x1680) && unicode.IsSpace(r)
}

func fields(text string) []string {
	words := make([]string, 0, strings.Count(text, " ")+1)
	start := -1
	for i, r := range text {
		if !isSpace(r) {
			if start < 0 {
				start = i
			}
		} else if start >= 0 {
			words, start = append(words, text[start:i]), -1
		}
	}
	if start >= 0 {
		words = append(words, text[start:])
	}
	return words
}

func isBlank(text string) bool {
	return strings.TrimLeftFunc(text, isSpace) == ""
}

// lower is Unicode's full lower-casing, as in Python. It differs from the
// faster letter-by-letter mapping for two letters only.
func lower(text string) string {
	if strings.Contains(text, "İ") || strings.Contains(text, "Σ") {
		return cases.Lower(language.Und).String(text)
	}
	return strings.ToLower(text)
}

func lowerIf(lowercase bool, text string) string {
	if lowercase {
		return lower(text)
	}
	return text
}

// vocabulary numbers the words of one segment from 0, so that they compare as integers.
type vocabulary map[string]int32

func (v vocabulary) encode(words []string) []int32 {
	ids := make([]int32, len(words))
	for i, word := range words {
		id, known := v[word]
		if !known {
			id = int32(len(v))
			v[word] = id
		}
		ids[i] = id
	}
	return ids
}

func caseSetting(lowercase bool) string {
	if lowercase {
		return "case:lc"
	}
	return "case:mixed"
}

func yesNo(on bool) string {
	if on {
		return "yes"
	}
	return "no"
}
