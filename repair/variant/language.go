// Package variant knows the words in which two good translations of a sentence differ only because
// of context: another form of address, another gender, another spelling of a name. It learns them
// from round trips, puts them into training examples, and holds a repair model to them.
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
	// shifts come in pairs, each the reverse of the other. They have no rules.
	shifts []Shift
	// pronouns holds the kind of each, in lower case.
	pronouns map[string]Kind
	fixed    word.Set
}

var languages = sync.OnceValue(func() map[string]language {
	var file map[string]struct {
		Choices []struct {
			Kind  Kind
			Pairs string
		}
		Negations, Numbers string
	}
	_ = yaml.Unmarshal(languagesFile, &file) // it is embedded, and tested
	all := map[string]language{}
	for code, entry := range file {
		l := language{pronouns: map[string]Kind{}, fixed: word.NewSet(entry.Negations + " " + entry.Numbers)}
		for _, choice := range entry.Choices {
			l.addChoice(choice.Kind, choice.Pairs)
		}
		all[code] = l
	}
	return all
})

func (l *language) addChoice(kind Kind, pairs string) {
	there, back := Shift{Kind: kind, Pronouns: map[string][]string{}}, Shift{Kind: kind, Pronouns: map[string][]string{}}
	for i, pair := range strings.Fields(pairs) {
		a, b, _ := strings.Cut(pair, ":")
		there.Pronouns[a], back.Pronouns[b] = append(there.Pronouns[a], b), append(back.Pronouns[b], a)
		l.pronouns[strings.ToLower(a)], l.pronouns[strings.ToLower(b)] = kind, kind
		if i == 0 {
			there.Subject, back.Subject = a, b
		}
	}
	l.shifts = append(l.shifts, there, back)
}
