package address

import (
	"slices"
	"strings"

	"docmt/corpus/word"
)

var (
	secondPersons = word.NewSet("you your yours yourself ya")
	// thirdPersons are those that other languages borrow their polite forms from.
	thirdPersons = word.NewSet("they them their theirs she her hers")
	crowds       = []string{
		" yourselves ", " you guys ", " you two ", " you three ", " you both ", " you all ", " y all ", " you people ",
		" all of you ", " both of you ", " two of you ", " each of you ", " some of you ", " many of you ", " one of you ",
		" any of you ", " none of you ", " gentlemen ",
	}
)

// persons are those of whom, and to whom, an English sentence speaks.
type persons struct{ second, third, several bool }

func englishPersons(sentence string) persons {
	var p persons
	var spaced strings.Builder
	for _, w := range word.Split(sentence) {
		p.second, p.third = p.second || secondPersons[w.Lower], p.third || thirdPersons[w.Lower]
		spaced.WriteString(" " + w.Lower)
	}
	spaced.WriteString(" ")
	p.several = slices.ContainsFunc(crowds, func(phrase string) bool { return strings.Contains(spaced.String(), phrase) })
	return p
}
