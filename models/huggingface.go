package models

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"docmt/internal/graph"
)

var huggingFaceActivations = map[string]graph.Activation{
	"relu": graph.ReLU, "gelu": graph.GELU, "gelu_new": graph.GELUTanh, "gelu_pytorch_tanh": graph.GELUTanh,
	"swish": graph.Swish, "silu": graph.Swish,
}

func (c *Config) setActivation(name string) error {
	var ok bool
	if c.Activation, ok = huggingFaceActivations[name]; !ok {
		return fmt.Errorf("the activation %q is not supported", name)
	}
	return nil
}

// layerTensors names the tensors of a layer's weight, such as decoder.3.cross.key_value.bias.
// parts maps the middle of that name to the middles of the checkpoint's, and layer is the format
// of their beginning.
func layerTensors(weight, layer string, parts map[string][]string) []string {
	fields := strings.Split(weight, ".")
	var names []string
	for _, part := range parts[fields[2]+"."+fields[3]] {
		names = append(names, fmt.Sprintf(layer, fields[0], fields[1])+part+"."+fields[4])
	}
	return names
}

// t5MaxTokens bounds time and memory; relative positions set no limit of their own.
const t5MaxTokens = 2048

func (c *Checkpoint) describeT5(data []byte) error {
	hf := struct {
		Vocabulary    int     `json:"vocab_size"`
		Width         int     `json:"d_model"`
		HeadSize      int     `json:"d_kv"`
		FeedForward   int     `json:"d_ff"`
		Layers        int     `json:"num_layers"`
		DecoderLayers int     `json:"num_decoder_layers"`
		Heads         int     `json:"num_heads"`
		Buckets       int     `json:"relative_attention_num_buckets"`
		Distance      int     `json:"relative_attention_max_distance"`
		Epsilon       float32 `json:"layer_norm_epsilon"`
		Projection    string  `json:"feed_forward_proj"`
		Tied          bool    `json:"tie_word_embeddings"`
		// Since version 5, transformers writes this, and calls every T5 tied.
		ScaledOutput bool  `json:"scale_decoder_outputs"`
		Start        int32 `json:"decoder_start_token_id"`
		// Tasks has keys such as translation_en_to_de.
		Tasks map[string]any `json:"task_specific_params"`
	}{Buckets: 32, Distance: 128, Epsilon: 1e-6, Projection: "relu", Tied: true, ScaledOutput: true}
	if err := json.Unmarshal(data, &hf); err != nil {
		return err
	}
	activation, gated := strings.CutPrefix(hf.Projection, "gated-")
	if gated && activation == "gelu" {
		activation = "gelu_new"
	}
	original := hf.Tied && hf.ScaledOutput
	stack := StackConfig{Vocabulary: hf.Vocabulary, Layers: hf.Layers, Heads: hf.Heads, HeadSize: hf.HeadSize, FeedForward: hf.FeedForward}
	c.Config = Config{
		Family: T5, Width: hf.Width, Encoder: stack, Decoder: stack, Gated: gated, PreNorm: true, RMSNorm: true, Epsilon: hf.Epsilon,
		Positions: Relative, MaxTokens: t5MaxTokens, RelativeBuckets: hf.Buckets, RelativeDistance: hf.Distance,
		SharedEmbedding: true, TiedOutput: original || !c.has("lm_head.weight"), EmbeddingScale: 1, OutputScale: 1,
		Start: hf.Start, Masked: graph.NoToken, Window: Window{1, 1},
	}
	c.Config.Decoder.Layers = cmp.Or(hf.DecoderLayers, hf.Layers)
	if original {
		c.Config.OutputScale = float32(1 / math.Sqrt(float64(hf.Width)))
		c.Directions = t5Directions(hf.Tasks) // Flan-T5 carries the same list, but knows more
	}
	c.names = c.t5Tensors
	return c.Config.setActivation(activation)
}

func (c *Checkpoint) t5Tensors(weight string) []string {
	stack, rest, _ := strings.Cut(weight, ".")
	switch rest {
	case "embedding":
		return c.firstTensor("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")
	case "weight":
		return []string{"lm_head.weight"}
	case "bucket_bias":
		return []string{stack + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight"}
	case "norm.weight":
		return []string{stack + ".final_layer_norm.weight"}
	}
	feedForward, up := "1.", "wi"
	if stack == "decoder" {
		feedForward = "2."
	}
	if c.Config.Gated {
		up = "wi_0"
	}
	return layerTensors(weight, "%s.block.%s.layer.", map[string][]string{
		"self.norm": {"0.layer_norm"}, "self.query": {"0.SelfAttention.q"}, "self.output": {"0.SelfAttention.o"},
		"self.key_value": {"0.SelfAttention.k", "0.SelfAttention.v"},
		"cross.norm":     {"1.layer_norm"}, "cross.query": {"1.EncDecAttention.q"}, "cross.output": {"1.EncDecAttention.o"},
		"cross.key_value":   {"1.EncDecAttention.k", "1.EncDecAttention.v"},
		"feed_forward.norm": {feedForward + "layer_norm"}, "feed_forward.up": {feedForward + "DenseReluDense." + up},
		"feed_forward.gate": {feedForward + "DenseReluDense.wi_1"}, "feed_forward.down": {feedForward + "DenseReluDense.wo"},
	})
}

const (
	marianEpsilon    = 1e-5
	marianDefaultPad = 58100 // as in transformers
)

// marianConfig is the part of transformers' MarianConfig that decides what the model computes.
type marianConfig struct {
	Vocabulary         int    `json:"vocab_size"`
	DecoderVocabulary  int    `json:"decoder_vocab_size"`
	Width              int    `json:"d_model"`
	EncoderLayers      int    `json:"encoder_layers"`
	DecoderLayers      int    `json:"decoder_layers"`
	EncoderHeads       int    `json:"encoder_attention_heads"`
	DecoderHeads       int    `json:"decoder_attention_heads"`
	EncoderFeedForward int    `json:"encoder_ffn_dim"`
	DecoderFeedForward int    `json:"decoder_ffn_dim"`
	Activation         string `json:"activation_function"`
	Positions          int    `json:"max_position_embeddings"`
	ScaleEmbedding     bool   `json:"scale_embedding"`
	Shared             bool   `json:"share_encoder_decoder_embeddings"`
	Tied               bool   `json:"tie_word_embeddings"`
	Start              int32  `json:"decoder_start_token_id"`
	Pad                int32  `json:"pad_token_id"`
}

func (c *Checkpoint) describeMarian(data []byte) error {
	hf := marianConfig{Activation: "gelu", Positions: 1024, Shared: true, Tied: true, Start: marianDefaultPad, Pad: marianDefaultPad}
	if err := json.Unmarshal(data, &hf); err != nil {
		return err
	}
	if hf.Shared || hf.DecoderVocabulary == 0 {
		hf.DecoderVocabulary = hf.Vocabulary
	}
	stack := func(vocabulary, layers, heads, feedForward int) StackConfig {
		return StackConfig{Vocabulary: vocabulary, Layers: layers, Heads: heads, HeadSize: hf.Width / max(heads, 1), FeedForward: feedForward}
	}
	c.Config = Config{
		Family: Marian, Width: hf.Width, Biases: true, Epsilon: marianEpsilon, ScaledAttention: true, Positions: Sinusoidal, MaxTokens: hf.Positions,
		Encoder:         stack(hf.Vocabulary, hf.EncoderLayers, hf.EncoderHeads, hf.EncoderFeedForward),
		Decoder:         stack(hf.DecoderVocabulary, hf.DecoderLayers, hf.DecoderHeads, hf.DecoderFeedForward),
		SharedEmbedding: hf.Shared, TiedOutput: hf.Tied, EmbeddingScale: 1, OutputScale: 1, Start: hf.Start, Masked: hf.Pad,
		Window: Window{1, 1},
	}
	if hf.ScaleEmbedding {
		c.Config.EmbeddingScale = float32(math.Sqrt(float64(hf.Width)))
	}
	c.names = c.marianTensors
	return c.Config.setActivation(hf.Activation)
}

var marianParts = map[string][]string{
	"self.norm": {"self_attn_layer_norm"}, "self.query": {"self_attn.q_proj"}, "self.output": {"self_attn.out_proj"},
	"self.key_value": {"self_attn.k_proj", "self_attn.v_proj"},
	"cross.norm":     {"encoder_attn_layer_norm"}, "cross.query": {"encoder_attn.q_proj"}, "cross.output": {"encoder_attn.out_proj"},
	"cross.key_value":   {"encoder_attn.k_proj", "encoder_attn.v_proj"},
	"feed_forward.norm": {"final_layer_norm"}, "feed_forward.up": {"fc1"}, "feed_forward.down": {"fc2"},
}

func (c *Checkpoint) marianTensors(weight string) []string {
	switch weight {
	case "encoder.embedding":
		if c.Config.SharedEmbedding {
			return c.firstTensor("model.shared.weight", "model.encoder.embed_tokens.weight", "model.decoder.embed_tokens.weight", "lm_head.weight")
		}
		return []string{"model.encoder.embed_tokens.weight"}
	case "decoder.embedding":
		return c.firstTensor("model.decoder.embed_tokens.weight", "lm_head.weight")
	case "output.weight":
		return []string{"lm_head.weight"}
	case "output.bias":
		return []string{"final_logits_bias"}
	}
	return layerTensors(weight, "model.%s.layers.%s.", marianParts)
}
