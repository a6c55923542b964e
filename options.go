package docmt

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"docmt/context/decode"
	"docmt/context/rerank"
	"docmt/corpus/address"
	"docmt/models"
	"docmt/models/catalog"
)

// Options describe a translation system. Only From and To are needed. The tags name the keys
// of a system file.
type Options struct {
	// From and To are language codes, such as "en" or "de-AT".
	From string `yaml:"from,omitempty"`
	To   string `yaml:"to,omitempty"`
	// Model is a folder or a hub id. Without one, the language pair decides.
	Model string `yaml:"-"`
	// Ensemble names further models with Model's vocabulary, which translate together with it.
	Ensemble []string `yaml:"-"`
	// Adapter is an adapter to put over Model.
	Adapter string `yaml:"adapter,omitempty"`
	// Context "auto" adds the language's pack and the model's built-in adapter to whatever these
	// options leave unsaid. "none" is the plain sentence model: an empty window, no pack and no
	// Reranking. The default is auto without a Model, and otherwise the model with its own window.
	Context   string `yaml:"context,omitempty"`
	Reranking `yaml:",inline"`
	// Formality is "auto", "formal" or "informal".
	Formality string `yaml:"formality,omitempty"`
	// Glossary is a CSV or TSV file of terms with their translations.
	Glossary string `yaml:"glossary,omitempty"`
	// Repair is a repair model, or a language for the built-in one. It replaces the pack's.
	Repair string `yaml:"repair,omitempty"`
	// Raw gives text to the model as it is, with no splitting into sentences and no guards.
	Raw bool `yaml:"-"`
	// Beam is the number of hypotheses that the search keeps. The default is DefaultBeam.
	Beam int `yaml:"beam,omitempty"`
	// Coverage is the weight of a penalty on translations that leave part of their source out.
	Coverage float64 `yaml:"coverage,omitempty"`
	// Precision is "auto", "int8" (CPU), "bfloat16" (GPU) or "float32".
	Precision string `yaml:"precision,omitempty"`
	// Device is "auto", "cpu" or "cuda".
	Device string `yaml:"-"`
	// Threads defaults to the number of CPUs that the process may use.
	Threads int `yaml:"-"`

	// tuning asks for a reranker that proposes every kind of variant.
	tuning bool
}

// Reranking chooses among a model's translations by the document so far. See package rerank.
type Reranking struct {
	// LM is a document language model, and Reverse a model that translates the other way.
	LM      string `yaml:"lm,omitempty"`
	Reverse string `yaml:"reverse,omitempty"`
	// Weights that are all zero stand for the pack's, or for untuned ones if LM is given.
	Weights rerank.Weights `yaml:"weights,omitempty"`
	// Candidates, above 1, is the length of a full n-best list to choose from. The default is the
	// hypotheses that the search ends with anyway.
	Candidates int `yaml:"candidates,omitempty"`
	// DocumentBeam is the number of ways through a document that are kept. The default is 1.
	DocumentBeam int `yaml:"document-beam,omitempty"`
}

// DefaultBeam is the beam that OPUS-MT and T5 models were evaluated with.
const DefaultBeam = 4

const (
	auto            = "auto"
	none            = "none"
	maxThreads      = 1024
	maxDocumentBeam = 64
	maxCoverage     = 100
)

// ErrOption marks an option whose value is not one of those allowed.
var ErrOption = errors.New("bad option")

// complete fills in the defaults and checks the rest.
func (o Options) complete() (Options, error) {
	o.Beam, o.Threads = cmp.Or(o.Beam, DefaultBeam), cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	asWritten := o.Context == "" && o.Model != ""
	err := cmp.Or(
		checkLanguage(o.From),
		checkLanguage(o.To),
		choose("context", &o.Context, none),
		choose("formality", &o.Formality, address.Formal.String(), address.Informal.String()),
		choose("device", &o.Device, deviceCPU, deviceCUDA),
		choose("precision", &o.Precision, string(models.Int8), string(models.Float32), bfloat16),
		within("beam", o.Beam, decode.MaxHypotheses),
		within("threads", o.Threads, maxThreads),
		between("coverage", o.Coverage, 0, maxCoverage),
		o.check(),
	)
	if asWritten {
		o.Context = ""
	}
	if o.Context == none {
		o.Reranking = Reranking{}
	}
	return o, err
}

func (r Reranking) check() error {
	if err := r.Weights.Validate(); err != nil {
		return fmt.Errorf("%w: %w", ErrOption, err)
	}
	if r.Weights.Reverse != 0 && r.Reverse == "" {
		return fmt.Errorf("%w: reverse has a weight, but no model", ErrOption)
	}
	return cmp.Or(between("candidates", r.Candidates, 0, decode.MaxHypotheses), between("document-beam", r.DocumentBeam, 0, maxDocumentBeam))
}

// formality returns the form of address that was asked for, if the target language can be held to it.
func (o Options) formality() (address.Form, error) {
	switch {
	case o.Formality == auto:
		return address.None, nil
	case !address.For(o.To).CanSwitch():
		return address.None, fmt.Errorf("%w: formality can be set for de, fr and ru, not for %q", ErrOption, o.To)
	case o.Formality == address.Formal.String():
		return address.Formal, nil
	}
	return address.Informal, nil
}

func checkLanguage(code string) error {
	if code == "" {
		return nil
	}
	_, err := catalog.Language(code)
	return err
}

// choose checks that *value is auto, which is also the default, or one of others.
func choose(option string, value *string, others ...string) error {
	*value = strings.ToLower(cmp.Or(*value, auto))
	if *value != auto && !slices.Contains(others, *value) {
		return fmt.Errorf("%w: %s is %q, and must be one of %s, %s", ErrOption, option, *value, auto, strings.Join(others, ", "))
	}
	return nil
}

func within(option string, value, limit int) error { return between(option, value, 1, limit) }

func between[T int | float64](option string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%w: %s is %v, and must be from %v to %v", ErrOption, option, value, least, most)
}
