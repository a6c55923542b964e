package decode

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"docmt/context/system"
	"docmt/context/window"
	"docmt/models/search"
)

// MaxHypotheses bounds the beam and the n-best list.
const MaxHypotheses = 256

// beamMargin is how far, in log-probability, a hypothesis may fall behind the best and still be
// followed. See docs/performance.md for what it saves and costs.
const beamMargin = 3

// Translate translates every sentence of passages.
func (s *System) Translate(ctx context.Context, passages []system.Passage, how system.Search) ([][]system.Translation, error) {
	options, err := s.searchOptions(how)
	if err != nil {
		return nil, err
	}
	documents := make([]*document, len(passages))
	for i, passage := range passages {
		if documents[i], err = s.newDocument(passage); err != nil {
			return nil, err
		}
	}
	queue := newSchedule(s, how, documents)
	if err := s.onEveryLane(func(l lane) error { return l.searcher.Search(ctx, queue, options) }); err != nil {
		return nil, err
	}
	translations := make([][]system.Translation, len(passages))
	for i, d := range documents {
		for _, done := range d.sentences {
			translations[i] = append(translations[i], s.translation(done, how))
		}
	}
	return translations, nil
}

func (s *System) newDocument(passage system.Passage) (*document, error) {
	if len(passage.Prefixes) > 0 && len(passage.Prefixes) != len(passage.Source) {
		return nil, fmt.Errorf("a passage has %d sentences but %d prefixes", len(passage.Source), len(passage.Prefixes))
	}
	d := &document{pairs: s.encodeContext(passage.Context)}
	for i, text := range passage.Source {
		added := &sentence{document: d, index: i, text: text, given: window.Pair{Source: s.model.Tokenizer.Source.Encode(text)}}
		if len(passage.Prefixes) > 0 {
			added.given.Target = s.model.Tokenizer.Target.Encode(passage.Prefixes[i])
		}
		if _, err := s.example(nil, added.given, text); err != nil {
			return nil, err
		}
		d.sentences, d.pairs = append(d.sentences, added), append(d.pairs, window.Pair{Source: added.given.Source})
	}
	return d, nil
}

func (s *System) searchOptions(how system.Search) (search.Options, error) {
	options := search.Options{Beam: max(cmp.Or(how.Beam, s.model.Beam), how.NBest), NoRepeat: how.NoRepeat, Banned: s.window.Unwritable()}
	if options.Beam < 1 || options.Beam > MaxHypotheses {
		return options, fmt.Errorf("the beam and the n-best list must be from 1 to %d", MaxHypotheses)
	}
	if how.Temperature > 0 {
		options.Beam, options.Temperature = 1, float32(how.Temperature)
	}
	if how.NBest <= 1 {
		options.Margin = beamMargin
	}
	if s.model.BanSpecials {
		options.Banned = append(options.Banned, s.model.Tokenizer.Target.Specials()...)
	}
	if how.BanUnknown {
		options.Banned = append(options.Banned, s.model.Tokenizer.Target.Unknown())
	}
	return options, nil
}

// jobs returns the work for a sentence in a context: one job when searching, and one for each
// sample otherwise.
func (s *System) jobs(current *sentence, context []window.Pair, how system.Search) []search.Job {
	example, _ := s.example(context, current.given, current.text) // newDocument has seen that it fits
	job := search.Job{Source: example.Source, Prefix: append(example.Prefix, current.given.Target...)}
	// Translations have up to about twice their source's tokens, and short ones more.
	length := len(current.given.Source)
	job.MaxLength = min(5*length/2+16, s.model.Transformer.Config.MaxTokens-len(job.Prefix))
	job.MinLength = int(how.MinLengthRatio*float64(length)) - len(current.given.Target)
	if how.Temperature <= 0 {
		return []search.Job{job}
	}
	jobs := make([]search.Job, max(how.NBest, 1))
	for i := range jobs {
		// A sample depends on the seed and the text, never on where a chunk of the input begins.
		hash := fnv.New64a()
		_, _ = fmt.Fprintln(hash, how.Seed, i, current.text)
		job.Seed = hash.Sum64()
		jobs[i] = job
	}
	return jobs
}

func (s *System) translation(done *sentence, how system.Search) system.Translation {
	unknown := ""
	if how.MarkUnknown {
		unknown = system.UnknownMark
	}
	var translation system.Translation
	for _, h := range done.hypotheses[:min(len(done.hypotheses), max(how.NBest, 1))] {
		text := s.model.Tokenizer.Target.Decode(slices.Concat(done.given.Target, h.Tokens), unknown)
		translation = append(translation, system.Hypothesis{Text: text, Score: float64(h.Score), Unfinished: h.Unfinished})
	}
	return translation
}
