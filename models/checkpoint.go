package models

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"docmt/corpus/subword"
	"docmt/models/catalog"
	"docmt/models/tensorfile"
)

// Checkpoint is a model folder, opened for reading.
type Checkpoint struct {
	Config    Config
	Tokenizer *subword.Tokenizer
	// Origin says where the folder came from.
	Origin catalog.Model
	// Directions are those that the checkpoint says it translates in, if it says.
	Directions []Languages

	path    string // of the weights
	opened  fs.FileInfo
	tensors *tensorfile.File
	names   tensorNames
	// base is what an adapter changes.
	base *baseModel
	// checksum reads every weight, so it does that once.
	checksum func() (string, error)
}

// tensorNames says which tensors of a checkpoint, one after the other, make up a weight.
type tensorNames func(weight string) []string

const configFile = "config.json"

// weightFiles are the names that a folder's weights may have, in order of preference.
var weightFiles = []string{"model.safetensors", "pytorch_model.bin"}

// Open opens a model by its folder or hub id or, without either, the default for a language pair.
// It downloads what is missing, an adapter's base included.
func Open(ctx context.Context, model, from, to string) (*Checkpoint, error) {
	origin, err := catalog.Resolve(ctx, model, from, to)
	if err != nil {
		return nil, err
	}
	c, err := OpenCheckpoint(origin.Dir)
	if err != nil {
		return nil, err
	}
	c.Origin = origin
	if c.Config.Adapter != nil {
		if err := c.openBase(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("the base of the adapter %s: %w", origin.ID, err), c.Close())
		}
	}
	return c, nil
}

// OpenCheckpoint opens a folder that holds a Hugging Face T5 or Marian model, or one of ours.
// An adapter has no values unless it is opened with Open.
func OpenCheckpoint(dir string) (*Checkpoint, error) {
	configPath := filepath.Join(dir, configFile)
	config, err := os.ReadFile(configPath)
	if err != nil {
		return nil, fmt.Errorf("%s is not a model folder: %w", dir, err)
	}
	c := &Checkpoint{Origin: catalog.Model{ID: dir, Dir: dir}}
	c.checksum = sync.OnceValues(c.hashWeights)
	if err := c.openTensors(dir); err != nil {
		return nil, err
	}
	if err := c.describe(config); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", configPath, err), c.Close())
	}
	if err := c.loadTokenizer(dir); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Checkpoint) openTensors(dir string) (err error) {
	for _, name := range weightFiles {
		c.path = filepath.Join(dir, name)
		if c.opened, err = os.Stat(c.path); err == nil {
			c.tensors, err = tensorfile.Open(c.path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return fmt.Errorf("%s has no weights: neither %s nor %s is there", dir, weightFiles[0], weightFiles[1])
}

func (c *Checkpoint) describe(config []byte) error {
	var kind struct {
		ModelType Family `json:"model_type"`
	}
	err := json.Unmarshal(config, &kind)
	switch {
	case err != nil:
	case kind.ModelType == T5:
		err = c.describeT5(config)
	case kind.ModelType == Marian:
		err = c.describeMarian(config)
	case kind.ModelType == Native:
		err = c.describeNative(config)
	default:
		err = fmt.Errorf("the model type is %q, but only %s, %s and %s models are supported", kind.ModelType, T5, Marian, Native)
	}
	if err != nil {
		return err
	}
	return c.Config.Validate()
}

func (c *Checkpoint) loadTokenizer(dir string) (err error) {
	if c.Tokenizer, err = subword.Load(dir); err != nil {
		return err
	}
	if !c.Config.IsLanguageModel() && c.Tokenizer.Source.Size() > c.Config.Encoder.Vocabulary ||
		c.Tokenizer.Target.Size() > c.Config.Decoder.Vocabulary {
		return fmt.Errorf("%s: the tokenizer has more pieces than the model has embeddings", dir)
	}
	if c.Config.Masked == c.Tokenizer.Target.EOS() {
		return fmt.Errorf("%s: the padding token is the one that ends a sentence", dir)
	}
	if c.Config.Family == Marian {
		c.Directions = marianDirections(dir)
	}
	return nil
}

// firstTensor returns the first of names that the checkpoint has. Checkpoints keep a tied tensor
// under any of its names.
func (c *Checkpoint) firstTensor(names ...string) []string {
	at := max(slices.IndexFunc(names, c.has), 0)
	return names[at : at+1]
}

func (c *Checkpoint) has(name string) bool {
	_, ok := c.tensors.Tensor(name)
	return ok
}

// Values returns a weight's values, row after row. They are read-only, and valid until Close.
func (c *Checkpoint) Values(w *Weight) ([]float32, error) {
	if c.Config.Adapter != nil {
		return c.adaptedValues(w)
	}
	return c.stored(w.Name, w.Rows, w.Width)
}

func (c *Checkpoint) stored(weight string, rows, width int) ([]float32, error) {
	names := c.names(weight)
	var parts [][]float32
	for _, name := range names {
		tensor, ok := c.tensors.Tensor(name)
		if !ok {
			return nil, fmt.Errorf("%s has no tensor %s", c.path, name)
		}
		values, err := c.floats(name, tensor)
		if err != nil {
			return nil, fmt.Errorf("%s: tensor %s: %w", c.path, name, err)
		}
		if len(values)*len(names) != rows*width || len(tensor.Shape) == 2 && tensor.Shape[1] != width {
			return nil, fmt.Errorf("%s: tensor %s has the shape %v, which does not fit %s", c.path, name, tensor.Shape, configFile)
		}
		parts = append(parts, values)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return slices.Concat(parts...), nil
}

// Close releases the weights file.
func (c *Checkpoint) Close() error {
	if c.base != nil {
		return errors.Join(c.tensors.Close(), c.base.Close())
	}
	return c.tensors.Close()
}
