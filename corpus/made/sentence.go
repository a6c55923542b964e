package made

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus/word"
)

// wordPattern keeps an apostrophe with the word that it shortens, as in "l'eau".
var wordPattern = regexp.MustCompile(`[\pL\pM]+(?:-[\pL\pM]+)*['’]?|\S`)

// sentence is a text cut into words and marks.
type sentence struct {
	text string
	// words are in lower case, and ranges say where each is in text.
	words  []string
	ranges [][]int
}

func parse(text string) sentence {
	s := sentence{text: text, ranges: wordPattern.FindAllStringIndex(text, -1)}
	for _, r := range s.ranges {
		s.words = append(s.words, strings.ReplaceAll(strings.ToLower(text[r[0]:r[1]]), "’", "'"))
	}
	return s
}

// word returns nothing beyond either end.
func (s sentence) word(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i]
}

func (s sentence) isWord(i int) bool {
	first, _ := utf8.DecodeRuneInString(s.word(i))
	return unicode.IsLetter(first)
}

func (s sentence) isCapitalised(i int) bool {
	if !s.isWord(i) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(s.text[s.ranges[i][0]:])
	return unicode.IsUpper(first)
}

// with returns the text with the words from first to last replaced, keeping a capital.
func (s sentence) with(first, last int, words string) string {
	if s.isCapitalised(first) {
		words = word.Capitalise(words)
	}
	return s.text[:s.ranges[first][0]] + words + s.text[s.ranges[last][1]:]
}
