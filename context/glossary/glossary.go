// Package glossary holds the translations of terms fixed through a document, and lets their endings
// inflect. It works on text, around any system, so it needs nothing of a model's vocabulary.
package glossary

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"docmt/context/system"
)

// Term is a word or phrase with the translation that it must get, both in their dictionary form.
type Term struct {
	Source, Target string
}

// Glossary is a list of terms for one pair of languages. It is safe for concurrent use.
type Glossary struct {
	terms          []Term
	source, target grammar
	// byFirstWord files the entries under the keys of their source's first word.
	byFirstWord map[string][]*entry
}

// entry is a term as words.
type entry struct {
	source, target text
}

// Of returns the glossary of terms. from and to are language codes, or empty if they are not known.
func Of(terms []Term, from, to string) *Glossary {
	g := &Glossary{terms: terms, source: grammarOf(from), target: grammarOf(to), byFirstWord: map[string][]*entry{}}
	for _, term := range terms {
		e := &entry{newText(term.Source), newText(term.Target)}
		if len(e.source.words) == 0 || len(e.target.words) == 0 {
			continue
		}
		for _, key := range g.source.keys(e.source.word(0)) {
			g.byFirstWord[key] = append(g.byFirstWord[key], e)
		}
	}
	return g
}

// Targets returns the translation of each term.
func (g *Glossary) Targets() []string {
	targets := make([]string, len(g.terms))
	for i, term := range g.terms {
		targets[i] = term.Target
	}
	return targets
}

// signature changes whenever a term does.
func (g *Glossary) signature() string {
	return fmt.Sprintf("glossary:%d@%.4x", len(g.terms), sha256.Sum256(fmt.Appendf(nil, "%q", g.terms)))
}

// use is one place in a source sentence where a term stands.
type use struct {
	*entry
	system.Range
}

// uses finds the terms of a source sentence. Where several start at one word, the longest wins, and
// then the one that is closest to the word as written.
func (g *Glossary) uses(source string) []use {
	var found []use
	t := newText(source)
	for at := 0; at < len(t.words); at++ {
		var matching []*entry
		for _, key := range g.source.keys(t.word(at)) {
			for _, e := range g.byFirstWord[key] {
				if t.holds(at, e.source, g.source.standsFor) && !t.inLiteral(t.span(at, len(e.source.words))) {
					matching = append(matching, e)
				}
			}
		}
		if len(matching) > 0 {
			best := slices.MaxFunc(matching, func(a, b *entry) int {
				return cmp.Or(len(a.source.words)-len(b.source.words), t.likeness(at, a.source)-t.likeness(at, b.source))
			})
			found = append(found, use{best, t.span(at, len(best.source.words))})
			at += len(best.source.words) - 1
		}
	}
	return found
}

// renderings returns the places where a translation has the entry's target, in any form.
func (g *Glossary) renderings(e *entry, translation text) []system.Range {
	var places []system.Range
	for at := 0; at < len(translation.words); at++ {
		if translation.holds(at, e.target, g.target.renders) {
			places = append(places, translation.span(at, len(e.target.words)))
			at += len(e.target.words) - 1
		}
	}
	return places
}

// lacking returns the uses for which a translation has no rendering.
func (g *Glossary) lacking(uses []use, translation string) (lacked []use) {
	if len(uses) == 0 {
		return nil
	}
	t, left := newText(translation), map[*entry]int{}
	for _, u := range uses {
		if _, counted := left[u.entry]; !counted {
			left[u.entry] = len(g.renderings(u.entry, t))
		}
		if left[u.entry]--; left[u.entry] < 0 {
			lacked = append(lacked, u)
		}
	}
	return lacked
}
