package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
)

// A run of capitals is three words or more: shorter ones are mostly acronyms and keywords.
const capitalWord = `\p{Lu}[\p{Lu}\pM\d]*(?:['’.]\p{Lu}+)*`

var (
	capitalRun = regexp.MustCompile(`(?:^|[^\pL\pM\d])` + capitalWord + `(?:\pP*\s[^\pL\pM]*` + capitalWord + `){2,}(?:$|[^\pL\pM\d])`)
	casedWord  = regexp.MustCompile(`\pL[\pL\pM\d]*(?:['’.]\pL+)*`)
)

// inCapitals reports whether text is written in capitals, but for the odd "McCOY" or "3rd". Letters
// that have no case count against it, or one acronym would be enough in Chinese or Arabic.
func inCapitals(text string) bool {
	upper, other := 0, 0
	for _, r := range text {
		if unicode.IsUpper(r) {
			upper++
		} else if unicode.IsLetter(r) {
			other++
		}
	}
	return upper >= 2 && upper >= 9*other
}

// recase gives ordinary case to the whole of a text, or else to its runs of capitals. Models have
// seen few words in capitals, and copy or misread the rest.
func (s side) recase(text string, whole, opensSentence bool) string {
	if whole {
		if text = s.usualCase(text); opensSentence {
			return mapFirstLetter(text, unicode.ToUpper)
		}
		return text
	}
	return capitalRun.ReplaceAllStringFunc(text, func(run string) string {
		usual := s.usualCase(run)
		if !s.mostlyCommonWords(usual) {
			return run
		}
		if opensSentence && strings.HasPrefix(text, run) {
			return mapFirstLetter(usual, unicode.ToUpper)
		}
		return usual
	})
}

// mostlyCommonWords tells a recased run of prose from acronyms or a name: "new York times".
func (s side) mostlyCommonWords(usual string) bool {
	balance := 0
	for _, word := range casedWord.FindAllString(usual, -1) {
		if unicode.IsLower(firstRune(word)) && len(s.Encode(word)) <= 1+len(word)/5 {
			balance++
		} else {
			balance--
		}
	}
	return balance > 1
}

// usualCase writes each word in the case that the vocabulary knows best: "the", "Paris", "NATO".
func (s side) usualCase(text string) string {
	return casedWord.ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			return word
		}
		lower := strings.ToLower(word)
		title := mapFirstLetter(lower, unicode.ToUpper)
		if !s.Covers(lower) {
			return title // likely a name, and the scores say nothing
		}
		return s.likeliest(lower, title, word)
	})
}

// openLike gives a translation the capital that its source starts with, which small models leave off
// headings and labels. A word that is copied from the source, such as iPhone, keeps its case.
func (s side) openLike(source, translation string) string {
	words := func(text string) string {
		return strings.TrimLeftFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
	}
	rest := words(translation)
	word := wordPattern.FindString(rest)
	if !unicode.IsUpper(firstRune(words(source))) || !unicode.IsLower(firstRune(rest)) || slices.Contains(wordPattern.FindAllString(source, -1), word) {
		return translation
	}
	return strings.TrimSuffix(translation, rest) + cases.Title(s.language, cases.NoLower).String(word) + rest[len(word):]
}

func mapFirstLetter(text string, change func(rune) rune) string {
	i := strings.IndexFunc(text, isAlphanumeric)
	if i < 0 {
		return text
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return text[:i] + string(change(r)) + text[i+size:]
}
