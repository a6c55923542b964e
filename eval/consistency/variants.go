package consistency

import (
	"slices"
	"strings"
	"unicode/utf8"

	"docmt/corpus/word"
)

// use is one place where a word of the source was translated.
type use struct {
	pair *sentencePair
	// at is the index of the source word.
	at        int
	rendering word.Word
}

func (u use) source() word.Word { return u.pair.source[u.at] }

// beside returns the source word so many places from the use, in lower case. It is empty past the
// end of the sentence, and for the next word if punctuation comes first.
func (u use) beside(places int) string {
	i := u.at + places
	if i < 0 || i >= len(u.pair.source) || places == 1 && strings.Trim(u.pair.source[i].Gap, " -") != "" {
		return ""
	}
	return u.pair.source[i].Lower
}

// usesByKey gathers uses, and keeps the keys in the order in which they first came.
type usesByKey struct {
	index map[string]int
	lists [][]use
}

func (k *usesByKey) add(key string, u use) {
	if k.index == nil {
		k.index = map[string]int{}
	}
	if _, known := k.index[key]; !known {
		k.index[key], k.lists = len(k.lists), append(k.lists, nil)
	}
	k.lists[k.index[key]] = append(k.lists[k.index[key]], u)
}

// groupUses puts together the uses whose renderings are the same, directly or by way of others.
// The largest group comes first.
func groupUses(uses []use, same func(a, b word.Word) bool) [][]use {
	var forms usesByKey
	for _, u := range uses {
		forms.add(u.rendering.Text, u)
	}
	groupOf := make([]int, len(forms.lists))
	for i, form := range forms.lists {
		groupOf[i] = i
		for j, earlier := range forms.lists[:i] {
			if groupOf[i] != groupOf[j] && same(form[0].rendering, earlier[0].rendering) {
				relabel(groupOf[:i+1], max(groupOf[i], groupOf[j]), min(groupOf[i], groupOf[j]))
			}
		}
	}
	groups := make([][]use, len(groupOf))
	for _, u := range uses {
		group := groupOf[forms.index[u.rendering.Text]]
		groups[group] = append(groups[group], u)
	}
	groups = slices.DeleteFunc(groups, func(group []use) bool { return group == nil })
	slices.SortStableFunc(groups, func(a, b []use) int { return len(b) - len(a) })
	return groups
}

func relabel(labels []int, from, to int) {
	for i, label := range labels {
		if label == from {
			labels[i] = to
		}
	}
}

// disagreements makes a finding of each list of uses that has, beside its usual rendering,
// another that rival accepts. rival returns those of a group's uses that count.
func disagreements(all usesByKey, same func(a, b word.Word) bool, rival func(usual, other []use) []use) []Finding {
	var findings []Finding
	for _, uses := range all.lists {
		groups := groupUses(uses, same)
		finding := Finding{Source: shortest(uses, use.source), Variants: []Variant{newVariant(groups[0])}}
		for _, other := range groups[1:] {
			if kept := rival(groups[0], other); len(kept) > 0 {
				finding.Variants = append(finding.Variants, newVariant(kept))
			}
		}
		if len(finding.Variants) > 1 {
			findings = append(findings, finding)
		}
	}
	return findings
}

func newVariant(uses []use) Variant {
	variant := Variant{Text: shortest(uses, func(u use) word.Word { return u.rendering })}
	for _, u := range uses {
		variant.Places = append(variant.Places, Place{Word: u.rendering.Text, Offset: u.rendering.Start, Segment: u.pair.Segment})
	}
	return variant
}

func shortest(uses []use, form func(use) word.Word) string {
	return form(slices.MinFunc(uses, func(a, b use) int { return letters(form(a).Text) - letters(form(b).Text) })).Text
}

func letters(text string) int { return utf8.RuneCountInString(text) }
