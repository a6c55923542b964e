package rerank

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rs/zerolog"

	"docmt/context/system"
	"docmt/corpus/address"
)

// propose gathers and measures the candidates of each sentence.
func (c *call) propose(ctx context.Context, sentences []*sentence) error {
	for _, s := range sentences {
		s.candidates = []*candidate{c.newCandidate(s, s.drafts[0])}
		for _, h := range s.drafts[1:] {
			if !h.Unfinished {
				c.add(s, h)
			}
		}
	}
	if err := c.switchAddress(ctx, sentences); err != nil {
		return err
	}
	for _, s := range sentences {
		c.respellNames(s)
		c.shortlist(s)
		c.swapPronouns(s)
	}
	open := filter(sentences, func(s *sentence) bool { return len(s.candidates) > 1 })
	if err := c.measure(ctx, open); err != nil {
		return err
	}
	return c.writeOn(ctx, open)
}

// add returns the new candidate, or nil if the sentence has it already or forbids it.
func (c *call) add(s *sentence, h system.Hypothesis) *candidate {
	if overlong(system.Pair{Source: s.source, Target: h.Text}) || s.has(h.Text) || !strings.HasPrefix(h.Text, s.prefix) {
		return nil
	}
	added := c.newCandidate(s, h)
	s.candidates = append(s.candidates, added)
	return added
}

// request asks the base for a variant.
type request struct {
	sentence *sentence
	// opening is forced.
	opening string
	// primer, unless it is None, puts a sentence in that form of address into the context.
	primer address.Form
}

// variantBeam is narrow because the opening has made the choice that matters.
const variantBeam = 2

// write has the base answer requests, and returns the candidate that each adds, or nil.
func (c *call) write(ctx context.Context, requests []request) ([]*candidate, error) {
	var passages []system.Passage
	var asked []request
	for _, r := range requests {
		s := r.sentence
		if _, known := s.written[r]; !known && strings.HasPrefix(r.opening, s.prefix) && c.base.Fits(system.Pair{Source: s.source, Target: r.opening}) {
			s.written[r], asked = nil, append(asked, r)
			passages = append(passages, system.Passage{Context: c.primed(s.view.before, r.primer), Source: []string{s.source}, Prefixes: []string{r.opening}})
		}
	}
	search := c.search
	search.Beam, search.NBest = variantBeam, 1
	answers, err := c.translateQuietly(ctx, passages, search)
	if err != nil {
		return nil, err
	}
	for i, r := range asked {
		r.sentence.written[r] = answers[i][0]
	}
	added := make([]*candidate, len(requests))
	for i, r := range requests {
		if answer := r.sentence.written[r]; answer != nil && r.accepts(answer[0]) {
			added[i] = c.add(r.sentence, answer[0])
		}
	}
	return added, nil
}

// translateQuietly keeps the base from counting, or warning about, text that the user may never see.
func (c *call) translateQuietly(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	if len(passages) == 0 {
		return nil, nil
	}
	for i := range passages {
		passages[i].Context = last(passages[i].Context, 2*c.base.Reach()) // the guards would prepare it all
	}
	return c.base.Translate(system.WithProgress(zerolog.Nop().WithContext(ctx), func() {}), passages, search)
}

// accepts refuses a variant that has lost or invented text, which a model may do after an opening
// that it would not have written.
func (r request) accepts(h system.Hypothesis) bool {
	const slack = 8 // characters
	draft := r.sentence.drafts[0].Text
	length, usual := utf8.RuneCountInString(h.Text), utf8.RuneCountInString(draft)
	rest, opens := strings.CutPrefix(h.Text, r.opening)
	next, _ := utf8.DecodeRuneInString(rest)
	end, _ := utf8.DecodeLastRuneInString(r.opening)
	return opens && !h.Unfinished && !strings.HasSuffix(rest, r.sentence.source) &&
		(!unicode.IsLetter(next) || !unicode.IsLetter(end)) &&
		5*max(length-usual, usual-length) <= usual+5*slack && slices.Equal(digits(h.Text), digits(draft))
}

func digits(text string) []rune {
	found := slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsDigit(r) })
	slices.Sort(found)
	return found
}
