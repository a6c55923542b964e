package rerank

import (
	"slices"

	"docmt/context/system"
	"docmt/corpus/names"
)

// respellNames proposes the draft, and whatever mends its form of address, with each name spelt as
// it first was. The base's score will choose the case ending.
func (c *call) respellNames(s *sentence) {
	if c.weights.Names == 0 {
		return
	}
	draft := s.candidates[0]
	for _, one := range filter(s.candidates, func(one *candidate) bool { return one == draft || one.Address > draft.Address }) {
		for rank, more := 0, one.Names < 0; more; rank++ {
			var text string
			text, more = c.respelt(s, one, rank)
			c.add(s, system.Hypothesis{Text: text})
		}
	}
}

// respelt returns a candidate with each stray name in its form of that rank, and reports whether
// any name has a further form.
func (c *call) respelt(s *sentence, one *candidate, rank int) (text string, more bool) {
	text = one.Text
	for _, r := range slices.Backward(one.renderings) {
		if known := s.view.spellings[slices.Index(s.names, r.Name)]; c.strays(r, known) {
			forms := names.Respell(c.config.To, r.Word.Text, known)
			text, more = text[:r.Word.Start]+forms[min(rank, len(forms)-1)]+text[r.Word.End:], more || rank+1 < len(forms)
		}
	}
	return text, more
}
