package variant

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"docmt/corpus/word"
)

const (
	// A swap of endings is regular if round trips made it this often, and in this share of their chances.
	leastSwaps, leastSwapShare = 10, 0.2
	// knownCount is how often a capitalised word must occur to be known.
	knownCount = 3
)

// Survey learns a text's words and what round trips do to them, and measures the consistency they lose.
type Survey struct {
	code     string
	language language
	// words counts the text's words in lower case, and capitalised those with a capital, as written.
	words, capitalised map[string]int
	// shifted counts the round trips that made each of the language's shifts.
	shifted []int
	// In a language with none, returned counts the words that came back, and swaps their new endings.
	returned map[string]int
	swaps    map[Rule]int
	loss     lossMeter
}

// NewSurvey starts the survey of a language, whose code has no region.
func NewSurvey(code string) *Survey {
	l := languages()[code]
	return &Survey{
		code: code, language: l, words: map[string]int{}, capitalised: map[string]int{},
		shifted: make([]int, len(l.shifts)), returned: map[string]int{}, swaps: map[Rule]int{},
	}
}

// Add takes the next sentence with its round trips, and whether it is the first of a document.
func (s *Survey) Add(sentence string, roundTrips []string, first bool) {
	words := word.Split(sentence)
	for _, w := range words {
		if count(s.words, w.Lower); isName(w) {
			count(s.capitalised, w.Text)
		}
	}
	if first || len(roundTrips) == 0 {
		s.loss.recent = nil
	}
	for i, trip := range roundTrips {
		links := s.language.align(words, word.Split(trip))
		if s.tally(links); i == 0 {
			s.loss.add(s, sentence, trip, links)
		}
	}
}

// count copies the key, which would otherwise keep its whole sentence in memory.
func count(counts map[string]int, key string) { counts[strings.Clone(key)]++ }

func (s *Survey) tally(links []link) {
	for i, shift := range s.language.shifts {
		if slices.ContainsFunc(links, func(l link) bool { return indexFold(shift.pronoun(l.own), l.other.Text) >= 0 }) {
			s.shifted[i]++
		}
	}
	if len(s.language.shifts) > 0 {
		return
	}
	for _, l := range links {
		count(s.returned, l.own.Lower)
		if rule, ok := ruleBetween(l.own.Lower, l.other.Lower); ok {
			s.swaps[rule]++
		}
	}
}

// Loss returns how much consistency the round trips so far have lost.
func (s *Survey) Loss() Loss { return s.loss.result() }

// Noise returns what has been learnt. The survey must not be added to afterwards.
func (s *Survey) Noise() *Noise {
	table := &Table{Language: s.code, Known: Words{}}
	for i, shift := range s.language.shifts {
		shift.Count = s.shifted[i] + s.shifted[i^1]
		table.Shifts = append(table.Shifts, shift)
	}
	// A swap that round trips make both ways is a choice that the other language does not show.
	swaps := s.regularSwaps()
	for _, rule := range swaps {
		if reverse := (Rule{rule.To, rule.From}); slices.Contains(swaps, reverse) {
			table.Shifts = append(table.Shifts, Shift{Kind: Ending, Count: s.swaps[rule] + s.swaps[reverse], Showing: []Rule{rule}})
		}
	}
	for i := range table.Shifts {
		table.Shifts[i].Signs = s.signs(table.Shifts[i].Showing)
	}
	for name, times := range s.capitalised {
		if times >= knownCount {
			table.Known[name] = true
		}
	}
	return &Noise{Table: table, words: s.words}
}

// regularSwaps returns the rules that were often followed where they would have given a known word.
func (s *Survey) regularSwaps() []Rule {
	chances, byEnding := map[Rule]int{}, map[string][]Rule{}
	for rule, times := range s.swaps {
		if times >= leastSwaps {
			byEnding[rule.From] = append(byEnding[rule.From], rule)
		}
	}
	for lower, times := range s.returned {
		for at := range lower {
			for _, rule := range byEnding[lower[at:]] {
				if s.words[rule.apply(lower)] > 0 {
					chances[rule] += times
				}
			}
		}
	}
	maps.DeleteFunc(chances, func(rule Rule, times int) bool { return float64(s.swaps[rule]) < leastSwapShare*float64(times) })
	return slices.SortedFunc(maps.Keys(chances), func(a, b Rule) int {
		return cmp.Or(strings.Compare(a.From, b.From), strings.Compare(a.To, b.To))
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
