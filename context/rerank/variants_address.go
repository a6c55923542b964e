package rerank

import (
	"context"
	"slices"

	"docmt/context/system"
	"docmt/corpus/address"
)

const (
	// maxSwitches bounds the words of one sentence that are put in the other form, one by one.
	maxSwitches = 6
	// switchWidth bounds the variants of one sentence that are worked on at a time.
	switchWidth = 4
)

// switchAddress proposes variants of the drafts that break with the document's form of address. It
// switches the first word that does and lets the base go on, again if the base falls back.
func (c *call) switchAddress(ctx context.Context, sentences []*sentence) error {
	if c.weights.Address <= c.weights.Margin {
		return nil
	}
	var requests []request
	for _, s := range sentences {
		mark, breaks := s.strayMark(s.candidates[0])
		wanted := mark.Form.Other()
		if !breaks {
			continue
		}
		// A hypothesis that addresses nobody would win by dodging the question.
		s.candidates = filter(s.candidates, func(one *candidate) bool { return len(one.marks) > 0 })
		if slices.ContainsFunc(s.candidates, func(one *candidate) bool { return address.FormOf(one.marks) == wanted }) {
			continue
		}
		start := request{sentence: s, opening: s.prefix}
		if c.base.TargetReach() > 0 && c.primer(wanted) != (system.Pair{}) {
			start.primer = wanted
			requests = append(requests, start)
		}
		requests = append(requests, c.switches(start, s.candidates[0])...)
	}
	for round := 0; round < maxSwitches && len(requests) > 0; round++ {
		variants, err := c.write(ctx, requests)
		if err != nil {
			return err
		}
		requests = c.nextSwitches(requests, variants)
	}
	return nil
}

func (c *call) nextSwitches(answered []request, variants []*candidate) []request {
	var next []request
	count := map[*sentence]int{}
	for i, variant := range variants {
		if variant == nil {
			continue
		}
		for _, r := range c.switches(answered[i], variant) {
			if count[r.sentence]++; count[r.sentence] <= switchWidth {
				next = append(next, r)
			}
		}
	}
	return next
}

// switches returns the requests that follow from a candidate's first stray word.
func (c *call) switches(after request, from *candidate) []request {
	mark, breaks := after.sentence.strayMark(from)
	if !breaks {
		return nil
	}
	var requests []request
	for _, opening := range c.grammar.Switch(from.Text, mark) {
		requests = append(requests, request{after.sentence, opening, after.primer})
	}
	return requests
}

// primer returns a pair in a form of address, or the zero Pair if the languages have none.
func (s *System) primer(form address.Form) system.Pair {
	pair := system.Pair{Source: address.For(s.config.From).Example(form), Target: s.grammar.Example(form)}
	if s.config.From == "en" {
		pair.Source = address.Question
	}
	if pair.Source == "" || pair.Target == "" {
		return system.Pair{}
	}
	return pair
}

// primed ends a context with a primer. It joins the last pair, which a base that reads only one
// must not lose.
func (s *System) primed(context []system.Pair, form address.Form) []system.Pair {
	if form == address.None {
		return context
	}
	primer := s.primer(form)
	if len(context) == 0 {
		return []system.Pair{primer}
	}
	context = slices.Clone(context)
	end := &context[len(context)-1]
	end.Source, end.Target = end.Source+" "+primer.Source, end.Target+" "+primer.Target
	return context
}
