package subword

import (
	"encoding/json"
	"fmt"
	"strings"
)

const (
	t5ModelFile = "spiece.model"
	configFile  = "tokenizer_config.json"

	defaultExtraIDs = 100
	maxExtraIDs     = 1 << 16
)

// assembleT5 builds a T5 tokenizer: one vocabulary for both sides, with
// SentencePiece's own ids followed by the sentinels in descending order.
func assembleT5(contents files) (*Tokenizer, error) {
	m, err := contents.model(t5ModelFile)
	if err != nil {
		return nil, err
	}
	if err := m.requireMarkers(); err != nil {
		return nil, fmt.Errorf("%s: %w", t5ModelFile, err)
	}
	extraIDs, err := countExtraIDs(contents)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", configFile, err)
	}
	// transformers runs T5 on the tokenizers library, which differs from
	// SentencePiece in these two ways.
	m.exactSums = true
	m.normalizer.unicodeSpaces = true

	sentinels := make([]piece, extraIDs)
	for i := range sentinels {
		sentinels[i] = piece{text: fmt.Sprintf("<extra_id_%d>", extraIDs-1-i), kind: controlPiece}
	}
	v := newVocabulary(m, m.with(sentinels), trimDummyPrefix)
	return &Tokenizer{Source: v, Target: v, files: contents}, nil
}

func countExtraIDs(contents files) (int, error) {
	config := struct {
		ExtraIDs int `json:"extra_ids"`
	}{defaultExtraIDs}
	if contents.has(configFile) {
		if err := json.NewDecoder(contents.text(configFile)).Decode(&config); err != nil {
			return 0, err
		}
	}
	if config.ExtraIDs < 0 || config.ExtraIDs > maxExtraIDs {
		return 0, fmt.Errorf("extra_ids is %d, outside 0 to %d", config.ExtraIDs, maxExtraIDs)
	}
	return config.ExtraIDs, nil
}

func trimDummyPrefix(text string) string { return strings.TrimPrefix(text, " ") }
