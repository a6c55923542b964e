package decode

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"sync/atomic"

	"docmt/context/system"
	"docmt/models/search"
)

// MaxHypotheses bounds the beam and the n-best list.
const MaxHypotheses = 256

// beamMargin is how far, in log-probability, a hypothesis may fall behind the best and still be
// followed. See docs/performance.md for what it saves and costs.
const beamMargin = 3

// sentence is a source sentence with its jobs: one when searching, one for each sample otherwise.
type sentence struct {
	prefix  []int32
	results [][]search.Hypothesis
}

// task is a job and the place for its results.
type task struct {
	job     search.Job
	results *[]search.Hypothesis
}

// taskList is a queue whose jobs are all ready from the start.
type taskList struct {
	tasks []*task
	taken atomic.Int64
}

func (l *taskList) Next() (*search.Job, func([]search.Hypothesis)) {
	next := int(l.taken.Add(1)) - 1
	if next >= len(l.tasks) {
		return nil, nil
	}
	t := l.tasks[next]
	return &t.job, func(results []search.Hypothesis) { *t.results = results }
}

// Translate translates every sentence of passages.
func (s *System) Translate(ctx context.Context, passages []system.Passage, how system.Search) ([][]system.Translation, error) {
	options, err := s.searchOptions(how)
	if err != nil {
		return nil, err
	}
	queue := &taskList{}
	sentences := make([][]*sentence, len(passages))
	for i, passage := range passages {
		if len(passage.Prefixes) > 0 && len(passage.Prefixes) != len(passage.Source) {
			return nil, fmt.Errorf("a passage has %d sentences but %d prefixes", len(passage.Source), len(passage.Prefixes))
		}
		for j, text := range passage.Source {
			prefix := ""
			if len(passage.Prefixes) > 0 {
				prefix = passage.Prefixes[j]
			}
			added, err := s.enqueue(queue, text, prefix, how)
			if err != nil {
				return nil, err
			}
			sentences[i] = append(sentences[i], added)
		}
	}
	// Longest first, so that the batch drains quickly at the end.
	slices.SortStableFunc(queue.tasks, func(a, b *task) int { return cmp.Compare(len(b.job.Source), len(a.job.Source)) })
	if err := s.onEveryLane(func(l lane) error { return l.searcher.Search(ctx, queue, options) }); err != nil {
		return nil, err
	}
	translations := make([][]system.Translation, len(passages))
	for i := range passages {
		for _, done := range sentences[i] {
			translations[i] = append(translations[i], s.translation(done, how))
		}
	}
	return translations, nil
}

func (s *System) searchOptions(how system.Search) (search.Options, error) {
	options := search.Options{Beam: max(cmp.Or(how.Beam, s.model.Beam), how.NBest), NoRepeat: how.NoRepeat}
	if options.Beam < 1 || options.Beam > MaxHypotheses {
		return options, fmt.Errorf("the beam and the n-best list must be from 1 to %d", MaxHypotheses)
	}
	if how.Temperature > 0 {
		options.Beam, options.Temperature = 1, float32(how.Temperature)
	}
	if how.NBest <= 1 {
		options.Margin = beamMargin
	}
	if how.BanUnknown {
		options.Banned = []int32{s.model.Tokenizer.Target.Unknown()}
	}
	return options, nil
}

func (s *System) enqueue(queue *taskList, text, prefix string, how system.Search) (*sentence, error) {
	var job search.Job
	var err error
	if job.Source, err = s.source(text); err != nil {
		return nil, err
	}
	if job.Prefix, err = s.target(prefix); err != nil {
		return nil, err
	}
	// Translations have up to about twice their source's tokens, and short ones more.
	words := len(job.Source) - len(s.model.Prompt) - 1
	job.MaxLength = min(5*words/2+16, s.model.Transformer.Config.MaxTokens-len(job.Prefix))
	job.MinLength = int(how.MinLengthRatio*float64(words)) - len(job.Prefix)

	jobs := 1
	if how.Temperature > 0 {
		jobs = max(how.NBest, 1)
	}
	added := &sentence{prefix: job.Prefix, results: make([][]search.Hypothesis, jobs)}
	for i := range jobs {
		// A sample depends on the seed and the text, never on where a chunk of the input begins.
		hash := fnv.New64a()
		_, _ = fmt.Fprintln(hash, how.Seed, i, text)
		job.Seed = hash.Sum64()
		queue.tasks = append(queue.tasks, &task{job, &added.results[i]})
	}
	return added, nil
}

func (s *System) translation(done *sentence, how system.Search) system.Translation {
	hypotheses := slices.Concat(done.results...)
	search.Rank(hypotheses)
	unknown := ""
	if how.MarkUnknown {
		unknown = system.UnknownMark
	}
	var translation system.Translation
	for _, h := range hypotheses[:min(len(hypotheses), max(how.NBest, 1))] {
		text := s.model.Tokenizer.Target.Decode(slices.Concat(done.prefix, h.Tokens), unknown)
		translation = append(translation, system.Hypothesis{Text: text, Score: float64(h.Score), Unfinished: h.Unfinished})
	}
	return translation
}
