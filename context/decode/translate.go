package decode

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"docmt/context/system"
	"docmt/internal/graph"
	"docmt/models/search"
)

// MaxHypotheses bounds the beam and the n-best list.
const MaxHypotheses = 256

// beamMargin is how far, in log-probability, a hypothesis may fall behind the best and still be
// followed. See docs/performance.md for what it saves and costs.
const beamMargin = 3

// Translate translates every sentence of passages.
func (s *System) Translate(ctx context.Context, passages []system.Passage, how system.Search) ([][]system.Translation, error) {
	if s.isLanguageModel() {
		return nil, errLanguageModel
	}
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
	if err := s.sharer.search(ctx, newSchedule(s, how, documents, system.Progress(ctx)), options); err != nil {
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
		given := system.Pair{Source: text}
		if len(passage.Prefixes) > 0 {
			given.Target = passage.Prefixes[i]
		}
		added := &sentence{document: d, index: i, text: text, given: s.encode(given)}
		if err := s.checkSentence(added.given, text); err != nil {
			return nil, err
		}
		d.sentences, d.pairs = append(d.sentences, added), append(d.pairs, encoded{sources: added.given.sources})
	}
	return d, nil
}

func (s *System) searchOptions(how system.Search) (search.Options, error) {
	options := search.Options{Beam: max(cmp.Or(how.Beam, s.model.Beam), how.NBest), NoRepeat: how.NoRepeat, Banned: s.banned(how)}
	if options.Beam < 1 || options.Beam > MaxHypotheses {
		return options, fmt.Errorf("the beam and the n-best list must be from 1 to %d", MaxHypotheses)
	}
	if how.Temperature > 0 {
		options.Beam, options.Temperature = 1, float32(how.Temperature)
	}
	if (how.NBest <= 1 || how.Close) && s.model.Coverage == 0 {
		options.Margin = beamMargin
	}
	return options, nil
}

// banned returns the tokens that the search must not choose.
func (s *System) banned(how system.Search) []int32 {
	var tokens []int32
	for _, m := range s.members {
		tokens = append(tokens, m.window.Unwritable()...)
		if masked := m.Transformer.Config.Masked; m.index > 0 && masked != graph.NoToken {
			tokens = append(tokens, masked)
		}
	}
	if s.model.BanSpecials {
		tokens = append(tokens, s.target().Specials()...)
	}
	if how.BanUnknown {
		tokens = append(tokens, s.target().Unknown())
	}
	return tokens
}

// jobs returns the work for a sentence in a context: one job when searching, and one for each
// sample otherwise.
func (s *System) jobs(current *sentence, context []encoded, how system.Search) []search.Job {
	// Translations have up to about twice their source's tokens, and short ones more.
	length, forced := len(current.given.sources[0].Source), current.given.target
	job := search.Job{MaxLength: 5*length/2 + 16, MinLength: int(how.MinLengthRatio*float64(length)) - len(forced)}
	job.Sentence = search.Sentence{Source: length, Prefix: len(forced)}
	for _, m := range s.members {
		example, _ := m.example(context, current.given) // newDocument has seen that it fits
		frame := search.Frame{Source: example.Source, Prefix: append(example.Prefix, forced...)}
		job.Frames, job.MaxLength = append(job.Frames, frame), min(job.MaxLength, m.Transformer.Config.MaxTokens-len(frame.Prefix))
	}
	if how.Temperature <= 0 {
		return []search.Job{job}
	}
	jobs := make([]search.Job, max(how.NBest, 1))
	for i := range jobs {
		// A sample depends on the seed and the text, never on where a chunk of the input begins.
		hash := fnv.New64a()
		_, _ = fmt.Fprintln(hash, how.Seed, i, current.text)
		job.Seed, job.Frames = hash.Sum64(), slices.Clone(job.Frames)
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
		text := s.target().Decode(slices.Concat(done.given.target, h.Tokens), unknown)
		translation = append(translation, system.Hypothesis{Text: text, Score: float64(h.Score), Unfinished: h.Unfinished})
	}
	return translation
}
