package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"docmt/models/builtin"
	"docmt/models/hub"
)

// Default returns a pair's model: the one chosen before, or else the first candidate that
// the hub does not refuse. Without the hub, it is the best one at hand, for this run only.
// Anything but the first candidate is announced in the log.
func (c *Catalog) Default(ctx context.Context, pair Pair) (Model, error) {
	candidates, err := pair.Candidates()
	if err != nil {
		return Model{}, err
	}
	if id := c.remembered(pair); slices.Contains(candidates, id) && !c.hub.Offline() {
		if snapshot, ok := c.atHand(id); ok {
			return announce(ctx, snapshot, candidates, refusedReason(pair)), nil
		}
	}
	model, err := c.choose(ctx, pair, candidates, c.hub.Get)
	if errors.Is(err, hub.ErrUnreachable) {
		for _, id := range candidates {
			if snapshot, ok := c.atHand(id); ok {
				return announce(ctx, snapshot, candidates, "is not downloaded, and the hub is out of reach"), nil
			}
		}
	}
	return model, err
}

// PullDefault chooses a pair's model afresh, and brings it up to date.
func (c *Catalog) PullDefault(ctx context.Context, pair Pair) (Model, error) {
	candidates, err := pair.Candidates()
	if err != nil {
		return Model{}, err
	}
	return c.choose(ctx, pair, candidates, c.hub.Pull)
}

type fetchFunc func(ctx context.Context, id string) (hub.Snapshot, error)

// choose fetches and remembers the first candidate that is not refused.
func (c *Catalog) choose(ctx context.Context, pair Pair, candidates []string, fetch fetchFunc) (Model, error) {
	var refusals []error
	for _, id := range candidates {
		snapshot, err := orBuiltIn(fetch)(ctx, id)
		if errors.Is(err, hub.ErrRefused) || errors.Is(err, builtin.ErrAbsent) {
			refusals = append(refusals, err)
			continue
		}
		if err != nil {
			return Model{}, fmt.Errorf("getting a model for %s: %w", pair, err)
		}
		if err := c.remember(pair, id); err != nil {
			zerolog.Ctx(ctx).Warn().Msgf("the model for %s will be chosen again next time: %v", pair, err)
		}
		return announce(ctx, snapshot, candidates, refusedReason(pair)), nil
	}
	return Model{}, fmt.Errorf("no model for %s; name one with --model\n%w", pair, errors.Join(refusals...))
}

func refusedReason(pair Pair) string {
	return fmt.Sprintf("was refused by the hub (to ask again: docmt models pull --from %s --to %s)", pair.From, pair.To)
}

// announce says why the best candidate is not the one in use, if it is not.
func announce(ctx context.Context, used hub.Snapshot, candidates []string, reason string) Model {
	if best := candidates[0]; used.ID != best {
		caveat := ""
		if isBuiltIn(used.ID) {
			caveat = ", a very small model that makes many mistakes"
		}
		zerolog.Ctx(ctx).Warn().Msgf("using %s%s, since %s %s", used.ID, caveat, best, reason)
	}
	return fromSnapshot(used)
}
