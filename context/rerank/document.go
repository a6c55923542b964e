package rerank

import (
	"cmp"
	"slices"
	"strings"

	"docmt/context/system"
	"docmt/corpus/address"
	"docmt/corpus/names"
	"docmt/corpus/word"
	"docmt/models"
)

// document is a passage on its way through the reranker.
type document struct {
	// pairs holds the given context, and then each sentence with the translation chosen so far.
	pairs     []system.Pair
	sentences []*sentence
	// given is what the context has established.
	given memory
}

type sentence struct {
	source, prefix string
	names          []word.Word
	view           view

	// drafts are the base's n-best list, made after the translations draftedAfter.
	drafts       system.Translation
	draftedAfter string
	// written remembers the base's answers, which hold until the sentence is drafted again.
	written map[request]system.Translation
	direct  map[string]float64

	// candidates and rivals both start with the best draft. Rivals have the evidence to compete.
	candidates, rivals []*candidate
	chosen             *candidate
}

// candidate is a translation of a sentence, in the sentence's present view.
type candidate struct {
	system.Hypothesis
	Features
	words      []word.Word
	renderings []names.Rendering
	marks      []address.Mark
	// opening, if set, is the start of the text that the base should write on from.
	opening string
}

func (s *System) newDocument(passage system.Passage) *document {
	d := &document{pairs: slices.Clone(passage.Context)}
	wanted := word.Set{}
	for i, source := range passage.Source {
		added := &sentence{source: source, names: names.In(source), direct: map[string]float64{}}
		if len(passage.Prefixes) > 0 {
			added.prefix = passage.Prefixes[i]
		}
		for _, name := range added.names {
			wanted[name.Lower] = true
		}
		d.sentences, d.pairs = append(d.sentences, added), append(d.pairs, system.Pair{Source: source})
	}
	d.given = s.remember(passage.Context, wanted)
	return d
}

// pair returns the place in pairs of the sentence with that index.
func (d *document) pair(index int) int { return len(d.pairs) - len(d.sentences) + index }

// before returns the pairs before a sentence, as many as any model may read.
func (d *document) before(index int) []system.Pair {
	return last(d.pairs[:d.pair(index)], 2*models.MaxWindow) // the guards pass over sentences with no letters
}

func (d *document) choose(index int, chosen *candidate) {
	d.sentences[index].chosen, d.pairs[d.pair(index)].Target = chosen, chosen.Text
}

func last[T any](all []T, count int) []T { return all[max(len(all)-count, 0):] }

// lastTargets joins the last translations of context into a key.
func lastTargets(context []system.Pair, count int) string {
	var key strings.Builder
	for _, pair := range last(context, count) {
		key.WriteString(pair.Target + "\x00")
	}
	return key.String()
}

func (s *sentence) has(text string) bool {
	return slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.Text == text })
}

func texts(candidates []*candidate) []string {
	all := make([]string, len(candidates))
	for i, c := range candidates {
		all[i] = c.Text
	}
	return all
}

// translation lists the chosen candidate, then its rivals, and then the other drafts.
func (s *sentence) translation(w Weights, length int) system.Translation {
	rivals := slices.Clone(s.rivals)
	slices.SortStableFunc(rivals, func(a, b *candidate) int { return cmp.Compare(w.Sum(&b.Features), w.Sum(&a.Features)) })
	all := system.Translation{s.chosen.Hypothesis}
	for _, rival := range rivals {
		all = append(all, rival.Hypothesis)
	}
	var distinct system.Translation
	for _, h := range append(all, s.drafts...) {
		if len(distinct) < length && !slices.ContainsFunc(distinct, func(d system.Hypothesis) bool { return d.Text == h.Text }) {
			distinct = append(distinct, h)
		}
	}
	return distinct
}
