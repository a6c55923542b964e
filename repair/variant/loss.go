package variant

import (
	"fmt"
	"slices"
	"strings"

	"docmt/corpus/names"
)

// lossReach is how many sentences back a choice counts as repeated.
const lossReach = 3

// Loss says how much consistency round trips lose. A translator that remembers the text loses none,
// and then has nothing to teach.
type Loss struct {
	// Sentences is how many were measured, and Unchanged how many came back as they were.
	Sentences int `json:"sentences"`
	Unchanged int `json:"unchanged"`
	// Choices has an entry for each kind that the text repeats.
	Choices []ChoiceLoss `json:"choices"`
}

// ChoiceLoss counts the sentences that repeat a choice of one of the three before, where both
// round trips make that choice too, and those in which the two round trips then disagree.
type ChoiceLoss struct {
	Kind     Kind `json:"kind"`
	Repeated int  `json:"repeated"`
	Broken   int  `json:"broken"`
}

// String gives the shares in words.
func (l Loss) String() string {
	parts := []string{fmt.Sprintf("%.1f%% of %d sentences come back unchanged", percent(l.Unchanged, l.Sentences), l.Sentences)}
	for _, c := range l.Choices {
		parts = append(parts, fmt.Sprintf("%s: %.1f%% of %d repeats disagree", c.Kind, percent(c.Broken, c.Repeated), c.Repeated))
	}
	return strings.Join(parts, "; ")
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// choice is something that a sentence has, and what its round trip made of it.
type choice struct {
	kind               Kind
	original, returned string
}

type lossMeter struct {
	Loss
	counts map[Kind]ChoiceLoss
	recent [][]choice
}

func (m *lossMeter) add(s *Survey, sentence, trip string, links []link) {
	if m.Sentences++; sentence == trip {
		m.Unchanged++
	}
	if m.counts == nil {
		m.counts = map[Kind]ChoiceLoss{}
	}
	choices, earlier := s.choices(sentence, trip, links), slices.Concat(m.recent...)
	for _, c := range choices {
		same := func(a, b string) bool { return a == b || c.kind == Name && names.Same(s.code, a, b) }
		at := slices.IndexFunc(earlier, func(e choice) bool { return e.kind == c.kind && same(e.original, c.original) })
		if at < 0 {
			continue
		}
		counts := m.counts[c.kind]
		if counts.Repeated++; !same(c.returned, earlier[at].returned) {
			counts.Broken++
		}
		m.counts[c.kind] = counts
	}
	m.recent = slices.Insert(m.recent[:min(len(m.recent), lossReach-1)], 0, choices)
}

func (s *Survey) choices(sentence, trip string, links []link) []choice {
	var choices []choice
	for i, shift := range s.language.shifts {
		reverse := &s.language.shifts[i^1]
		for _, l := range links {
			if shift.pronoun(l.own) == nil {
				continue
			}
			if shift.pronoun(l.other) != nil {
				choices = append(choices, choice{shift.Kind, shift.Subject, shift.Subject})
				break
			} else if reverse.pronoun(l.other) != nil {
				choices = append(choices, choice{shift.Kind, shift.Subject, reverse.Subject})
				break
			}
		}
	}
	for _, r := range names.Find(sentence, trip) {
		if !r.Name.Opens() {
			choices = append(choices, choice{Name, r.Name.Text, r.Word.Text})
		}
	}
	return choices
}

func (m *lossMeter) result() Loss {
	loss := m.Loss
	for _, kind := range []Kind{Address, Gender, Name} {
		if counts, ok := m.counts[kind]; ok {
			counts.Kind = kind
			loss.Choices = append(loss.Choices, counts)
		}
	}
	return loss
}
