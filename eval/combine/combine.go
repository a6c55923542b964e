// Package combine makes one translation from several systems' outputs: by voting word by word in
// confusion networks, or by choosing the output with the least Bayes risk.
//
// Both methods offer candidates for each segment and take the one whose features have the highest
// weighted sum, so [Tune] serves both.
package combine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/floats"

	"docmt/eval/internal/parallel"
	"docmt/eval/metrics"
)

const (
	// MaxSystems is more than a shared task has for one pair of languages.
	MaxSystems = 64
	// MaxSegmentBytes is several pages. The cost of aligning grows faster than the length.
	MaxSegmentBytes = 20_000
)

// Method is a way to combine.
type Method string

// The methods.
const (
	// Network aligns all outputs to each in turn, and takes the best path through the alignments.
	Network Method = "network"
	// MBR takes the output that scores the best chrF against the others.
	MBR Method = "mbr"
)

// Validate fails for an unknown method.
func (m Method) Validate() error {
	if m != Network && m != MBR {
		return fmt.Errorf("unknown method %q: use %s or %s", m, Network, MBR)
	}
	return nil
}

// candidate is a translation of one segment.
type candidate struct {
	text     string
	features vector
}

// proposer returns a segment's best candidates under some weights, the best first. There is at least one.
type proposer func(weights vector, wanted int) []candidate

// Combine returns one translation for each segment. The weights must be for these systems, in order.
func Combine(ctx context.Context, outputs []metrics.Output, weights Weights) ([]string, error) {
	prepare, err := preparer(outputs, weights)
	if err != nil {
		return nil, err
	}
	w := weights.vector()
	return parallel.Map(ctx, len(outputs[0].Segments), func(i int) string { return prepare(i)(w, 1)[0].text })
}

// preparer returns a function that does a segment's work as far as it does not depend on the weights.
func preparer(outputs []metrics.Output, weights Weights) (func(segment int) proposer, error) {
	if err := check(outputs, weights); err != nil {
		return nil, err
	}
	texts := func(segment int) []string {
		all := make([]string, len(outputs))
		for s, output := range outputs {
			all[s] = normalize(output.Segments[segment])
		}
		return all
	}
	if weights.Method == MBR {
		return func(segment int) proposer { return newChoice(texts(segment)).propose }, nil
	}
	model := languageModel(outputs)
	return func(segment int) proposer { return newLattice(texts(segment), model).propose }, nil
}

// normalize composes accents, so that words which look alike get the same votes.
func normalize(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

func check(outputs []metrics.Output, weights Weights) error {
	if len(outputs) < 2 || len(outputs) > MaxSystems {
		return fmt.Errorf("combining takes from 2 to %d systems, not %d", MaxSystems, len(outputs))
	}
	for _, output := range outputs {
		if len(output.Segments) != len(outputs[0].Segments) {
			return fmt.Errorf("%d segments in %s, but %d in %s", len(output.Segments), output.Name, len(outputs[0].Segments), outputs[0].Name)
		}
		if i := slices.IndexFunc(output.Segments, func(s string) bool { return len(s) > MaxSegmentBytes }); i >= 0 {
			return fmt.Errorf("%s: segment %d is longer than the limit of %d bytes", output.Name, i+1, MaxSegmentBytes)
		}
	}
	return errors.Join(weights.Method.Validate(), weights.checkSystems(len(outputs)))
}

// speakers returns the systems that have a translation. One that left the segment blank has no
// say, unless all did.
func speakers(texts []string) []int {
	var found []int
	for s, text := range texts {
		if text != "" {
			found = append(found, s)
		}
	}
	if found == nil {
		return []int{0}
	}
	return found
}

// best sorts candidates by their scores, and keeps the first few.
func best(candidates []candidate, weights vector, wanted int) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Compare(floats.Dot(b.features, weights), floats.Dot(a.features, weights))
	})
	return candidates[:min(wanted, len(candidates))]
}
