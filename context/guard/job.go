package guard

import (
	"context"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"docmt/context/system"
)

// job is a sentence, or a part of one, on its way through the model.
type job struct {
	source, prefix string
	style          style
	draft          *draft
	// context is what came before it, as the model saw and wrote it.
	context []system.Pair
	// translation is the best outcome so far, restored, and fault what is wrong with it.
	translation system.Translation
	fault       fault
	// latest is the fault of the last attempt.
	latest fault
	// lostNumbers are those that it changed or left out.
	lostNumbers []string
	// parts, if any, are translated in its place.
	parts []*job
}

func (j *job) needsModel() bool { return j.draft == nil || j.draft.text != "" }

// divide gives a job its parts. A forced prefix goes to the first.
func (j *job) divide(pieces []string) {
	for _, piece := range pieces {
		j.parts = append(j.parts, &job{source: piece, style: j.style})
	}
	if len(j.parts) > 0 {
		j.parts[0].prefix = j.prefix
	}
}

func (g *guard) tooLong(text string) bool {
	return g.maxTokens > 0 && len(g.source.Encode(text)) > g.maxTokens
}

// fit prepares a job, divided until each part is short enough, and returns what the model must do.
func (g *guard) fit(j *job) []*job {
	if j.parts == nil {
		j.draft = g.prepare(j.source, j.prefix, j.style)
		if !j.needsModel() {
			return nil
		}
		if g.tooLong(j.draft.text) {
			j.divide(g.halve(j.source, betweenCharacters))
		}
		if j.parts == nil {
			return []*job{j}
		}
		j.draft = nil
	}
	var jobs []*job
	for _, part := range j.parts {
		jobs = append(jobs, g.fit(part)...)
	}
	return jobs
}

// record checks what the model wrote for a job, and keeps its least faulty hypotheses if they beat
// the earlier attempts. It returns the best as the model would have it for context.
func (g *guard) record(j *job, written system.Translation) string {
	var kept system.Translation
	j.latest = noTranslation
	for _, h := range written {
		h.Text = g.fillUnknown(j.draft.text, startWith(strings.TrimSpace(h.Text), j.draft.mask(j.prefix)))
		var lost []string
		h.Text, lost = g.numbers().mend(j.draft.text, h.Text)
		f := j.draft.diagnose(h)
		if lost != nil {
			f = max(f, lostNumber)
		}
		switch {
		case f < j.latest:
			j.latest, j.lostNumbers, kept = f, lost, system.Translation{h}
		case f == j.latest:
			kept = append(kept, h)
		}
	}
	best := j.draft.text
	for i := range kept {
		text := strings.ReplaceAll(kept[i].Text, system.UnknownMark, "")
		if i == 0 && j.latest < looping {
			best = text
		}
		kept[i].Text = g.restore(j.draft, text)
	}
	if j.translation == nil || j.latest < j.fault {
		j.translation, j.fault = kept, j.latest
	}
	return best
}

// finish returns the translation of a whole sentence.
func (g *guard) finish(ctx context.Context, sentence *job) system.Translation {
	translation := g.result(ctx, sentence)
	for i, h := range translation {
		if sentence.prefix == "" {
			translation[i].Text = g.target.openLike(sentence.source, h.Text)
		}
	}
	return translation
}

// result returns a settled job's translation. Text for which the model found none stays as it is.
func (g *guard) result(ctx context.Context, j *job) system.Translation {
	switch {
	case j.parts != nil:
		translations := make([]system.Translation, len(j.parts))
		for i, part := range j.parts {
			translations[i] = g.result(ctx, part)
		}
		joined := g.join(j.parts, translations)
		if j.translation != nil && !j.gainsFrom(joined) {
			return j.translation
		}
		return joined
	case !j.needsModel():
		return system.Translation{{Text: j.unchanged()}}
	case j.fault >= looping:
		zerolog.Ctx(ctx).Warn().Str("text", j.source).Msg("the model found no translation; the text stays as it is")
		return system.Translation{{Text: j.unchanged(), Score: j.failedScore()}}
	case j.fault == lostNumber:
		zerolog.Ctx(ctx).Warn().Str("text", j.source).Msg("check the numbers in the translation")
	}
	return j.translation
}

// unchanged returns the source, after the forced prefix.
func (j *job) unchanged() string {
	if strings.HasPrefix(j.source, j.prefix) {
		return j.source
	}
	return j.prefix + " " + j.source
}

// gainsFrom reports whether a failed job came out better in parts. With a mild fault it may not
// have: the source may be wordy, or in a third language.
func (j *job) gainsFrom(joined system.Translation) bool {
	if j.fault > untranslated {
		return true
	}
	failed := slices.ContainsFunc(j.parts, func(part *job) bool { return part.fault >= untranslated })
	return !failed && (j.fault != short || length(joined[0].Text) > length(j.translation[0].Text))
}

// failedScore keeps a text that was not translated from looking certain.
func (j *job) failedScore() float64 {
	if len(j.translation) == 0 {
		return 0
	}
	return j.translation[0].Score
}
