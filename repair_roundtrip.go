package docmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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
	// hasContext says that some sentence follows another in its document.
	hasContext bool
}

func (r *roundTripper) open(ctx context.Context) (err error) {
	r.Samples, r.Temperature, r.Every = cmp.Or(r.Samples, DefaultSamples), cmp.Or(r.Temperature, DefaultTemperature), cmp.Or(r.Every, 1)
	if err := cmp.Or(checkLanguage(r.Language), checkLanguage(r.Via), within("samples", r.Samples, decode.MaxHypotheses), within("every", r.Every, 1<<20)); err != nil {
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

// openTranslator does without guards, whose retries would take most of the time.
func (r *roundTripper) openTranslator(ctx context.Context, model, from, to string) (*Translator, error) {
	translator, err := Open(ctx, Options{From: from, To: to, Model: model, Context: none, Raw: true, Beam: 1, Device: r.Device, Threads: r.Threads})
	if err == nil {
		r.held.add(translator.Close)
	}
	return translator, err
}

func (r *roundTripper) run(ctx context.Context, dir string) (err error) {
	job := roundtrip.Job{Settings: r.Settings, Text: r.text, Forward: r.forward, Backward: r.backward}
	if r.store, err = roundtrip.Make(ctx, dir, job); err != nil {
		return err
	}
	survey := variant.NewSurvey(r.Language)
	err = r.store.Each(func(s roundtrip.Sentence, first bool) error {
		survey.Add(s.Text, s.RoundTrips, first)
		r.hasContext = r.hasContext || !first
		return ctx.Err()
	})
	r.noise, r.loss = survey.Noise(), survey.Loss()
	return err
}
