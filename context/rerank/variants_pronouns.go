package rerank

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"docmt/context/system"
	"docmt/corpus/word"
)

// genders lists, for a language, the third-person pronouns that differ only in gender.
var genders = map[string][]string{
	"de": {"er sie es", "ihn sie es"},
	"fr": {"il elle", "ils elles", "eux elles", "celui celle", "ceux celles"},
	"ru": {"он она оно", "его её", "его ее", "ему ей", "него неё", "него нее", "нему ней", "нём ней", "ним ней"},
}

var (
	// frenchObjects are pronouns only after one of frenchSubjects or a hyphen, and articles elsewhere.
	frenchObjects  = []string{"le la"}
	frenchSubjects = word.NewSet("je tu il elle on nous vous ils elles ne me te se")
	// genderless are the English pronouns that leave the gender to the translation.
	genderless = word.NewSet("it its they them one ones")
)

// maxPronouns bounds the pronouns of one sentence that are tried in another gender.
const maxPronouns = 3

// swapPronouns proposes the most consistent candidate so far with a pronoun in another gender.
func (c *call) swapPronouns(s *sentence) {
	if c.config.LM == nil || len(s.view.before) == 0 ||
		c.config.From == "en" && !slices.ContainsFunc(word.Split(s.source), func(w word.Word) bool { return genderless[w.Lower] }) {
		return
	}
	best := slices.MaxFunc(s.candidates, func(a, b *candidate) int { return cmp.Compare(a.Names+a.Address, b.Names+b.Address) })
	words, tried := best.words[:min(len(best.words), leadingWords)], 0
	for i, w := range words {
		others := otherGenders(c.config.To, words[:i+1])
		if len(others) == 0 || w.Capitalised() && !w.Opens() {
			continue
		}
		if tried++; tried > maxPronouns {
			return
		}
		for _, other := range others {
			if w.Capitalised() {
				other = word.Capitalise(other)
			}
			opening := best.Text[:w.Start] + other
			if added := c.add(s, system.Hypothesis{Text: opening + best.Text[w.End:]}); added != nil {
				added.opening = opening
			}
		}
	}
}

// otherGenders returns the pronouns that might stand for the last of words.
func otherGenders(lang string, words []word.Word) []string {
	w, groups := words[len(words)-1], genders[lang]
	if lang == "fr" && len(words) > 1 && (w.Gap == "-" || frenchSubjects[words[len(words)-2].Lower]) {
		groups = slices.Concat(groups, frenchObjects)
	}
	var others []string
	for _, group := range groups {
		if pronouns := strings.Fields(group); slices.Contains(pronouns, w.Lower) {
			others = append(others, filter(pronouns, func(p string) bool { return p != w.Lower && !slices.Contains(others, p) })...)
		}
	}
	return others
}

// writeOn has the base go on from each swapped pronoun that the evidence favours, so that the
// words after it can agree.
func (c *call) writeOn(ctx context.Context, sentences []*sentence) error {
	var requests []request
	for _, s := range sentences {
		for _, one := range s.candidates {
			if one.opening != "" && c.weights.Challenges(&one.Features, &s.candidates[0].Features) {
				requests = append(requests, request{sentence: s, opening: one.opening})
			}
		}
	}
	variants, err := c.write(ctx, requests)
	if err != nil {
		return err
	}
	var grown []*sentence
	for i, variant := range variants {
		if variant != nil {
			grown = append(grown, requests[i].sentence)
		}
	}
	return c.measure(ctx, slices.Compact(grown))
}
