package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/models/catalog"
)

// inLab goes to a new folder with files, and with a tiny en-de model in lab/tiny.
func inLab(t *testing.T, files map[string]string) {
	t.Helper()
	marian, err := filepath.Abs("../../models/testdata/marian/safetensors")
	require.NoError(t, err)
	t.Setenv(catalog.CacheVariable, t.TempDir())
	inFolderWith(t, files)
	require.NoError(t, os.CopyFS("lab/tiny", os.DirFS(marian)))
	require.NoError(t, os.WriteFile("lab/tiny/tokenizer_config.json", []byte(`{"source_lang": "en", "target_lang": "de"}`), 0o600))
}

func TestSystemFlags(t *testing.T) {
	inLab(t, map[string]string{
		"lab/system.yaml":   "model: tiny\nbeam: 2\nprecision: Float32\n",
		"lab/terms.yaml":    "model: tiny\nglossary: terms.csv\n",
		"lab/terms.csv":     "door,Tür\n",
		"lab/pair.yaml":     "model: [tiny, tiny]\nweights: {names: 4}\ndocument-beam: 2\n",
		"lab/weight.yaml":   "weights: {name: 4}\n",
		"lab/nolm.yaml":     "model: tiny\nweights: {pmi: 1}\n",
		"lab/negative.yaml": "model: tiny\nweights: {names: -1}\n",
		"lab/typo.yaml":     "bean: 2\n",
	})

	for _, c := range []struct {
		args string
		code int
		log  string
	}{
		{"--model lab/tiny", exitSuccess, "|pair:en-de|context:none|beam:4|precision:int8|guards:on"},
		{"--model lab/tiny --to fr", exitSuccess, "says that it translates [en-de], not en-fr"},
		{"--system lab/system.yaml --raw", exitSuccess, "|beam:2|precision:float32\n"},
		{"--system lab/system.yaml --beam 3", exitSuccess, "|beam:3|precision:float32"},
		{"--system lab/typo.yaml", exitFailure, `lab/typo.yaml: unknown key "bean"; the nearest is "beam"`},
		{"--system lab/system.yaml --system lab/system.yaml", exitUsage, "one --system"},
		{"--model lab/tiny --model lab/tiny", exitSuccess, "+lab/tiny@"},
		{"--system lab/pair.yaml", exitSuccess, "+lab/tiny@"},
		{"--system lab/pair.yaml", exitSuccess, "|guards:on|rerank:"},
		{"--system lab/pair.yaml --context none", exitSuccess, "|guards:on\n"},
		{"--system lab/weight.yaml", exitFailure, `unknown key "weights.name"; the nearest is "weights.names"`},
		{"--system lab/nolm.yaml", exitUsage, "need a language model"},
		{"--system lab/negative.yaml", exitUsage, "a weight is -1"},
		{"--model lab/tiny --to fi --context auto", exitSuccess, "no language pack for fi"},
		{"--model lab/tiny --formality Informal", exitSuccess, "|formality:informal"},
		{"--model lab/tiny --to fi --formality formal", exitUsage, "de, fr and ru"},
		{"--model lab/tiny --formality polite", exitUsage, "one of auto, formal, informal"},
		{"--system lab/terms.yaml", exitSuccess, "|glossary:"},
		{"--model lab/tiny --glossary absent.csv", exitFailure, "absent.csv"},
		{"--model lab/tiny --repair absent", exitFailure, "absent"},
		{"--model lab/tiny --coverage 0.5", exitSuccess, "|coverage:0.5|"},
		{"--model lab/tiny --coverage NaN", exitUsage, "coverage is NaN"},
		{"--model=", exitUsage, "--model is empty"},
		{"--model lab/tiny --beam 0", exitUsage, "--beam must be at least 1"},
		{"--model lab/tiny --threads -1", exitUsage, "threads is -1"},
		{"--model lab/tiny --precision int4", exitUsage, "one of auto, int8, float32"},
		{"--model lab/tiny --to german", exitUsage, `"german": use a code`},
		{"--model lab/tiny --device cuda", exitFailure, "no CUDA back end"},
	} {
		var out, log strings.Builder
		code := run(t.Context(), append([]string{"translate"}, strings.Fields(c.args)...), strings.NewReader("The lamp.\n"), &out, &log)
		assert.Equal(t, c.code, code, c.args)
		assert.Contains(t, log.String(), c.log, c.args)
		assert.Equal(t, c.code == exitSuccess, out.Len() > 0, c.args)
	}
}
