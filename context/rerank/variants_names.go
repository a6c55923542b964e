package rerank

import (
	"slices"

	"docmt/context/guard"
	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/names"
	"docmt/corpus/word"
)

// strayName is a known name that a candidate spells anew, or leaves out.
type strayName struct {
	known string
	// written is the word in its place, if one can be made out.
	written word.Word
}

func (s *System) strayNames(current *sentence, c *candidate) []strayName {
	var strays []strayName
	for i, name := range current.names {
		known := current.view.spellings[i]
		if known == "" {
			continue
		}
		same := func(w word.Word) bool { return names.Same(s.config.To, word.Capitalise(w.Text), known) }
		if at := slices.IndexFunc(c.renderings, func(r names.Rendering) bool { return r.Name == name }); at >= 0 {
			// A copy of the source is right, unless the document has put the name into another script.
			if written := c.renderings[at].Word; !same(written) && (written.Text != name.Text || !names.OneScript(name.Text, known)) {
				strays = append(strays, strayName{known, written})
			}
		} else if !slices.ContainsFunc(c.words, same) {
			strays = append(strays, strayName{known, names.Garbled(name, current.source, c.Text)})
		}
	}
	if len(strays) == 0 {
		return nil
	}
	literals := guard.Literals(c.Text)
	return slices.DeleteFunc(strays, func(stray strayName) bool {
		return stray.written.Text != "" && slices.ContainsFunc(literals, func(l corpus.Span) bool { return l.Start < stray.written.End && stray.written.Start < l.End })
	})
}

// respellNames proposes the draft, and whatever mends its form of address, with each name spelt as
// it first was. The base's score will choose the case ending.
func (c *call) respellNames(s *sentence) {
	if c.weights.Names == 0 {
		return
	}
	draft := s.candidates[0]
	for _, one := range filter(s.candidates, func(one *candidate) bool { return one.Names < 0 && (one == draft || one.Address > draft.Address) }) {
		strays := filter(c.strayNames(s, one), func(stray strayName) bool { return stray.written.Text != "" })
		slices.SortStableFunc(strays, func(a, b strayName) int { return b.written.Start - a.written.Start })
		strays = slices.CompactFunc(strays, func(a, b strayName) bool { return a.written == b.written })
		for rank, more := 0, true; more; rank++ {
			var text string
			text, more = c.respelt(one.Text, strays, rank)
			c.add(s, system.Hypothesis{Text: text})
		}
	}
}

// respelt puts each stray name, from the last to the first, into its form of that rank. It reports
// whether any name has a further form.
func (c *call) respelt(text string, strays []strayName, rank int) (_ string, more bool) {
	for _, stray := range strays {
		forms := names.Respell(c.config.To, stray.written.Text, stray.known)
		text, more = text[:stray.written.Start]+forms[min(rank, len(forms)-1)]+text[stray.written.End:], more || rank+1 < len(forms)
	}
	return text, more
}
