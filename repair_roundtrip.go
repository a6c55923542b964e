package docmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rs/zerolog"

	"docmt/context/decode"
	"docmt/corpus/dataset"
	"docmt/models/train"
	"docmt/repair/roundtrip"
	"docmt/repair/variant"
)

// The defaults of RoundTripOptions.
const (
	DefaultSamples     = 2
	DefaultTemperature = 0.5
)

// RoundTripOptions describe the round trips of some text. Text, Language and Via are needed.
type RoundTripOptions struct {
	// Text names monolingual corpora. Reading says how to read them, apart from the language.
	Text    []string
	Reading dataset.Options
	roundtrip.Settings
	// Forward translates from Language into Via, and Backward back. Each defaults to its pair's model.
	Forward, Backward string
	// Device and Threads are as in Options.
	Device  string
	Threads int
}

// MakeRoundTrips translates each sentence of a text into another language and back, and measures
// the consistency that this loses. The same call resumes, and several processes may share it.
// dir is then also a corpus of back-translated documents for Train.
func MakeRoundTrips(ctx context.Context, dir string, options RoundTripOptions) (variant.Loss, error) {
	r := &roundTripper{RoundTripOptions: options}
	err := r.open(ctx)
	if err == nil {
		err = r.run(ctx, dir)
	}
	return r.loss, errors.Join(err, r.held.release())
}

// roundTripper makes round trips and learns from them.
type roundTripper struct {
	RoundTripOptions
	text              []*dataset.Corpus
	forward, backward *Translator
	held              resources

	store *roundtrip.Store
	noise *variant.Noise
	loss  variant.Loss
}

func (r *roundTripper) open(ctx context.Context) (err error) {
	r.Samples, r.Temperature = cmp.Or(r.Samples, DefaultSamples), cmp.Or(r.Temperature, DefaultTemperature)
	if err := cmp.Or(checkLanguage(r.Language), checkLanguage(r.Via), within("samples", r.Samples, decode.MaxHypotheses)); err != nil {
		return err
	}
	if r.Language, r.Via = bare(r.Language), bare(r.Via); r.Language == "" || r.Via == "" || r.Language == r.Via {
		return fmt.Errorf("%w: round trips need the text's language and another to go through (--lang and --via)", ErrOption)
	}
	r.Reading.From, r.Reading.To = r.Language, ""
	if err := cmp.Or(train.Within("temperature", r.Temperature, 0.01, 10), r.Reading.Validate()); err != nil {
		return fmt.Errorf("%w: %w", ErrOption, err)
	}
	if r.text, err = dataset.Find(ctx, r.Text, r.Reading); err != nil {
		return err
	}
	if r.forward, err = r.openTranslator(ctx, r.Forward, r.Language, r.Via); err != nil {
		return err
	}
	r.backward, err = r.openTranslator(ctx, r.Backward, r.Via, r.Language)
	return err
}

func (r *roundTripper) openTranslator(ctx context.Context, model, from, to string) (*Translator, error) {
	translator, err := Open(ctx, Options{From: from, To: to, Model: model, Context: none, Beam: 1, Device: r.Device, Threads: r.Threads})
	if err == nil {
		r.held.add(translator.Close)
	}
	return translator, err
}

// surveyed is how many sentences are enough to learn from. Of more, stretches are passed over.
const surveyed, surveyStretch = 1 << 20, 1 << 10

func (r *roundTripper) run(ctx context.Context, dir string) (err error) {
	job := roundtrip.Job{Settings: r.Settings, Text: r.text, Forward: r.forward, Backward: r.backward}
	if r.store, err = roundtrip.Make(ctx, dir, job); err != nil {
		return err
	}
	survey, every, i := variant.NewSurvey(r.Language), 1+r.store.Len()/surveyed, 0
	err = r.store.Each(func(s roundtrip.Sentence, first bool) error {
		if i/surveyStretch%every == 0 {
			survey.Add(s.Text, s.RoundTrips, first)
		}
		i++
		return ctx.Err()
	})
	r.noise, r.loss = survey.Noise(), survey.Loss()
	for _, shift := range r.noise.Shifts {
		zerolog.Ctx(ctx).Debug().Msgf("%s shift from %q, seen %d times: beside it %v, apart %v", shift.Kind, shift.Subject, shift.Count, shift.Beside, shift.Apart)
	}
	return err
}
