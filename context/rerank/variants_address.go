package rerank

import (
	"context"
	"slices"

	"docmt/context/system"
	"docmt/corpus/address"
)

// maxSwitchRounds bounds how often the base is set right within one sentence.
const maxSwitchRounds = 3

// switchAddress proposes variants of the drafts that break with the document's form of address. Where
// rules cannot finish one, a base that reads context is asked again after a sentence in the right form.
func (c *call) switchAddress(ctx context.Context, sentences []*sentence) error {
	if c.weights.Address <= c.weights.Margin {
		return nil
	}
	var requests []request
	for _, s := range sentences {
		requests = append(requests, c.firstSwitches(s)...)
	}
	for round := 0; round < maxSwitchRounds && len(requests) > 0; round++ {
		variants, err := c.write(ctx, requests)
		if err != nil {
			return err
		}
		requests = c.nextSwitches(requests, variants)
	}
	return nil
}

func (c *call) firstSwitches(s *sentence) []request {
	wanted := s.missedForm(s.candidates[0])
	if wanted == address.None {
		return nil
	}
	// A hypothesis that addresses nobody would win by dodging the question.
	s.candidates = filter(s.candidates, func(one *candidate) bool { return len(one.marks) > 0 })
	found := slices.ContainsFunc(s.candidates, func(one *candidate) bool { return address.FormOf(one.marks) == wanted })
	start := request{sentence: s, opening: s.prefix}
	if c.base.TargetReach() > 0 && c.primer(wanted) != (system.Pair{}) {
		start.primer = wanted
	}
	known := len(s.candidates)
	switch requests := c.switches(start, s.candidates[0]); {
	case found: // the whole rewrites cost nothing, but the base need not search again
		return nil
	case start.primer != address.None && len(s.candidates) == known: // the rules conjugate better than a small model
		return append(requests, start)
	default:
		return requests
	}
}

// nextSwitches goes on with one variant of each sentence in which the base fell back.
func (c *call) nextSwitches(answered []request, variants []*candidate) []request {
	var next []request
	for i, variant := range variants {
		if variant != nil && (len(next) == 0 || next[len(next)-1].sentence != answered[i].sentence) {
			next = append(next, c.switches(answered[i], variant)...)
		}
	}
	return next
}

// switches adds a candidate's whole rewrites, and asks the base to go on from the partial ones. Where
// it need not, it would only put the rest of the sentence at risk.
func (c *call) switches(after request, from *candidate) []request {
	s := after.sentence
	wanted := s.missedForm(from)
	if wanted == address.None {
		return nil
	}
	var requests []request
	for _, rewrite := range c.grammar.Switch(from.Text, c.config.From, s.source, wanted) {
		if rewrite.Partial {
			requests = append(requests, request{s, rewrite.Opening, after.primer})
		} else {
			c.add(s, system.Hypothesis{Text: rewrite.Text})
		}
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
