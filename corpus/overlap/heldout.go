package overlap

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

const (
	// maxLeaked is the share of held-out sentences that training data may have. Sets that were
	// split with care still share a few stock phrases.
	maxLeaked = 0.05
	// maxMatched is the same with the short ones counted too, for a set that has little else.
	maxMatched = 0.9
)

// ErrHeldOut means that training data contains the validation set.
var ErrHeldOut = errors.New("the training data contains the validation set")

// CheckHeldOut fails with ErrHeldOut if the training data has both sides of more than one in twenty
// held-out sentences, and warns if it has fewer. Short lines such as "Yes." count only if nearly
// the whole set is there. It reads the corpora once.
func CheckHeldOut(ctx context.Context, heldOut []corpus.Document, training []*dataset.Corpus) error {
	if len(heldOut) == 0 {
		return nil
	}
	matches, err := Find(ctx, heldOut, training)
	if err != nil {
		return err
	}
	var sources []string
	for _, d := range heldOut {
		sources = append(sources, d.Source...)
	}
	var matched, leaked []int
	for i, sides := range matches {
		if !slices.Contains(sides, Match{}) {
			matched = append(matched, i)
			if slices.ContainsFunc(sides, Match.Leaked) {
				leaked = append(leaked, i)
			}
		}
	}
	total := float64(len(matches))
	if float64(len(matched)) > maxMatched*total {
		leaked = matched
	}
	if len(leaked) == 0 {
		return nil
	}
	finding := fmt.Sprintf("%d of %d sentences, such as %.80q in %s", len(leaked), len(matches), sources[leaked[0]], matches[leaked[0]][0].Corpus)
	if float64(len(leaked)) <= maxLeaked*total {
		zerolog.Ctx(ctx).Warn().Msgf("the training data has a little of the validation set: %s", finding)
		return nil
	}
	return fmt.Errorf("%w: %s; `docmt corpus overlap TRAINING... --test VALIDATION -o FILE` writes a set without them", ErrHeldOut, finding)
}
