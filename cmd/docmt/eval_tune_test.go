package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEvalTune(t *testing.T) {
	inLab(t, map[string]string{
		"out/keep":  "",
		"dev.tsv":   "The lamp.\tDie Lampe.\nIt is red.\tSie ist rot.\n",
		"dev.jsonl": `{"context": [{"source": "Come.", "target": "Komm."}], "source": "And you?", "correct": "Und du?", "wrong": ["Und Sie?"]}`,
	})
	for _, c := range []struct {
		args string
		code int
		text string
	}{
		{"eval tune dev.jsonl --documents dev.tsv --model lab/tiny -o out/tuned.yaml", exitSuccess, "chrF"},
		{"translate --system out/tuned.yaml", exitSuccess, "|pair:en-de"},
		{"eval tune --model lab/tiny -o x.yaml", exitUsage, "needs a suite or parallel documents"},
		{"eval tune dev.jsonl --model lab/tiny", exitUsage, `"output" not set`},
		{"eval tune dev.jsonl --model lab/tiny -o dev.jsonl", exitUsage, "would overwrite"},
		{"eval tune dev.jsonl --model lab/tiny --context none -o x.yaml", exitUsage, "nothing to tune"},
		{"eval tune dev.jsonl --model lab/tiny --noisy-channel -o x.yaml", exitUsage, "on parallel documents"},
	} {
		var out strings.Builder
		assert.Equal(t, c.code, run(t.Context(), strings.Fields(c.args), strings.NewReader("The lamp.\n"), &out, &out), c.args)
		assert.Contains(t, out.String(), c.text, c.args)
	}
	written, err := os.ReadFile("out/tuned.yaml")
	require.NoError(t, err)
	assert.Contains(t, string(written), "model: [../lab/tiny]\nfrom: en\nto: de\nweights:\n")
}
