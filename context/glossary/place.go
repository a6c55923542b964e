package glossary

import (
	"slices"
	"strings"
	"unicode"

	"docmt/context/align"
	"docmt/context/system"
)

// slot is where a translation should have a term, and does not.
type slot struct {
	use
	// wrong holds what the model wrote instead. If it left the term out, wrong is empty and at the end.
	wrong system.Range
	// shared says that wrong may be a compound, which also translates a word beside the term.
	shared bool
}

// firstSlot returns the earliest place in a sentence's translation that lacks its term and can get it.
func (g *Glossary) firstSlot(s *sentence, links []system.Link) (first slot, found bool) {
	t, uses := newText(s.pair().Target), s.uses
	var right []system.Range
	renderings, wanted := map[*entry][]system.Range{}, map[*entry]int{}
	for _, u := range uses {
		if wanted[u.entry]++; wanted[u.entry] == 1 {
			renderings[u.entry] = g.renderings(u.entry, t)
			right = append(right, renderings[u.entry]...)
		}
	}
	for _, u := range uses {
		own := renderings[u.entry]
		if len(own) >= wanted[u.entry] || slices.ContainsFunc(own, func(place system.Range) bool { return linked(links, u.Range, place) }) {
			continue
		}
		wrong := t.placeOf(u, links, right)
		if wrong.Start >= len(s.prefix) && !slices.Contains(s.tried, u) && (!found || wrong.Start < first.wrong.Start) {
			first, found = slot{u, wrong, g.target.compounds && hasUnlinkedNeighbour(s.pair().Source, u, links)}, true
		}
	}
	return first, found
}

// hasUnlinkedNeighbour reports whether a long word right beside a use has no translation of its own.
func hasUnlinkedNeighbour(source string, u use, links []system.Link) bool {
	return slices.ContainsFunc(align.Words(source), func(w system.Range) bool {
		beside := w.End+1 == u.Start || u.End+1 == w.Start
		return beside && length(w.Of(source)) > shortestRoot && !slices.ContainsFunc(links, func(l system.Link) bool { return l.Source == w })
	})
}

func linked(links []system.Link, source, target system.Range) bool {
	return slices.ContainsFunc(links, func(l system.Link) bool { return l.Source.Overlaps(source) && l.Target.Overlaps(target) })
}

// placeOf returns the words of a translation that stand for a use: the most firmly linked one, and
// its neighbours that are nearly as firm. Numbers, literals and other terms are never among them.
func (t text) placeOf(u use, links []system.Link, taken []system.Range) system.Range {
	const nearlyAsFirm = 0.6
	weights, best := make([]float64, len(links)), 0
	for i, l := range links {
		if l.Source.Overlaps(u.Range) && !slices.ContainsFunc(taken, l.Target.Overlaps) && isPlainWord(l.Target.Of(t.string)) && !t.inLiteral(l.Target) {
			weights[i] = l.Weight
		}
		if weights[i] > weights[best] {
			best = i
		}
	}
	if len(links) == 0 || weights[best] == 0 {
		return system.Range{Start: len(t.string), End: len(t.string)}
	}
	// reach returns the last firm word in one direction. A hyphen or an apostrophe does not end the run.
	reach := func(step int) int {
		last := best
		for i := best + step; i >= 0 && i < len(links); i += step {
			if weights[i] >= nearlyAsFirm*weights[best] {
				last = i
			} else if !slices.Contains([]string{"-", "'", "’"}, links[i].Target.Of(t.string)) {
				break
			}
		}
		return last
	}
	return system.Range{Start: links[reach(-1)].Target.Start, End: links[reach(1)].Target.End}
}

func isPlainWord(w string) bool {
	return !strings.ContainsFunc(w, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) })
}
