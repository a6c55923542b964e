package variant

import (
	"maps"
	"slices"
	"strings"

	"docmt/corpus/word"
)

// Shift is one way in which a sentence can make the other choice, such as from ты to вы: the
// pronouns that change, and the endings that change with them.
type Shift struct {
	Kind Kind `json:"kind"`
	// Count is how often the round trips made the shift or its reverse.
	Count    int                 `json:"count"`
	Subject  string              `json:"subject,omitempty"`
	Pronouns map[string][]string `json:"pronouns,omitempty"`
	// Agreeing rules are for the words that go with the subject. Showing rules hold anywhere.
	Agreeing []Rule `json:"agreeing,omitempty"`
	Showing  []Rule `json:"showing,omitempty"`
	// Signs are the known words that one of Showing turns into another known word.
	Signs Words `json:"signs,omitempty"`
}

// Rule replaces the end of a word.
type Rule struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// ruleBetween returns the rule that turns a into b, if they are two words of one stem. Both
// its ends start with the last letter that stays.
func ruleBetween(a, b string) (Rule, bool) {
	if a == b || !sameStem(a, b) {
		return Rule{}, false
	}
	kept := word.CommonStart(a, b) - 1
	return Rule{string([]rune(a)[kept:]), string([]rune(b)[kept:])}, true
}

// apply returns "" for a word that does not end as the rule needs.
func (r Rule) apply(lower string) string {
	stem, ok := strings.CutSuffix(lower, r.From)
	if !ok {
		return ""
	}
	return stem + r.To
}

// pronoun returns what a pronoun may become, or nil for another word. A capital may tell two
// pronouns apart, as German "Sie" from "sie".
func (s *Shift) pronoun(w word.Word) []string {
	if others := s.Pronouns[w.Text]; others != nil {
		return others
	}
	return s.Pronouns[w.Lower]
}

// shows reports whether a word by itself shows the choice that the shift starts from.
func (s *Shift) shows(w word.Word) bool {
	return s.pronoun(w) != nil || s.Signs[w.Lower] && inflects(w)
}

// In reports whether any of words shows the choice that the shift starts from.
func (s *Shift) In(words []word.Word) bool { return slices.ContainsFunc(words, s.shows) }

// Touches reports whether the shift could change a word.
func (s *Shift) Touches(w word.Word) bool { return len(s.forms(w, s.Agreeing, s.Showing)) > 0 }

// forms returns what a word may become, as a pronoun or else by some rules.
func (s *Shift) forms(w word.Word, rules ...[]Rule) []string {
	if others := s.pronoun(w); others != nil || !inflects(w) {
		return others
	}
	var forms []string
	for _, list := range rules {
		for _, rule := range list {
			if form := rule.apply(w.Lower); form != "" {
				forms = append(forms, form)
			}
		}
	}
	return forms
}

// inflects leaves out names and German nouns, whose endings agree with no pronoun.
func inflects(w word.Word) bool { return !w.Capitalised() || w.Opens() }

// agreeing says of each word whether it is in a clause of the shift's subject. The clause after
// such a one counts too if it starts with a word that could agree.
func (s *Shift) agreeing(words []word.Word) []bool {
	agrees := make([]bool, len(words))
	for start, end := 0, 1; start < len(words); end++ {
		if end < len(words) && !words[end].OpensClause() {
			continue
		}
		goesOn := start > 0 && agrees[start-1] && !words[start].Opens() && len(s.forms(words[start], s.Agreeing)) > 0
		for has := goesOn || slices.ContainsFunc(words[start:end], s.isSubject); start < end; start++ {
			agrees[start] = has
		}
	}
	return agrees
}

func (s *Shift) isSubject(w word.Word) bool { return w.Text == s.Subject || w.Lower == s.Subject }

// Words is a set of words, stored as one sorted line.
type Words word.Set

// MarshalText joins the words with spaces.
func (w Words) MarshalText() ([]byte, error) {
	return []byte(strings.Join(slices.Sorted(maps.Keys(w)), " ")), nil
}

// UnmarshalText reads what MarshalText wrote.
func (w *Words) UnmarshalText(text []byte) error {
	*w = Words(word.NewSet(string(text)))
	return nil
}
