package train

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Validator measures the model as it stands.
type Validator struct {
	// Name is the metric's key in the log and in Checkpoints.Metric.
	Name          string
	LowerIsBetter bool
	Measure       func(ctx context.Context) (float64, error)
}

// Checkpoint is a set of weights that has been validated.
type Checkpoint struct {
	Progress
	Scores map[string]float64 `json:"scores,omitempty"`
}

// String gives the step and the scores.
func (c Checkpoint) String() string {
	parts := []string{fmt.Sprint("step ", c.Step)}
	for _, name := range slices.Sorted(maps.Keys(c.Scores)) {
		parts = append(parts, fmt.Sprintf("%s %.4g", name, c.Scores[name]))
	}
	return strings.Join(parts, ", ")
}

// beats reports whether a is better than b. A checkpoint from before the validation changed
// has no score, and beats nothing.
func (v Validator) beats(a, b Checkpoint) bool {
	x, aScored := a.Scores[v.Name]
	y, bScored := b.Scores[v.Name]
	if !aScored || !bScored {
		return aScored
	}
	return x != y && (x < y) == v.LowerIsBetter
}

// history lists a run's checkpoints, oldest first.
type history []Checkpoint

func (h history) last(n int) history { return h[max(0, len(h)-n):] }

// best returns the latest of the checkpoints that none beats. There must be one.
func (h history) best(v Validator) Checkpoint {
	best := h[0]
	for _, c := range h {
		if !v.beats(best, c) {
			best = c
		}
	}
	return best
}

// stalled reports whether the last patience checkpoints have improved on no metric. One is not
// enough to watch, since consistency keeps rising after BLEU has flattened.
func (h history) stalled(patience int, validators []Validator) bool {
	if patience == 0 || len(validators) == 0 {
		return false
	}
	return !slices.ContainsFunc(validators, func(v Validator) bool {
		scored := h.scoredBy(v)
		return len(scored) <= patience || v.beats(scored.last(patience).best(v), scored[:len(scored)-patience].best(v))
	})
}

// scoredBy leaves out the checkpoints from before the validation changed.
func (h history) scoredBy(v Validator) history {
	return slices.DeleteFunc(slices.Clone(h), func(c Checkpoint) bool {
		_, scored := c.Scores[v.Name]
		return !scored
	})
}

func (h history) lastStep() int {
	if len(h) == 0 {
		return 0
	}
	return h[len(h)-1].Step
}
