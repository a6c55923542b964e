package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"docmt/context/system"
	"docmt/models"
)

// run is a passage of jobs.
type run struct {
	context []system.Pair
	jobs    []*job
}

// settle translates the runs, and then works on the failures, a batch at a time: first with a
// remedy for each fault, then in smaller and smaller parts.
func (g *guard) settle(ctx context.Context, runs []run, search system.Search) error {
	for len(runs) > 0 {
		if err := g.decode(ctx, runs, search); err != nil {
			return err
		}
		var jobs []*job
		for _, r := range runs {
			jobs = append(jobs, r.jobs...)
		}
		if err := g.retry(ctx, jobs, search); err != nil {
			return err
		}
		runs = nil
		for _, j := range jobs {
			if j.divide(g.smallerParts(j)); j.parts != nil {
				runs = append(runs, run{context: j.context, jobs: g.fit(j)})
			}
		}
	}
	return nil
}

// decode sends the runs to the model in one call, and records the outcome of each job.
func (g *guard) decode(ctx context.Context, runs []run, search system.Search) error {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return len(r.jobs) == 0 })
	if len(runs) == 0 {
		return nil
	}
	passages := make([]system.Passage, len(runs))
	for i, r := range runs {
		passages[i] = r.passage()
	}
	results, err := g.System.Translate(ctx, passages, search)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(runs, results, func(r run, result []system.Translation) bool { return len(r.jobs) == len(result) }) {
		return fmt.Errorf("%s did not return one translation for each sentence", g.System.Signature())
	}
	for i, r := range runs {
		history := slices.Clip(r.context)
		for k, j := range r.jobs {
			j.context = slices.Clip(history)
			history = append(history, system.Pair{Source: j.draft.text, Target: g.record(j, results[i][k])})
		}
	}
	return nil
}

func (r run) passage() system.Passage {
	passage := system.Passage{Context: r.context}
	for _, j := range r.jobs {
		passage.Source = append(passage.Source, j.draft.text)
		passage.Prefixes = append(passage.Prefixes, j.draft.mask(j.prefix))
	}
	if strings.Join(passage.Prefixes, "") == "" {
		passage.Prefixes = nil
	}
	return passage
}

// retry decodes the failed jobs again, one batch for each fault. Going from the worst fault down
// lets a job that trades its fault for a lesser one have that remedied too.
func (g *guard) retry(ctx context.Context, jobs []*job, search system.Search) error {
	for f := noTranslation; f > sound; f-- {
		var runs []run
		for _, j := range jobs {
			if j.latest == f && g.restyle(j) {
				runs = append(runs, run{context: j.context[max(0, len(j.context)-models.MaxWindow):], jobs: []*job{j}})
			}
		}
		if err := g.decode(ctx, runs, remedy(f, search)); err != nil {
			return err
		}
	}
	return nil
}

// restyle prepares a job in the way that helps against its latest fault, and reports whether it is
// worth decoding whole again.
func (g *guard) restyle(j *job) bool {
	switch j.latest {
	case short:
		return g.smallerParts(j) == nil // a longer output that is forced is often padding
	case lostSpan:
		j.style.numbers = true
	case lostNumber:
		if j.prefix != "" {
			return false // the prefix may hold them in any form
		}
		j.style.hideNumbers = slices.Concat(j.style.hideNumbers, j.lostNumbers)
	case lostName:
		j.style.hideNames = true
	default:
		return true
	}
	j.draft = g.prepare(j.source, j.prefix, j.style)
	return j.needsModel()
}

// remedy returns the search that helps against a fault.
func remedy(f fault, search system.Search) system.Search {
	const wideBeam = 8
	search.Seed += uint64(f)
	switch f {
	case noTranslation, short:
		search.MinLengthRatio = max(search.MinLengthRatio, 0.7)
	case looping:
		search.NoRepeat = 3
	case unknownToken:
		search.BanUnknown = true
	case untranslated:
		if search.Temperature == 0 {
			search.Beam, search.NBest = max(search.Beam, wideBeam), max(search.NBest, wideBeam)
		}
	}
	return search
}

// smallerParts returns the parts in which a job that still fails may do better, or nil. The worse
// the fault, the rougher the cut that is worth it.
func (g *guard) smallerParts(j *job) []string {
	const fewestWords = 6
	if j.fault == sound || j.fault == unknownToken || j.prefix != "" || !j.needsModel() {
		return nil // there is no telling which parts a prefix translates
	}
	if halves := g.halve(j.source, afterComma); halves != nil || j.fault == short {
		return halves
	}
	if pieces := g.aroundSpans(j.source); len(pieces) > 1 {
		j.style.hideNames = true
		return pieces
	}
	if j.fault > untranslated && len(strings.Fields(j.source)) >= fewestWords {
		return g.halve(j.source, betweenWords)
	}
	return nil
}
