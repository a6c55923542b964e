// Package search finds translations token by token, and scores given ones.
package search

import (
	"context"
	"errors"
	"math"

	"docmt/internal/graph"
	"docmt/models"
)

// Options say how to search.
type Options struct {
	// Beam is the number of hypotheses that a job ends with at most.
	Beam int
	// Margin, when above zero, drops a hypothesis whose log-probability is that far behind the best.
	Margin float32
	// Temperature, when above zero, draws each token instead. It needs a Beam of 1.
	Temperature float32
	// NoRepeat, when above zero, forbids any run of that many tokens to occur twice.
	NoRepeat int
	// Banned tokens are never chosen.
	Banned []int32
}

// Tokens are the ids that have a part in the search.
type Tokens struct {
	// Masked may be graph.NoToken.
	Start, End, Masked int32
}

// Frame is what one model is given of a job.
type Frame struct {
	Source models.Source
	// Prefix is forced, and is no part of the results.
	Prefix []int32
}

// Job is one sentence to translate.
type Job struct {
	// Frames has one for each stepper, since models may see different context. No two jobs share them.
	Frames []Frame
	// Sentence is for those who rescore the results.
	Sentence Sentence
	// MinLength and MaxLength bound the tokens after the prefix, the end token not counted.
	MinLength, MaxLength int
	// Seed decides the draws when sampling, whatever else is in the batch.
	Seed uint64
}

// Sentence counts the tokens at the end of a job's first frame that are not context: those of the
// source, without its end token, and those of the prefix.
type Sentence struct {
	Source, Prefix int
}

// tokens returns the size of the largest frame.
func (j *Job) tokens() (most int) {
	for _, frame := range j.Frames {
		most = max(most, frame.Source.Len()+len(frame.Prefix))
	}
	return most
}

// Hypothesis is a result of a job.
type Hypothesis struct {
	// Tokens come without the end token.
	Tokens []int32
	// Score is the mean log-probability of the tokens, the end token included.
	Score float32
	// Unfinished says that MaxLength ended it.
	Unfinished bool
}

// Queue gives a searcher its jobs. Several searchers may share one, and finishing a job may make
// another ready.
type Queue interface {
	// Next returns a job that is ready, or nil, and the function that takes its results, best first.
	Next() (*Job, func([]Hypothesis))
}

// IsUrgent reports whether a queue has a method Urgent, and it says that the next job should not
// wait for room in the batch.
func IsUrgent(queue Queue) bool {
	q, ok := queue.(interface{ Urgent() bool })
	return ok && q.Urgent()
}

// Stepper is a model that takes part in a search. The searcher numbers the cache slots of the
// target, so a stepper never reorders anything.
type Stepper interface {
	// Logits adds the model's step to target's graph, with a row for each target row in outputs.
	Logits(target *models.Sequences, outputs *graph.Node) *graph.Node
	// Admit prepares for the frames of new jobs, and Release forgets one.
	Admit(frames []*Frame) error
	Release(frame *Frame)
	// Prepare comes before each step. Runs cover the target's rows in order, and slots is the
	// number of cache slots in use.
	Prepare(runs []Run, slots int) error
	// Free releases device memory.
	Free()
}

// Run is a number of consecutive target rows that belong to one frame.
type Run struct {
	Frame *Frame
	Rows  int
}

// A batch is refilled as its jobs end. These sizes keep matrix products efficient, and the
// caches small. They are a CPU's: see graph.BatchScale.
const (
	batchRows = 96
	// refillRows of room are waited for, so that the encoder gets several sentences at once.
	refillRows = 16
	// batchTokens bounds the sources and prefixes in a batch, and admitTokens those taken in at once.
	batchTokens = 4096
	admitTokens = 512
)

// Searcher runs jobs on one device, with the mean of its steppers' logits over the tokens that all
// of them have. It is not safe for concurrent use.
type Searcher struct {
	device   graph.Device
	steppers []Stepper
	tokens   Tokens
	options  Options

	step  *step
	beams []*beam
	slots slotPool
}

// NewSearcher returns a searcher that owns steppers.
func NewSearcher(device graph.Device, tokens Tokens, steppers ...Stepper) *Searcher {
	return &Searcher{device: device, steppers: steppers, tokens: tokens}
}

// Free releases device memory.
func (s *Searcher) Free() {
	if s.step != nil {
		s.step.program.Free()
	}
	for _, stepper := range s.steppers {
		stepper.Free()
	}
}

// Search works until the queue has no job ready and none is left in the batch.
func (s *Searcher) Search(ctx context.Context, queue Queue, options Options) error {
	s.options = options
	pick := graph.Pick{Count: options.Beam, Temperature: options.Temperature, Masked: s.tokens.Masked}
	if s.step == nil || s.step.pick != pick {
		if s.step != nil {
			s.step.program.Free()
		}
		s.step = newStep(s.device, s.steppers, pick)
	}
	defer s.abandon()
	for {
		if err := errors.Join(ctx.Err(), s.refill(queue)); err != nil || len(s.beams) == 0 {
			return err
		}
		if err := s.advance(); err != nil {
			return err
		}
	}
}

func (s *Searcher) abandon() {
	for _, b := range s.beams {
		s.release(b)
	}
	s.beams, s.slots = nil, slotPool{}
}

func (s *Searcher) release(b *beam) {
	s.slots.give(b.lead...)
	for i, stepper := range s.steppers {
		stepper.Release(&b.job.Frames[i])
	}
}

// take moves jobs from the queue into the batch while there is room. Urgent ones may double its size.
func (s *Searcher) take(queue Queue) (jobs []*Job) {
	rows, tokens, scale := 0, 0, graph.BatchScale(s.device)
	for _, b := range s.beams {
		rows, tokens = rows+len(b.live), tokens+b.job.tokens()
	}
	limit := min(tokens+admitTokens*scale, batchTokens*scale)
	if rows > (batchRows-refillRows)*scale {
		limit = 0
	}
	for rows < batchRows*scale && tokens < limit || rows < 2*batchRows*scale && tokens < 2*batchTokens*scale && IsUrgent(queue) {
		job, done := queue.Next()
		if job == nil {
			break
		}
		jobs, s.beams = append(jobs, job), append(s.beams, newBeam(job, done, &s.slots))
		rows, tokens = rows+s.options.Beam, tokens+job.tokens()
	}
	return jobs
}

func (s *Searcher) refill(queue Queue) error {
	jobs := s.take(queue)
	if len(jobs) == 0 {
		return nil
	}
	frames := make([]*Frame, len(jobs))
	for i, stepper := range s.steppers {
		for j, job := range jobs {
			frames[j] = &job.Frames[i]
		}
		if err := stepper.Admit(frames); err != nil {
			return err
		}
	}
	return nil
}

// advance extends every hypothesis by one token, and hands in the jobs that end.
func (s *Searcher) advance() error {
	s.step.reset()
	for _, b := range s.beams {
		s.feed(b)
	}
	for i, stepper := range s.steppers {
		if err := stepper.Prepare(s.step.targets[i].runs, s.slots.size); err != nil {
			return err
		}
	}
	tokens, logProbs, err := s.step.run()
	if err != nil {
		return err
	}
	for i := 0; i < len(logProbs); i += s.options.Beam {
		if best := float64(logProbs[i]); math.IsNaN(best) || math.IsInf(best, 0) {
			return errors.New("the model's output is not a finite number")
		}
	}
	going := s.beams[:0]
	for _, b := range s.beams {
		picks := len(b.live) * s.options.Beam
		s.extend(b, tokens[:picks], logProbs[:picks])
		tokens, logProbs = tokens[picks:], logProbs[picks:]
		if len(b.live) > 0 {
			going = append(going, b)
		} else {
			s.release(b)
			Rank(b.ended)
			b.done(b.ended)
		}
	}
	s.beams = going
	return nil
}

// feed adds the tokens of b that the models have not seen to the step: a hypothesis's last one
// or, at the start, the whole forced prefix.
func (s *Searcher) feed(b *beam) {
	st := s.step
	for _, last := range b.live {
		if last.parent != nil {
			last.slot = s.slots.take()
		}
		st.written, st.slots = last.history(st.written, st.slots)
		for i, target := range st.targets {
			frame := &b.job.Frames[i]
			unseen := st.written[max(last.length-1, 0):]
			if last.parent == nil {
				unseen = append([]int32{s.tokens.Start}, frame.Prefix...)
			}
			target.add(frame, unseen, b.lead[:1+len(frame.Prefix)], st.slots)
		}
		st.ban(s.options.Banned...)
		st.ban(repeats(st.written, s.options.NoRepeat)...)
		if last.length < b.job.MinLength {
			st.ban(s.tokens.End)
		}
		if s.options.Temperature > 0 {
			st.draws.Append(b.draw())
		}
	}
}
