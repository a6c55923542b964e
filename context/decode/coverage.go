package decode

import (
	"cmp"
	"context"
	"slices"

	"docmt/models"
	"docmt/models/search"
)

// searchOn returns a lane's search, with the coverage penalty if there is one.
func (s *System) searchOn(l *lane) searchFunc {
	if s.model.Coverage == 0 {
		return l.search
	}
	return func(ctx context.Context, queue search.Queue, options search.Options) error {
		covered := &coveredQueue{Queue: queue, system: s, lane: l}
		err := l.search(ctx, covered, options)
		return cmp.Or(err, covered.err)
	}
}

// coveredQueue ranks each job's hypotheses again before it hands them in. That happens between two
// steps of the search, when the lane's device is free, so that the next sentence gets the winner as context.
type coveredQueue struct {
	search.Queue
	system *System
	lane   *lane
	err    error
}

func (q *coveredQueue) Urgent() bool { return search.IsUrgent(q.Queue) }

func (q *coveredQueue) Next() (*search.Job, func([]search.Hypothesis)) {
	if q.err != nil {
		return nil, nil
	}
	job, done := q.Queue.Next()
	return job, func(hypotheses []search.Hypothesis) {
		if q.err = cmp.Or(q.err, q.penalize(job, hypotheses)); q.err == nil {
			done(hypotheses)
		}
	}
}

func (q *coveredQueue) penalize(job *search.Job, hypotheses []search.Hypothesis) error {
	heads, err := q.system.aligningHeads(q.lane)
	if err != nil {
		return err
	}
	attender, frame := q.lane.attender(watch{q.system.members[0], models.TargetToSource}), job.Frames[0]
	// One at a time, since memory grows with the product of the lengths.
	for i, h := range hypotheses {
		if h.Unfinished { // it ranks last anyway, and may fill the model to its limit
			continue
		}
		target := slices.Concat(h.Tokens, []int32{q.system.target().EOS()})
		attentions, err := attender.Attend([]models.Example{{Source: frame.Source, Prefix: frame.Prefix, Target: target}})
		if err != nil {
			return err
		}
		own := attentions[0].OfSentence(job.Sentence.Source, job.Sentence.Prefix+len(h.Tokens))
		hypotheses[i].Score += float32(q.system.model.Coverage * heads.Coverage(own))
	}
	search.Rank(hypotheses)
	return nil
}
