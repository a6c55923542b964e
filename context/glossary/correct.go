package glossary

import (
	"context"
	"slices"
	"strings"

	"docmt/context/system"
)

// mostRounds bounds the terms that are corrected in one sentence, since each takes a round of translation.
const mostRounds = 32

// enforce corrects the translations that lack a term: one term of each in a round, from left to right.
func (e *enforcer) enforce(ctx context.Context, pending []*sentence, how system.Search) error {
	for round := 0; len(pending) > 0 && round < mostRounds; round++ {
		corrections, err := e.plan(ctx, pending)
		if err != nil {
			return err
		}
		if err := e.rewrite(ctx, corrections, how); err != nil {
			return err
		}
		pending = nil
		for _, c := range corrections {
			c.apply()
			pending = append(pending, c.sentence)
		}
	}
	return nil
}

// correction puts one term into one translation.
type correction struct {
	*sentence
	slot
	glossary *Glossary
	// best is the best version so far, and place is where the term stands in it. It is empty while
	// the term has none.
	best  system.Hypothesis
	place system.Range
	// rewritten says that the model wrote it.
	rewritten bool
	// expected is the length, in characters, that a version should have.
	expected int
}

// plan returns a correction for each of the sentences that lacks a term.
func (e *enforcer) plan(ctx context.Context, sentences []*sentence) ([]*correction, error) {
	var faulty []*sentence
	var pairs []system.Pair
	for _, s := range sentences {
		if len(e.glossary.lacking(s.uses, s.pair().Target)) > 0 {
			faulty, pairs = append(faulty, s), append(pairs, s.pair())
		}
	}
	links, err := e.model.Align(ctx, pairs)
	if err != nil {
		return nil, err
	}
	var corrections []*correction
	for i, s := range faulty {
		if place, found := e.glossary.firstSlot(s, links[i]); found {
			corrections = append(corrections, e.splice(s, place))
		}
	}
	return corrections, nil
}

// splice starts a correction with the term's dictionary form in place of the wrong words. That is
// the last resort, unless they are shared. A term that was left out is not spliced in: it would make nonsense.
func (e *enforcer) splice(s *sentence, at slot) *correction {
	c := &correction{sentence: s, slot: at, glossary: e.glossary, best: (*s.translation)[0]}
	c.expected = length(c.best.Text) - length(at.wrong.Of(c.best.Text)) + length(at.target.string)
	if at.shared {
		c.expected = length(c.best.Text)
	}
	if at.wrong.Start < at.wrong.End {
		c.best.Text, c.place = replace(c.best.Text, at.wrong, at.target.string)
	}
	return c
}

// replace writes a term over a part of text, and returns its place.
func replace(text string, part system.Range, term string) (string, system.Range) {
	term = cased(term, text[:part.Start], part.Of(text))
	return text[:part.Start] + term + text[part.End:], system.Range{Start: part.Start, End: part.Start + len(term)}
}

// offer takes the first sound one of the model's hypotheses, if there is one.
func (c *correction) offer(translation system.Translation) {
	at := slices.IndexFunc(translation, c.sound)
	if at < 0 {
		return
	}
	// Of several renderings, the new one is the nearest to where the wrong words were.
	distance := func(r system.Range) int { return max(r.Start-c.wrong.Start, c.wrong.Start-r.Start) }
	c.best, c.rewritten = translation[at], true
	c.place = slices.MinFunc(c.glossary.renderings(c.entry, newText(c.best.Text)), func(a, b system.Range) int { return distance(a) - distance(b) })
}

// sound reports whether a hypothesis has the term instead of the wrong words, and says as much as before.
func (c *correction) sound(h system.Hypothesis) bool {
	const shortest, longest, slack = 0.92, 1.2, 5
	// The wrong words may come back with another ending.
	wrong, old := c.glossary.target.root(fold(c.wrong.Of(c.pair().Target))), fold(c.pair().Target)
	keepsWrong := wrong != "" && !strings.Contains(fold(c.target.string), wrong) && strings.Count(fold(h.Text), wrong) >= strings.Count(old, wrong)
	size, expected := float64(length(h.Text)), float64(c.expected)
	return !h.Unfinished && !keepsWrong && size >= shortest*expected-slack && size <= longest*expected+slack && c.addsTerm(h.Text)
}

// addsTerm reports whether a version has this term once more, and no fewer terms in all.
func (c *correction) addsTerm(version string) bool {
	g, old := c.glossary, c.pair().Target
	return len(g.renderings(c.entry, newText(version))) > len(g.renderings(c.entry, newText(old))) &&
		len(g.lacking(c.uses, version)) < len(g.lacking(c.uses, old))
}

// apply makes the best version the sentence's first hypothesis.
func (c *correction) apply() {
	if c.tried = append(c.tried, c.use); (c.rewritten || !c.shared) && c.addsTerm(c.best.Text) {
		c.set(append(system.Translation{c.best}, (*c.translation)[1:]...))
		c.corrected = true
	}
}
