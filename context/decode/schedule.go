package decode

import (
	"cmp"
	"slices"
	"sync"

	"docmt/context/system"
	"docmt/models/search"
)

// A model with target context must translate a document's sentences one after another, which
// would leave a batch nearly empty. So a long document is cut into strands that start at once,
// each from a draft of its first sentence made with no context. When the strand before catches
// up, sentences are translated again for as long as their context has changed. That usually stops
// within a few sentences, and the result is exactly that of going sentence by sentence.
const (
	strandsPerLane = 32
	// shortestStrand keeps the repeated work at the seams to a small share.
	shortestStrand = 8
)

type document struct {
	// pairs holds the given context, and then each sentence with its translation so far.
	pairs     []encoded
	sentences []*sentence
}

type sentence struct {
	document *document
	index    int
	text     string
	// given holds the source, and the start of the translation if that is forced.
	given encoded

	// translated says that the sentence has a translation, if only a draft, that can serve as
	// context. One that never ended would lead the next sentence into the same loop.
	translated bool
	// running counts its unfinished jobs, and job is the last that was started.
	running    int
	job        *search.Job
	hypotheses []search.Hypothesis
}

// pair returns the place of the sentence in its document's pairs.
func (s *sentence) pair() int { return len(s.document.pairs) - len(s.document.sentences) + s.index }

type task struct {
	job      *search.Job
	sentence *sentence
}

// schedule is the queue of one Translate call.
type schedule struct {
	system *System
	how    system.Search
	// progress is called whenever a sentence ends.
	progress func()

	mutex sync.Mutex
	ready []task
}

func newSchedule(s *System, how system.Search, documents []*document, progress func()) *schedule {
	q := &schedule{system: s, how: how, progress: progress}
	strand := 1
	if s.targetReach > 0 {
		total := 0
		for _, d := range documents {
			total += len(d.sentences)
		}
		strand = max(shortestStrand*s.targetReach, total/(strandsPerLane*s.laneCount*s.batchScale))
	}
	for _, d := range documents {
		for i := 0; i < len(d.sentences); i += strand {
			q.start(d.sentences[i])
		}
	}
	// Longest first, so that the batch drains quickly at the end.
	slices.SortStableFunc(q.ready, func(a, b task) int {
		return cmp.Compare(b.job.Frames[0].Source.Len(), a.job.Frames[0].Source.Len())
	})
	return q
}

// context returns the earlier sentences, as far back as they have translations if the window
// needs any.
func (q *schedule) context(s *sentence) []encoded {
	sentences := q.system.reach
	for back := 1; q.system.targetReach > 0 && back <= min(sentences, s.index); back++ {
		if !s.document.sentences[s.index-back].translated {
			sentences = back - 1
			break
		}
	}
	return s.document.pairs[max(s.pair()-sentences, 0):s.pair()]
}

// start queues a sentence unless it was last started in the same context. It reports whether
// the sentence is now running.
func (q *schedule) start(s *sentence) bool {
	if s.running > 0 {
		return true
	}
	jobs := q.system.jobs(s, q.context(s), q.how)
	if s.job != nil && slices.EqualFunc(s.job.Frames, jobs[0].Frames, sameContext) {
		return false
	}
	s.job, s.running, s.hypotheses = &jobs[0], len(jobs), nil
	for i := range jobs {
		q.ready = append(q.ready, task{&jobs[i], s})
	}
	return true
}

// sameContext compares two frames of one sentence.
func sameContext(a, b search.Frame) bool {
	return slices.Equal(a.Prefix, b.Prefix) && a.Source.Len() == b.Source.Len()
}

func (q *schedule) Next() (*search.Job, func([]search.Hypothesis)) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.ready) == 0 {
		return nil, nil
	}
	next := q.ready[0]
	q.ready = q.ready[1:]
	return next.job, func(results []search.Hypothesis) { q.finish(next.sentence, results) }
}

func (q *schedule) finish(s *sentence, results []search.Hypothesis) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	s.hypotheses = append(s.hypotheses, results...)
	if s.running--; s.running > 0 {
		return
	}
	search.Rank(s.hypotheses)
	q.progress()
	if q.system.targetReach == 0 {
		return
	}
	// Through text, so that it is the same context as a later call would be given.
	best := q.system.translation(s, q.how)[0]
	s.translated, s.document.pairs[s.pair()].target = !best.Unfinished, q.system.target().Encode(best.Text)

	// The sentence's own context may have changed meanwhile. Whichever sentence runs next carries
	// the check on when it ends.
	later := s.document.sentences[s.index:]
	for len(later) > 0 && !q.start(later[0]) {
		later = later[1:]
	}
}
