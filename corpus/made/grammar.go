package made

import (
	"math/rand/v2"
	"strings"

	"docmt/corpus/word"
)

type gender int

const (
	masculine gender = iota
	feminine
	neuter
	genders
)

// pronouns has an entry for each gender that a determiner allows: the pronoun that can stand for
// the determiner and its noun, or nothing.
type pronouns map[gender]string

// grammar is what Pronouns must know of a language.
type grammar struct {
	determiners map[string]pronouns
	// plurals are the determiners that only a plural takes.
	plurals   word.Set
	mayBeNoun func(s sentence, i int) bool
	// place puts the pronoun for noun i where the language wants it, if the noun and its
	// determiner are a whole subject or object.
	place func(s sentence, i int, pronoun string) (string, bool)
}

var grammars = map[string]grammar{"de": german, "fr": french}

func determiners(groups map[string]pronouns) map[string]pronouns {
	all := map[string]pronouns{}
	for words, forms := range groups {
		for determiner := range strings.FieldsSeq(words) {
			all[determiner] = forms
		}
	}
	return all
}

var german = grammar{
	determiners: determiners(map[string]pronouns{
		"der dieser":                              {masculine: "er", feminine: ""},
		"den diesen meinen deinen seinen ihren":   {masculine: "ihn"},
		"die diese meine deine seine ihre":        {feminine: "sie"},
		"das dieses":                              {neuter: "es"},
		"mein dein unser":                         {masculine: "er", neuter: "es"},
		"ein kein dem diesem einem im zum am vom": {masculine: "", neuter: ""},
		"einen keinen":                            {masculine: ""},
		"eine keine einer zur":                    {feminine: ""},
		"ins ans aufs":                            {neuter: ""},
	}),
	mayBeNoun: func(s sentence, i int) bool { return i > 0 && s.isCapitalised(i) },
	place: func(s sentence, i int, pronoun string) (string, bool) {
		next := s.word(i + 1)
		if next == "," {
			next = s.word(i + 2)
		}
		bound := germanBinders[s.word(i-2)] || germanModifiers[next] || s.isCapitalised(i+1)
		return s.with(i-1, i, pronoun), !bound
	},
}

// After a binder a thing has no plain pronoun, and a modifier continues a noun phrase.
var (
	germanBinders = word.NewSet(`an auf aus bei bis durch für gegen hinter in mit nach neben ohne seit über um unter von vor wider zu
		zwischen und oder als wie all alle`)
	germanModifiers = word.NewSet(`der die das den dem des dessen deren welche welcher welches eines einer dieses dieser meines meiner
		seines seiner ihres ihrer von vom und oder zu dass daß`)
)

var french = grammar{
	determiners: determiners(map[string]pronouns{
		"le ce cet":                  {masculine: "il"},
		"la cette ma ta sa":          {feminine: "elle"},
		"l' mon ton son notre votre": {masculine: "il", feminine: "elle"},
		frenchPlurals:                {masculine: "ils", feminine: "elles"},
		"un du au":                   {masculine: ""},
		"une":                        {feminine: ""},
	}),
	plurals: word.NewSet(frenchPlurals),
	mayBeNoun: func(s sentence, i int) bool {
		return s.isWord(i) && !s.isCapitalised(i) && len(s.words[i]) > 3 && !frenchVerbs[s.words[i]]
	},
	place: func(s sentence, i int, pronoun string) (string, bool) {
		before, next := s.word(i-2), s.word(i+1)
		if !s.isWord(i+1) && next != "," {
			return placeFrenchObject(s, i, pronoun)
		}
		isSubject := frenchVerbs[next] || word.HasEnding(next, "ait", "aient", "era", "eront")
		if before == "que" || before == "si" && strings.HasPrefix(pronoun, "il") {
			return s.with(i-2, i, before[:len(before)-1]+"'"+pronoun), isSubject
		}
		return s.with(i-1, i, pronoun), isSubject && (!s.isWord(i-2) || frenchConjunctions[before])
	},
}

const frenchPlurals = "les ces mes tes ses nos vos"

var (
	frenchConjunctions = word.NewSet("mais car quand comme si où alors puis")
	frenchSubjects     = word.NewSet("je tu il elle on nous vous ils elles")
	frenchObjects      = map[string]string{"il": "le", "elle": "la"}
	// frenchVerbs are the commonest verbs, and the words that only stand before one.
	frenchVerbs = word.NewSet(`suis es est sommes êtes sont fut furent sera a ont eut aura peut peuvent doit doivent va vont font semble
		semblent reste restent devient vient ne n' se s' me m' te t' lui nous vous`)
)

// placeFrenchObject moves the object that ends a sentence before its verb. Before a vowel the
// pronoun would show no gender.
func placeFrenchObject(s sentence, i int, subject string) (string, bool) {
	verb, before, object := s.word(i-2), s.word(i-3), frenchObjects[subject]
	isInfinitive := word.HasEnding(verb, "er", "ir", "dre", "ire", "ttre") && len(verb) > 4 && !frenchVerbs[before] && !frenchSubjects[before] ||
		word.HasEnding(verb, "er") && (before == "va" || before == "doit" || before == "peut")
	isFinite := frenchSubjects[before] && !frenchVerbs[verb] && !s.isWord(i-4)
	if object == "" || !isInfinitive && !isFinite || s.isCapitalised(i-2) || strings.ContainsAny(string([]rune(verb)[0]), "aeiouyhéèêàâîô") {
		return "", false
	}
	return s.with(i-2, i, object+" "+verb), true
}

var (
	englishDeterminers = word.NewSet("the this that these those my your his her our their a an")
	// englishFollowers can come after a whole noun phrase, as can a verb in -s or -ed.
	englishFollowers = word.NewSet(`is isn' was wasn' are aren' were weren' has hasn' have haven' had will won' would can cannot could couldn'
		must may might should shall do don' does doesn' did didn' to in into on at with for from by up down out off back away here there
		now again yet also still only just never always often not very too so as if when before after because but yesterday today tomorrow
		came went took made fell broke ran became began`)
)

// replaceEnglish returns the sentence with "it" or "they" for its noun i.
func replaceEnglish(s sentence, i int, plural bool, random *rand.Rand) (string, bool) {
	determiner, next := s.word(i-1), s.word(i+1)
	endsPhrase := !s.isWord(i+1) || englishFollowers[next] || word.HasEnding(next, "s", "ed")
	looksPlural := word.HasEnding(s.words[i], "s", "men", "children", "people", "feet", "teeth") && !word.HasEnding(s.words[i], "ss", "us", "is")
	switch {
	case !englishDeterminers[determiner] || determiner == "a" || determiner == "an" || !endsPhrase || looksPlural != plural:
		return "", false
	case plural:
		return s.with(i-1, i, "they"), true
	case next == "is" && s.isWord(i+2) && random.IntN(2) == 0:
		return s.with(i-1, i+1, "it's"), true
	}
	return s.with(i-1, i, "it"), true
}
