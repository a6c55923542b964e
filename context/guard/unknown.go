package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"docmt/context/system"
)

// spelling says which letters can fill a gap, written _, in a word that matches a pattern.
type spelling struct {
	pattern *regexp.Regexp
	letters string
}

// spellings holds, for each language, where it writes the letters that vocabularies tend to lack.
// The first rule that matches decides.
var spellings = map[string][]spelling{
	"de": {
		{regexp.MustCompile(`^_(?:[dfkz]|l(?:$|[^t]|ta)|rt|se|st(?:er|[lr]))`), "Ö"},
		{regexp.MustCompile(`^_\p{Ll}`), "Ä"},
		{regexp.MustCompile(`^[\p{Lu}_]{3,}$`), "ÄÖÜ"},
	},
	"fr": {
		{regexp.MustCompile(`^_$`), "À"},
		{regexp.MustCompile(`^_[aA]$`), "Ç"},
		{regexp.MustCompile(`^_t(?:re|es)`), "Ê"},
		{regexp.MustCompile(`^_(?:ge|gé|me|ne|pre)`), "Â"},
		{regexp.MustCompile(`^_re`), "È"},
		{regexp.MustCompile(`^_te`), "Ô"},
		{regexp.MustCompile(`(?:^|[^aeiouéè])_(?:u|il|d[èi]|so|st|no|t[au])`), "œ"},
		{regexp.MustCompile(`[aou]_(?:ls?|ll\pL+)$|(?:gu|o)_s?$`), "ë"},
		{regexp.MustCompile(`[aeouéAO]_`), "ï"},
		{regexp.MustCompile(`^[\p{Lu}_]{3,}$`), "ÈÊÀÂÇÔŒËÏ"},
	},
	"ro": {
		{regexp.MustCompile(`^_\p{Ll}|^[\p{Lu}_]{2,}$`), "ȘȚĂÂ"},
	},
}

// hasLetter reports whether r is one of the language's own rare letters.
func (s side) hasLetter(r rune) bool {
	return slices.ContainsFunc(s.spellings, func(rule spelling) bool { return strings.ContainsRune(rule.letters, r) })
}

var gappedWord = regexp.MustCompile(`[\pL\pM]*(?:` + system.UnknownMark + `[\pL\pM]*)+`)

// fillUnknown writes the letters for which the model had only its unknown token. Marks that it
// cannot account for stay.
func (g *guard) fillUnknown(input, output string) string {
	if !strings.Contains(output, system.UnknownMark) {
		return output
	}
	var text strings.Builder
	from := 0
	for _, m := range gappedWord.FindAllStringIndex(output, -1) {
		text.WriteString(output[from:m[0]])
		word := output[m[0]:m[1]]
		opening := opensClause(output[:m[0]])
		if word != system.UnknownMark || opening && !unicode.IsDigit(firstRune(output[m[1]:])) {
			word = g.fillWord(word, input)
		}
		if opening && strings.HasPrefix(output[m[0]:], system.UnknownMark) {
			word = mapFirstLetter(word, unicode.ToUpper)
		}
		text.WriteString(word)
		from = m[1]
	}
	return text.String() + output[from:]
}

// opensClause reports whether a word that follows before would take a capital.
func opensClause(before string) bool {
	before = strings.TrimRight(before, " \"'«“„‘(-–—")
	return before == "" || endsSentence(before) || strings.HasSuffix(before, ":")
}

// fillWord prefers the spelling of the target language (Israël), unless the word copies one of the
// source that has some other letter in that place (Milos).
func (g *guard) fillWord(word, input string) string {
	spelt, copied := g.target.spell(word), sourceWord(word, input)
	if copied != "" && foldedKey(copied) != foldedKey(spelt) {
		return copied
	}
	return spelt
}

// sourceWord returns the word of input that fits a word with gaps, or "".
func sourceWord(word, input string) string {
	known := strings.Split(word, system.UnknownMark)
	if n := len(strings.Join(known, "")); n < 2 || n < 4 && known[0] == "" || n > longestWord {
		return ""
	}
	pattern := regexp.MustCompile(`^` + strings.Join(known, `\pL`) + `$`) // known is only letters
	words := wordPattern.FindAllString(input, -1)
	if i := slices.IndexFunc(words, pattern.MatchString); i >= 0 {
		return words[i]
	}
	return ""
}

// spell fills the one gap in a word with a letter that the vocabulary lacks. Where the rules allow
// several, the vocabulary's score for the word in lower case decides.
func (s side) spell(word string) string {
	before, after, _ := strings.Cut(word, system.UnknownMark)
	i := slices.IndexFunc(s.spellings, func(rule spelling) bool { return rule.pattern.MatchString(before + "_" + after) })
	if i < 0 || strings.Contains(after, system.UnknownMark) {
		return word
	}
	best, bestScore := word, 0.0
	for _, letter := range s.spellings[i].letters {
		if s.Covers(string(letter)) {
			continue
		}
		candidate := before + string(letter) + after
		if score := s.LogProb(strings.ToLower(candidate)); best == word || score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}
