package search_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/internal/testenv/tinymodel"
	"docmt/models"
	"docmt/models/search"
)

const end = 0

type engine struct {
	*search.Searcher
	scorer *search.Scorer
	// writable lists the tokens other than the end and the masked one.
	writable []int32
}

// newEngine searches with copies of one random model.
func newEngine(t *testing.T, encoder models.ContextEncoder, copies int) engine {
	t.Helper()
	tokenizer, device := tinymodel.Tokenizer(t), tinymodel.Device(t)
	model := tinymodel.New(t, tinymodel.Config(tokenizer, models.Window{Source: 2, Target: 2}, encoder), tokenizer, nil)
	var steppers []search.Stepper
	for range copies {
		steppers = append(steppers, search.NewStepper(model, device))
	}
	e := engine{
		Searcher: search.NewSearcher(device, search.Tokens{Start: model.Config.Start, End: end, Masked: model.Config.Masked}, steppers...),
		scorer:   search.NewScorer(model, device),
	}
	for id := int32(1); id < model.Config.Masked; id++ {
		e.writable = append(e.writable, id)
	}
	t.Cleanup(e.Free)
	t.Cleanup(e.scorer.Free)
	return e
}

type list struct {
	jobs    []search.Job
	results [][]search.Hypothesis
}

func (l *list) Next() (*search.Job, func([]search.Hypothesis)) {
	i := len(l.results)
	if i == len(l.jobs) {
		return nil, nil
	}
	l.results = append(l.results, nil)
	job := l.jobs[i]
	job.Frames = slices.Clone(job.Frames)
	return &job, func(results []search.Hypothesis) { l.results[i] = results }
}

func (e engine) run(t require.TestingT, options search.Options, jobs ...search.Job) [][]search.Hypothesis {
	queue := &list{jobs: jobs}
	require.NoError(t, e.Search(context.Background(), queue, options))
	return queue.results
}

func (e engine) score(t require.TestingT, job search.Job, targets ...[]int32) []float64 {
	group := search.Group{Source: job.Frames[0].Source}
	for _, tokens := range targets {
		group.Targets = append(group.Targets, search.Target{Prefix: job.Frames[0].Prefix, Tokens: tokens})
	}
	logProbs, err := e.scorer.ScoreTokens([]search.Group{group})
	require.NoError(t, err)
	var scores []float64
	for _, target := range logProbs[0] {
		scores = append(scores, search.Total(target))
	}
	return scores
}

func (e engine) anyJob() *rapid.Generator[search.Job] {
	tokens := rapid.SliceOfN(rapid.SampledFrom(e.writable), 0, 6)
	return rapid.Custom(func(t *rapid.T) search.Job {
		source := models.Source{Tokens: append(tokens.Draw(t, "source"), end), Context: append(tokens.Draw(t, "context"), end)}
		return search.Job{Frames: []search.Frame{{Source: source, Prefix: tokens.Draw(t, "prefix")}}, MaxLength: rapid.IntRange(1, 9).Draw(t, "limit")}
	})
}

// Cached steps over a shared, refilled batch must give what one plain pass gives for each job alone.
func TestSearchAgreesWithScoring(t *testing.T) {
	for _, encoder := range []models.ContextEncoder{models.Joined, models.Hierarchical, models.Gated} {
		e := newEngine(t, encoder, 1)
		rapid.Check(t, func(t *rapid.T) {
			options := search.Options{Beam: rapid.IntRange(1, 20).Draw(t, "beam"), Margin: float32(rapid.IntRange(0, 2).Draw(t, "margin"))}
			jobs := rapid.SliceOfN(e.anyJob(), 1, 12).Draw(t, "jobs")
			results := e.run(t, options, jobs...)
			last := len(jobs) - 1
			require.Equal(t, e.run(t, options, jobs[last])[0], results[last])
			for i, hypotheses := range results {
				require.NotEmpty(t, hypotheses)
				h := hypotheses[len(hypotheses)-1]
				tokens := h.Tokens
				if !h.Unfinished {
					tokens = append(tokens, end)
				}
				require.InDelta(t, e.score(t, jobs[i], tokens)[0]/float64(len(tokens)), h.Score, 1e-4)
			}
		})
	}
}

var plainJob = search.Job{Frames: []search.Frame{{Source: models.Source{Tokens: []int32{4, 5, 6, end}}}}, MaxLength: 12}

func TestAWideBeamFindsTheBestSequence(t *testing.T) {
	e, job := newEngine(t, models.Joined, 1), plainJob
	job.MaxLength = 3
	all := [][]int32{{end}}
	for _, first := range e.writable {
		all = append(all, []int32{first, end})
		for _, second := range e.writable {
			all = append(all, []int32{first, second, end})
		}
	}
	best := math.Inf(-1)
	for i, score := range e.score(t, job, all...) {
		best = max(best, score/float64(len(all[i])))
	}
	assert.InDelta(t, best, e.run(t, search.Options{Beam: 1200}, job)[0][0].Score, 1e-5)
}

func TestTargetsThatBeginAlikeScoreAsTheyDoAlone(t *testing.T) {
	e := newEngine(t, models.Joined, 1)
	rapid.Check(t, func(t *rapid.T) {
		job := e.anyJob().Draw(t, "job")
		targets := rapid.SliceOfN(rapid.SliceOfN(rapid.Int32Range(3, 4), 1, 4), 1, 8).Draw(t, "targets")
		for i, together := range e.score(t, job, targets...) {
			require.Equal(t, e.score(t, job, targets[i])[0], together)
		}
	})
}

func TestConstraints(t *testing.T) {
	e, job := newEngine(t, models.Joined, 1), plainJob
	job.MinLength = 9
	banned := e.run(t, search.Options{Beam: 1}, job)[0][0].Tokens[0]
	for _, h := range e.run(t, search.Options{Beam: 5, NoRepeat: 2, Banned: []int32{banned}}, job)[0] {
		assert.GreaterOrEqual(t, len(h.Tokens), job.MinLength)
		assert.NotContains(t, h.Tokens, banned)
		pairs := map[[2]int32]bool{}
		for i := range len(h.Tokens) - 1 {
			pairs[[2]int32(h.Tokens[i:])] = true
		}
		assert.Len(t, pairs, len(h.Tokens)-1)
	}
}

func TestSamplesFollowTheModelAndTheSeed(t *testing.T) {
	e, options := newEngine(t, models.Joined, 1), search.Options{Beam: 1, Temperature: 1}
	jobs := slices.Repeat([]search.Job{plainJob}, 2000)
	for i := range jobs {
		jobs[i].Seed, jobs[i].MaxLength = uint64(i), 1
	}
	results, counts := e.run(t, options, jobs...), map[int32]float64{}
	for _, hypotheses := range results {
		for _, token := range hypotheses[0].Tokens {
			counts[token]++
		}
	}
	for _, token := range e.writable {
		assert.InDelta(t, math.Exp(e.score(t, plainJob, []int32{token})[0]), counts[token]/float64(len(jobs)), 0.035)
	}
	assert.Equal(t, results[100:120], e.run(t, options, jobs[100:120]...))
}

func TestAnEnsembleOfCopiesIsTheModel(t *testing.T) {
	options, twice := search.Options{Beam: 3}, plainJob
	twice.Frames = slices.Repeat(plainJob.Frames, 2)
	assert.Equal(t, newEngine(t, models.Joined, 1).run(t, options, plainJob), newEngine(t, models.Joined, 2).run(t, options, twice))
}

// urgentList counts the jobs that were taken before any ended.
type urgentList struct {
	list
	urgent bool
	atOnce int
}

func (l *urgentList) Urgent() bool { return l.urgent }

func (l *urgentList) Next() (*search.Job, func([]search.Hypothesis)) {
	if len(l.results) == 0 || l.results[0] == nil {
		l.atOnce++
	}
	return l.list.Next()
}

func TestUrgentJobsJoinAFullBatch(t *testing.T) {
	e, job := newEngine(t, models.Joined, 1), plainJob
	job.MaxLength = 1
	queues := []*urgentList{{}, {urgent: true}}
	for _, queue := range queues {
		queue.jobs = slices.Repeat([]search.Job{job}, 60)
		require.NoError(t, e.Search(t.Context(), queue, search.Options{Beam: 4}))
	}
	assert.Equal(t, 2*queues[0].atOnce, queues[1].atOnce)
	assert.Equal(t, queues[0].results, queues[1].results)
}

func TestASearcherWorksAgainAfterCancelling(t *testing.T) {
	e, options := newEngine(t, models.Joined, 1), search.Options{Beam: 2}
	want := e.run(t, options, plainJob)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, e.Search(ctx, &list{jobs: []search.Job{plainJob}}, options), context.Canceled)
	assert.Equal(t, want, e.run(t, options, plainJob))
}
