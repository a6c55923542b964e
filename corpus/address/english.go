package address

import (
	"slices"

	"docmt/corpus/word"
)

var (
	secondPersons = word.NewSet("you your yours yourself ya")
	// thirdPersons are those that other languages borrow their polite forms from.
	thirdPersons = word.NewSet("they them their theirs she her hers")
	// numerals make a plural of "of you".
	numerals = word.NewSet("two three four both all each some many any none one")
	// afterAll are the words with which "all" belongs, and not with "you": "are you all right".
	afterAll = word.NewSet("right day night the this that these those about along over alone my your his her our of")
)

// persons are those of whom, and to whom, an English sentence speaks.
type persons struct{ second, third, several bool }

func englishPersons(sentence string) persons {
	var p persons
	words := word.Split(sentence)
	for i, w := range words {
		p.second, p.third = p.second || secondPersons[w.Lower], p.third || thirdPersons[w.Lower]
		p.several = p.several || w.Lower == "yourselves" || w.Lower == "gentlemen" || w.Lower == "you" && isPlural(place{sentence, words, i})
	}
	return p
}

func isPlural(you place) bool {
	switch after := you.near(1).Lower; {
	case you.near(-1).Lower == "of" && numerals[you.near(-2).Lower]:
		return true
	case after == "all":
		return !afterAll[you.near(2).Lower]
	default:
		return slices.Contains([]string{"two", "three", "both", "guys", "people"}, after)
	}
}
