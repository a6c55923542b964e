package models

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"docmt/internal/atomicfile"
	"docmt/internal/graph"
	"docmt/models/tensorfile"
)

// exportedBeam is the beam that transformers will use by default, as it does for OPUS-MT.
const exportedBeam = 4

// ExportMarian writes a post-norm sentence model into dir, which must be missing or empty, in the
// layout of transformers' MarianMTModel. An adapter is merged into its base.
func (c *Checkpoint) ExportMarian(dir string) error {
	if err := c.Config.fitsMarian(); err != nil {
		return fmt.Errorf("%s has no Marian form: %w", c.Origin.ID, err)
	}
	return atomicfile.WriteDir(dir, c.writeMarian)
}

func (c *Checkpoint) writeMarian(dir string) error {
	entries, err := c.marianEntries()
	if err != nil {
		return err
	}
	if err := c.Tokenizer.ExportMarian(dir, c.Config.Languages.From, c.Config.Languages.To); err != nil {
		return err
	}
	err = atomicfile.Write(filepath.Join(dir, weightFiles[0]), func(w io.Writer) error {
		return tensorfile.Write(w, map[string]string{"format": "pt"}, entries)
	})
	if err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(dir, "generation_config.json"), c.marianGeneration()); err != nil {
		return err
	}
	return writeJSON(filepath.Join(dir, configFile), c.marianDescription())
}

func (c *Config) fitsMarian() error {
	switch {
	case c.Window != Window{1, 1}:
		return errors.New("it uses context, and Marian models see one sentence")
	case c.IsLanguageModel() || c.ReversePrompt != nil:
		return errors.New("it does not translate in just one direction")
	case c.Positions != Sinusoidal:
		return errors.New("it has relative positions, as T5 models do")
	case c.Factors != nil:
		return errors.New("it reads source factors")
	case c.PreNorm:
		return errors.New("it is pre-norm, and Marian models are post-norm")
	}
	return nil
}

// marianEntries cuts each weight into the tensors that marianTensors names.
func (c *Checkpoint) marianEntries() ([]tensorfile.Entry, error) {
	layout, err := NewTransformer(c.Config)
	if err != nil {
		return nil, err
	}
	var entries []tensorfile.Entry
	for _, w := range layout.Weights {
		if w.Role == Constant {
			continue
		}
		names := c.marianTensors(w.Name)
		size := w.Rows * w.Width / len(names)
		shape := []int{size}
		if w.Rows > 1 || &w.Param == layout.Output.Bias {
			shape = []int{size / w.Width, w.Width}
		}
		for i, name := range names {
			entries = append(entries, tensorfile.Entry{Name: name, DType: tensorfile.F32, Shape: shape, Data: func() ([]byte, error) {
				values, err := c.Values(w)
				if err != nil {
					return nil, err
				}
				return tensorfile.Bytes(values[i*size:][:size]), nil
			}})
		}
	}
	return entries, nil
}

var marianActivations = map[graph.Activation]string{
	graph.ReLU: "relu", graph.GELU: "gelu", graph.GELUTanh: "gelu_new", graph.Swish: "swish",
}

func (c *Checkpoint) marianDescription() any {
	config := &c.Config
	return struct {
		Family        Family   `json:"model_type"`
		Architectures []string `json:"architectures"`
		marianConfig
		End       int32 `json:"eos_token_id"`
		ForcedEnd int32 `json:"forced_eos_token_id"`
	}{
		Family: Marian, Architectures: []string{"MarianMTModel"}, End: c.Tokenizer.Target.EOS(), ForcedEnd: c.Tokenizer.Target.EOS(),
		marianConfig: marianConfig{
			Vocabulary: config.Encoder.Vocabulary, DecoderVocabulary: config.Decoder.Vocabulary, Width: config.Width,
			EncoderLayers: config.Encoder.Layers, EncoderHeads: config.Encoder.Heads, EncoderFeedForward: config.Encoder.FeedForward,
			DecoderLayers: config.Decoder.Layers, DecoderHeads: config.Decoder.Heads, DecoderFeedForward: config.Decoder.FeedForward,
			Activation: marianActivations[config.Activation], Positions: config.MaxTokens, ScaleEmbedding: config.EmbeddingScale != 1,
			Shared: config.SharedEmbedding, Tied: config.TiedOutput, Start: config.Start, Pad: config.Masked,
		},
	}
}

// marianGeneration has transformers leave the padding token out of the softmax, as training did.
func (c *Checkpoint) marianGeneration() any {
	return map[string]any{
		"decoder_start_token_id": c.Config.Start, "eos_token_id": c.Tokenizer.Target.EOS(), "pad_token_id": c.Config.Masked,
		"bad_words_ids": [][]int32{{c.Config.Masked}}, "renormalize_logits": true,
		"max_length": c.Config.MaxTokens, "num_beams": exportedBeam,
	}
}

func writeJSON(path string, value any) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}
