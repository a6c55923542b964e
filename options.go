package docmt

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"docmt/context/decode"
	"docmt/models"
	"docmt/models/catalog"
)

// Options describe a translation system. Only From and To are needed.
type Options struct {
	// From and To are language codes, such as "en" or "de-AT".
	From, To string
	// Model is a folder or a hub id. Without one, the language pair decides.
	Model string
	// Context is "auto" or "none".
	Context string
	// Raw gives text to the model as it is, with no splitting into sentences and no guards.
	Raw bool
	// Beam is the number of hypotheses that the search keeps. The default is DefaultBeam.
	Beam int
	// Precision is "auto", "int8" or "float32".
	Precision string
	// Device is "auto", "cpu" or "cuda".
	Device string
	// Threads defaults to the number of CPUs that the process may use.
	Threads int
}

// DefaultBeam is the beam that OPUS-MT and T5 models were evaluated with.
const DefaultBeam = 4

const (
	auto       = "auto"
	maxThreads = 1024
)

// ErrOption marks an option whose value is not one of those allowed.
var ErrOption = errors.New("bad option")

// complete fills in the defaults and checks the rest.
func (o Options) complete() (Options, error) {
	o.Beam, o.Threads = cmp.Or(o.Beam, DefaultBeam), cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	err := cmp.Or(
		checkLanguage(o.From),
		checkLanguage(o.To),
		choose("context", &o.Context, "none"),
		choose("device", &o.Device, "cpu", "cuda"),
		choose("precision", &o.Precision, string(models.Int8), string(models.Float32)),
		within("beam", o.Beam, decode.MaxHypotheses),
		within("threads", o.Threads, maxThreads),
	)
	if o.Precision == auto {
		o.Precision = string(models.Int8)
	}
	return o, err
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

func within(option string, value, limit int) error {
	if value < 1 || value > limit {
		return fmt.Errorf("%w: %s is %d, and must be from 1 to %d", ErrOption, option, value, limit)
	}
	return nil
}
