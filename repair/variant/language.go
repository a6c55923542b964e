// Package variant knows the words in which two good translations of a sentence differ only because
// of context: another form of address, another gender, another spelling of a name. It finds them
// in round trips, puts them into training examples, and holds a repair model to them.
package variant

import (
	_ "embed"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"docmt/corpus/word"
)

// Kind is the sort of choice that a variant makes.
type Kind string

// Ending is the only kind, beside Name, in a language whose pronouns are not listed.
const (
	Address Kind = "address"
	Gender  Kind = "gender"
	Name    Kind = "name"
	Ending  Kind = "ending"
)

//go:embed languages.yaml
var languagesFile []byte

// language is what is given, not learnt. The zero value is a language of which nothing is known.
type language struct {
	// shifts come in pairs, each the reverse of the other.
	shifts []Shift
	// pronouns holds the kind of each, in lower case.
	pronouns map[string]Kind
	fixed    word.Set
}

// listedChoice holds lists of pairs, each written a:b.
type listedChoice struct {
	Kind                        Kind
	Pronouns, Agreeing, Showing string
}

var languages = sync.OnceValue(func() map[string]language {
	var file map[string]struct {
		Choices            []listedChoice
		Negations, Numbers string
	}
	_ = yaml.Unmarshal(languagesFile, &file) // it is embedded, and tested
	all := map[string]language{}
	for code, entry := range file {
		l := language{pronouns: map[string]Kind{}, fixed: word.NewSet(entry.Negations + " " + entry.Numbers)}
		for _, choice := range entry.Choices {
			l.addChoice(choice)
		}
		all[code] = l
	}
	return all
})

func (l *language) addChoice(c listedChoice) {
	for _, reversed := range []bool{false, true} {
		pronouns := readPairs(c.Pronouns, reversed)
		shift := Shift{
			Kind: c.Kind, Subject: pronouns[0].From, Pronouns: map[string][]string{},
			Agreeing: readPairs(c.Agreeing, reversed), Showing: readPairs(c.Showing, reversed),
		}
		for _, pair := range pronouns {
			shift.Pronouns[pair.From] = append(shift.Pronouns[pair.From], pair.To)
			l.pronouns[strings.ToLower(pair.From)] = c.Kind
		}
		l.shifts = append(l.shifts, shift)
	}
}

func readPairs(list string, reversed bool) []Rule {
	var rules []Rule
	for pair := range strings.FieldsSeq(list) {
		from, to, _ := strings.Cut(pair, ":")
		if reversed {
			from, to = to, from
		}
		rules = append(rules, Rule{from, to})
	}
	return rules
}
