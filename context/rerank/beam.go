package rerank

import (
	"cmp"
	"context"
	"slices"

	"docmt/context/system"
)

// path is one way through a document so far.
type path struct {
	earlier *path
	chosen  *candidate
	// recent is what the language model reads next.
	recent []system.Pair
	total  float64
}

// walk is a beam search over one document.
type walk struct {
	*document
	next  int
	paths []*path
}

// chooseAll finds the best path through each document. The walks go as far as the language
// model's known scores take them, and then wait for one batch together.
func (c *call) chooseAll(ctx context.Context, documents []*document) error {
	var walks []*walk
	for _, d := range documents {
		walks = append(walks, &walk{document: d, paths: []*path{{recent: last(d.before(0), c.lmReach())}}})
	}
	for len(walks) > 0 {
		walks = slices.DeleteFunc(walks, c.advance)
		if err := c.lm.fetch(ctx); err != nil {
			return err
		}
	}
	return nil
}

// advance reports whether it reached the end, where it records the best path.
func (c *call) advance(w *walk) bool {
	for ; w.next < len(w.sentences); w.next++ {
		rivals := w.sentences[w.next].rivals
		useLM := len(rivals)*len(w.paths) > 1 && c.lm.covers(rivals)
		wait := false
		for _, p := range w.paths {
			wait = useLM && c.lm.order(p.recent, rivals) || wait
		}
		if wait {
			return false
		}
		w.paths = c.prune(c.extend(w.paths, rivals, useLM))
	}
	for p, i := w.paths[0], len(w.sentences)-1; i >= 0; p, i = p.earlier, i-1 {
		w.choose(i, p.chosen)
	}
	return true
}

func (c *call) extend(paths []*path, rivals []*candidate, useLM bool) []*path {
	var longer []*path
	for _, p := range paths {
		for _, rival := range rivals {
			features := rival.Features
			if useLM {
				features = c.lm.rate(p.recent, rival)
			}
			recent := last(append(slices.Clone(p.recent), system.Pair{Target: rival.Text}), c.lmReach())
			longer = append(longer, &path{earlier: p, chosen: rival, recent: recent, total: p.total + c.weights.Sum(&features)})
		}
	}
	return longer
}

// prune keeps the best paths. Of two that the language model can no longer tell apart, the worse
// can never catch up.
func (c *call) prune(paths []*path) []*path {
	slices.SortStableFunc(paths, func(a, b *path) int { return cmp.Compare(b.total, a.total) })
	var kept []*path
	for _, p := range paths {
		if len(kept) < c.config.DocumentBeam && !slices.ContainsFunc(kept, func(k *path) bool { return slices.Equal(k.recent, p.recent) }) {
			kept = append(kept, p)
		}
	}
	return kept
}
