package models

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"docmt/corpus/subword"
	"docmt/internal/graph"
)

// baseModel is a checkpoint that another model starts from.
type baseModel struct {
	*Checkpoint
	weights map[string]*Weight
}

func asBase(c *Checkpoint) (*baseModel, error) {
	layout, err := NewTransformer(c.Config)
	if err != nil {
		return nil, err
	}
	b := &baseModel{Checkpoint: c, weights: map[string]*Weight{}}
	for _, w := range layout.Weights {
		b.weights[w.Name] = w
	}
	return b, nil
}

// sentenceTwins turns the name of a context part into that of the part it starts as a copy of.
var sentenceTwins = map[string][2]string{
	"context": {"context.", "encoder."}, "encoder": {".context.", ".self."}, "decoder": {".context.", ".cross."},
}

// inherited returns the values that a weight takes from the base, or nil. They fall short of a
// weight that has added vocabulary.
func (b *baseModel) inherited(name string) ([]float32, error) {
	w, ok := b.weights[name]
	if !ok {
		stack, _, _ := strings.Cut(name, ".")
		twin := sentenceTwins[stack]
		if w, ok = b.weights[strings.Replace(name, twin[0], twin[1], 1)]; !ok {
			return nil, nil
		}
	}
	return b.Values(w)
}

// Derive returns the configuration and tokenizer of a fine-tune of the checkpoint for one
// direction, with pieces added to its vocabulary. With a rank above zero it is an adapter.
func (c *Checkpoint) Derive(languages Languages, added subword.Extension, rank int) (Config, *subword.Tokenizer, error) {
	config := c.Config
	prompt, err := c.Prompt(languages.From, languages.To)
	if err != nil {
		return config, nil, fmt.Errorf("%s: %w", c.Origin.ID, err)
	}
	config.Family, config.Languages, config.Prompt, config.ReversePrompt, config.Adapter = Native, languages, prompt, nil, nil
	added.FirstID = max(config.Encoder.Vocabulary, config.Decoder.Vocabulary)
	tokenizer, err := c.Tokenizer.Extend(added)
	if err != nil {
		return config, nil, err
	}
	config.Encoder.Vocabulary = max(config.Encoder.Vocabulary, tokenizer.Source.Size())
	config.Decoder.Vocabulary = max(config.Decoder.Vocabulary, tokenizer.Target.Size())
	if config.SharedEmbedding {
		config.Encoder.Vocabulary = max(config.Encoder.Vocabulary, config.Decoder.Vocabulary)
		config.Decoder.Vocabulary = config.Encoder.Vocabulary
	}
	if c.Config.IsLanguageModel() {
		config.Encoder = StackConfig{}
	}
	if rank > 0 {
		config.Adapter, err = c.adapter(rank)
	}
	return config, tokenizer, err
}

func (c *Checkpoint) adapter(rank int) (*Adapter, error) {
	adapter := &Adapter{Rank: rank, Base: c.Origin.ID, Revision: c.Origin.Revision}
	var err error
	if adapter.Revision == "" {
		if adapter.Base, err = filepath.Abs(c.Origin.Dir); err != nil {
			return nil, err
		}
	}
	adapter.Checksum, err = c.Checksum()
	return adapter, err
}

// Checksum returns a SHA-256 of the weights' float32 values, in the order of their names. It does
// not depend on the kind of file that holds them.
func (c *Checkpoint) Checksum() (string, error) { return c.checksum() }

func (c *Checkpoint) hashWeights() (string, error) {
	layout, err := asBase(c)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(layout.weights)) {
		if w := layout.weights[name]; w.Role != Constant {
			values, err := c.Values(w)
			if err != nil {
				return "", err
			}
			hash.Write(graph.Bytes(values))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// storedIn returns the adapter as the folder dir keeps it. The way to a local base is relative,
// so that the two can be moved or shared together.
func (a Adapter) storedIn(dir string) (*Adapter, error) {
	if a.Revision != "" {
		return &a, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if relative, err := filepath.Rel(dir, a.Base); err == nil { // there is none between Windows drives
		a.Base = filepath.ToSlash(relative)
	}
	return &a, nil
}

// adapterDepth counts, in a context, the adapters that are waiting for their bases.
type adapterDepth struct{}

const maxAdapterDepth = 16

func (c *Checkpoint) openBase(ctx context.Context) error {
	depth, _ := ctx.Value(adapterDepth{}).(int)
	if depth == maxAdapterDepth {
		return fmt.Errorf("more than %d adapters stand on one another", maxAdapterDepth)
	}
	adapter := *c.Config.Adapter
	if adapter.Revision == "" && !filepath.IsAbs(adapter.Base) {
		dir, err := filepath.Abs(c.Origin.Dir)
		if err != nil {
			return err
		}
		adapter.Base = filepath.Join(dir, adapter.Base)
	}
	base, err := Open(context.WithValue(ctx, adapterDepth{}, depth+1), adapter.Base, "", "")
	if err != nil {
		return err
	}
	if c.base, err = asBase(base); err != nil {
		return errors.Join(err, base.Close())
	}
	return nil
}

// verifyBase is left until values are needed, since a converted adapter never reads its base.
func (c *Checkpoint) verifyBase() error {
	checksum, err := c.base.Checksum()
	if err == nil && checksum != c.Config.Adapter.Checksum {
		err = fmt.Errorf("the adapter %s was trained on other weights than %s now has", c.Origin.ID, c.base.Origin.ID)
	}
	return err
}

// The factors of an adapter are named after the weight that they change.
const (
	reduceSuffix = ".reduce"
	expandSuffix = ".expand"
)

// adaptedValues returns the base's values, then the rows that the adapter adds, plus its
// low-rank change.
func (c *Checkpoint) adaptedValues(w *Weight) ([]float32, error) {
	if c.base == nil {
		return nil, fmt.Errorf("the adapter %s was opened without its base", c.Origin.ID)
	}
	if err := c.verifyBase(); err != nil {
		return nil, err
	}
	inherited, err := c.base.inherited(w.Name)
	if err != nil {
		return nil, err
	}
	if len(inherited) > w.Rows*w.Width {
		return nil, fmt.Errorf("%s is smaller in the adapter %s than in its base", w.Name, c.Origin.ID)
	}
	frozen := len(inherited) / w.Width
	values := slices.Clone(inherited[:frozen*w.Width])
	if frozen < w.Rows {
		added, err := c.stored(w.Name, w.Rows-frozen, w.Width)
		return append(values, added...), err
	}
	if !c.has(w.Name + reduceSuffix) {
		return values, nil
	}
	rank := c.Config.Adapter.Rank
	reduce, reduceErr := c.stored(w.Name+reduceSuffix, rank, w.Width)
	expand, expandErr := c.stored(w.Name+expandSuffix, w.Rows, rank)
	if err := errors.Join(reduceErr, expandErr); err != nil {
		return nil, err
	}
	general := func(rows, columns int, data []float32) blas32.General {
		return blas32.General{Rows: rows, Cols: columns, Stride: columns, Data: data}
	}
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, general(w.Rows, rank, expand), general(rank, w.Width, reduce), 1, general(w.Rows, w.Width, values))
	return values, nil
}
