package docmt

import (
	"slices"
	"strings"
	"unicode"

	"docmt/corpus/subword"
	"docmt/models"
	"docmt/models/train/recipe"
)

// focus finds the words of a target that depend on context, to which training gives more weight.
type focus struct {
	recipe.Focus
	words map[string]bool
	// letters holds each piece in lower case, or nothing for one that is no part of a word.
	letters []string
	opens   []bool
}

// newFocus returns nil if there are no words.
func newFocus(settings recipe.Focus, vocabulary *subword.Vocabulary) *focus {
	if len(settings.Words) == 0 {
		return nil
	}
	f := &focus{Focus: settings, words: map[string]bool{}}
	for _, word := range settings.Words {
		f.words[strings.ToLower(word)] = true
	}
	for id := range int32(vocabulary.Size()) {
		letters, opens := strings.CutPrefix(strings.ToLower(vocabulary.Piece(id)), "▁")
		if strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) }) {
			letters = ""
		}
		f.letters, f.opens = append(f.letters, letters), append(f.opens, opens)
	}
	return f
}

// weigh sets the example's weights, and reports whether its own sentence holds one of the words.
func (f *focus) weigh(example *models.Example) (found bool) {
	tokens := slices.Concat(example.Prefix, example.Target)
	example.Weights = slices.Repeat([]float32{1}, len(tokens))
	for start, end := 0, 1; start < len(tokens); start, end = end, end+1 {
		word := f.letters[tokens[start]]
		for ; word != "" && end < len(tokens) && f.letters[tokens[end]] != "" && !f.opens[tokens[end]]; end++ {
			word += f.letters[tokens[end]]
		}
		if f.words[word] {
			for i := start; i < end; i++ {
				example.Weights[i] = f.Loss
			}
			found = found || start >= len(example.Prefix)
		}
	}
	return found
}
