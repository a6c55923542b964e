package models

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"docmt/corpus/subword"
	"docmt/internal/atomicfile"
	"docmt/models/tensorfile"
)

// formatVersion is the version of the model folders that Save writes.
const formatVersion = 1

type nativeConfig struct {
	Format int `json:"format_version"`
	Config
}

func (c *Checkpoint) describeNative(data []byte) error {
	var stored nativeConfig
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // ignoring an option of a later release would run the model wrongly
	err := decoder.Decode(&stored)
	if stored.Format != formatVersion {
		return fmt.Errorf("the format version is %d, and this docmt reads version %d", stored.Format, formatVersion)
	} else if err != nil {
		return err
	}
	c.Config, c.names = stored.Config, func(weight string) []string { return []string{weight} }
	if own := c.Config.Languages; own != (Languages{}) {
		c.Directions = []Languages{own}
	}
	if c.Config.ReversePrompt != nil {
		c.Directions = append(c.Directions, c.Config.Languages.Reversed())
	}
	return nil
}

// Save writes a model folder with the weights that learn, which for an adapter are few.
// values gives the Learned part of each.
func Save(dir string, model *Transformer, tokenizer *subword.Tokenizer, values func(*Weight) []float32) error {
	var entries []tensorfile.Entry
	for _, w := range model.Weights {
		if w.Gradient != nil {
			entries = append(entries, tensorfile.Entry{
				Name: w.Name, DType: tensorfile.F32, Shape: []int{w.Rows - w.FrozenRows, w.Width},
				Data: func() ([]byte, error) { return tensorfile.Bytes(values(w)), nil },
			})
		}
	}
	return saveFolder(dir, model.Config, tokenizer, entries)
}

func saveFolder(dir string, config Config, tokenizer *subword.Tokenizer, entries []tensorfile.Entry) (err error) {
	if config.Adapter != nil {
		if config.Adapter, err = config.Adapter.storedIn(dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := tokenizer.Save(dir); err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(dir, weightFiles[0]), func(w io.Writer) error { return tensorfile.Write(w, nil, entries) }); err != nil {
		return err
	}
	// The configuration comes last: a folder without it is not taken for a model.
	return writeJSON(filepath.Join(dir, configFile), nativeConfig{formatVersion, config})
}
