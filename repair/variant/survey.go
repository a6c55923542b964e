package variant

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"docmt/corpus/word"
)

const (
	// A rule is kept if round trips followed it this often, and in this share of their chances.
	leastCount, leastShare = 4, 0.25
	// knownCount is how often a capitalised word must occur to be known.
	knownCount = 3
)

// Survey learns from round trips which words they change, and measures the consistency they lose.
type Survey struct {
	code     string
	language language
	// words counts the text's words in lower case, and capitalised those with a capital, as written.
	words, capitalised map[string]int
	// tallies has one for each shift of the language. Without any, everywhere is used.
	tallies    []shiftTally
	everywhere tally
	loss       lossMeter
}

type shiftTally struct {
	count         int
	beside, apart tally
}

// tally counts the linked words in some surroundings, and the rules by which they differ.
type tally struct {
	words map[string]int
	rules map[Rule]int
}

func (t *tally) add(own, other string) {
	if t.words == nil {
		t.words, t.rules = map[string]int{}, map[Rule]int{}
	}
	count(t.words, own)
	if rule, ok := ruleBetween(own, other); ok {
		t.rules[rule]++
	}
}

// count copies the key, which would otherwise keep its whole sentence in memory.
func count(counts map[string]int, key string) { counts[strings.Clone(key)]++ }

// NewSurvey starts the survey of a language, whose code has no region.
func NewSurvey(code string) *Survey {
	l := languages()[code]
	return &Survey{code: code, language: l, words: map[string]int{}, capitalised: map[string]int{}, tallies: make([]shiftTally, len(l.shifts))}
}

// Add takes the next sentence with its round trips, and whether it is the first of a document.
func (s *Survey) Add(sentence string, roundTrips []string, first bool) {
	words := word.Split(sentence)
	for _, w := range words {
		if count(s.words, w.Lower); isName(w) {
			count(s.capitalised, w.Text)
		}
	}
	for i, trip := range roundTrips {
		links := s.language.align(words, word.Split(trip))
		if s.tally(words, links); i == 0 {
			s.loss.add(s, sentence, trip, links, first)
		}
	}
}

func (s *Survey) tally(words []word.Word, links []link) {
	if len(s.tallies) == 0 {
		for _, l := range links {
			s.everywhere.add(l.own.Lower, l.other.Lower)
		}
	}
	for i := range s.tallies {
		shift := &s.language.shifts[i]
		shifted := func(w word.Word) bool {
			return shift.pronoun(w) != nil && slices.ContainsFunc(links, func(l link) bool {
				return l.own.Start == w.Start && indexFold(shift.pronoun(w), l.other.Text) >= 0
			})
		}
		if slices.ContainsFunc(words, shifted) {
			beside := besideSubject(words, func(w word.Word) bool { return shift.isSubject(w) && shifted(w) })
			s.tallyShift(&s.tallies[i], &s.tallies[i^1], words, beside, links)
		}
	}
}

// tallyShift counts a sentence for a shift and, read backwards, for its reverse.
func (s *Survey) tallyShift(there, back *shiftTally, words []word.Word, beside []bool, links []link) {
	there.count++
	back.count++
	at := 0
	for _, l := range links {
		for words[at].Start != l.own.Start {
			at++
		}
		switch {
		case s.language.pronouns[l.own.Lower] != "" || !inflects(l.own):
		case beside[at]:
			there.beside.add(l.own.Lower, l.other.Lower)
			back.beside.add(l.other.Lower, l.own.Lower)
		default:
			there.apart.add(l.own.Lower, l.other.Lower)
			back.apart.add(l.other.Lower, l.own.Lower)
		}
	}
}

// Loss returns how much consistency the round trips so far have lost.
func (s *Survey) Loss() Loss { return s.loss.result() }

// Noise returns what has been learnt. The survey must not be added to afterwards.
func (s *Survey) Noise() *Noise {
	table := &Table{Language: s.code, Known: Words{}}
	for i, shift := range s.language.shifts {
		t := s.tallies[i]
		shift.Count, shift.Beside = t.count, s.regular(t.beside)
		if shift.Kind == Address { // a verb shows its person by itself, but a gender belongs to a subject
			shift.Apart = s.regular(t.apart)
		}
		table.Shifts = append(table.Shifts, shift)
	}
	// A swap that round trips make both ways is a choice that the other language does not show.
	swaps := s.regular(s.everywhere)
	for _, rule := range swaps {
		if slices.Contains(swaps, Rule{rule.To, rule.From}) {
			table.Shifts = append(table.Shifts, Shift{Kind: Ending, Count: s.everywhere.rules[rule], Apart: []Rule{rule}})
		}
	}
	for i := range table.Shifts {
		table.Shifts[i].Signs = s.signs(table.Shifts[i].Apart)
	}
	for name, times := range s.capitalised {
		if times >= knownCount {
			table.Known[name] = true
		}
	}
	return &Noise{Table: table, words: s.words}
}

// regular returns the rules that were often followed where they would have given a known word,
// the commonest first.
func (s *Survey) regular(t tally) []Rule {
	chances := map[Rule]int{}
	byEnding := map[string][]Rule{}
	for rule, times := range t.rules {
		if times >= leastCount {
			chances[rule], byEnding[rule.From] = 0, append(byEnding[rule.From], rule)
		}
	}
	for lower, times := range t.words {
		for at := range lower {
			for _, rule := range byEnding[lower[at:]] {
				if s.words[rule.apply(lower)] > 0 {
					chances[rule] += times
				}
			}
		}
	}
	maps.DeleteFunc(chances, func(rule Rule, times int) bool { return times == 0 || float64(t.rules[rule]) < leastShare*float64(times) })
	return slices.SortedFunc(maps.Keys(chances), func(a, b Rule) int {
		return cmp.Or(t.rules[b]-t.rules[a], strings.Compare(a.From, b.From), strings.Compare(a.To, b.To))
	})
}

// signs returns the words that a rule turns into another of like frequency. A common word that
// turns into a rare one has that ending by chance.
func (s *Survey) signs(rules []Rule) Words {
	const greatestRatio = 30
	signs := Words{}
	for lower, times := range s.words {
		if slices.ContainsFunc(rules, func(r Rule) bool { return s.words[r.apply(lower)]*greatestRatio >= times }) {
			signs[lower] = true
		}
	}
	return signs
}
