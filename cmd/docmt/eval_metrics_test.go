package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/testenv"
)

// inMetricsFolder moves the test into a folder of small test sets.
func inMetricsFolder(t *testing.T) {
	t.Helper()
	xml, err := os.ReadFile("../../corpus/dataset/testdata/wmt.xml")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"ref":     "Die Lampe ist neu.\nSie ist sehr rot.\n",
		"hyp":     "Die Lampe ist neu.\nEs ist sehr rot.\n",
		"saved":   "\ufeffDie Lampe ist neu.\r\nEs ist sehr rot.\r\n\r\n\r\n",
		"gap":     "Die Lampe ist neu.\n\n",
		"short":   "Die Lampe ist neu.\n",
		"spaced":  "Eine Lampe, eine Lampe.\n\nEine Lampe.\n",
		"docs":    "lamp\nlamp\n",
		"chinese": "他是学生。\n",
		"nfd":     "scho\u0308n\n",
		"empty":   "",
		"wmt.xml": string(xml),
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func runEvalMetrics(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	stdin := strings.NewReader("Die Lampe ist neu.\nEs ist sehr rot.")
	code = run(t.Context(), append([]string{"eval", "metrics"}, args...), stdin, &out, &errs)
	return code, out.String(), errs.String()
}

func metricsResults(t *testing.T, args ...string) []map[string]any {
	t.Helper()
	code, stdout, stderr := runEvalMetrics(t, append(args, "--json")...)
	require.Equal(t, exitSuccess, code, stderr)
	var results []map[string]any
	require.NoError(t, json.Unmarshal([]byte(stdout), &results))
	return results
}

func TestEvalMetricsScores(t *testing.T) {
	inMetricsFolder(t)
	for _, c := range []struct {
		args, system, key string
		want              float64
	}{
		{"hyp --ref ref", "hyp", "ter", 12.5},
		{"--ref ref hyp", "hyp", "ter", 12.5},
		{"--ref ref", "stdin", "ter", 12.5},
		{"saved --ref ref", "saved", "ter", 12.5},
		{"hyp --ref ref saved", "hyp", "ter", 0},
		{"hyp --ref ref --ref saved", "hyp", "ter", 0},
		{"gap --ref ref", "gap", "ratio", 0.5},
		{"hyp --post-edit ref", "hyp", "hter", 12.5},
		{"ref --ref ref --docs docs", "ref", "doc_bleu", 100},
		{"ref --ref ref -m ChrF++", "ref", "chrf_pp", 100},
		{"spaced --ref spaced", "spaced", "repetition", 100.0 / 3},
		{"chinese --ref chinese --to zh-TW", "chinese", "bleu", 100},
		{"wmt.xml", "wmt.xml", "ter", 100 * 5 / 14.5},
	} {
		results := metricsResults(t, strings.Fields(c.args)...)
		require.Len(t, results, 1, c.args)
		assert.Equal(t, c.system, results[0]["system"], c.args)
		assert.InDelta(t, c.want, results[0][c.key], 1e-9, c.args)
	}
}

func TestEvalMetricsMessages(t *testing.T) {
	inMetricsFolder(t)
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"short --ref ref", exitFailure, "short has 1 segments, but ref has 2"},
		{"hyp --ref short", exitFailure, "hyp has 2 segments, but short has 1"},
		{"spaced --ref spaced --docs docs", exitFailure, "docs has 2 segments, but spaced has 3"},
		{"hyp --ref empty", exitFailure, "empty has no text"},
		{"absent --ref ref", exitFailure, "absent"},
		{"", exitUsage, "--ref"},
		{"hyp", exitUsage, "--ref"},
		{"hyp --ref ref -m blue", exitUsage, `unknown metric "blue"`},
		{"hyp --ref ref -m doc-bleu", exitUsage, "give --docs"},
		{"hyp --ref ref -m hter", exitUsage, "give --post-edit"},
		{"hyp saved --post-edit ref", exitUsage, "each of the 2 systems"},
		{"hyp --ref ref --to Deutschland", exitUsage, "not a language code"},
		{"hyp --ref ref --report ref", exitUsage, "would overwrite"},
		{"nfd --ref short", exitSuccess, "nfd is not in Unicode's composed form"},
		{"chinese --ref chinese", exitSuccess, "give their language with --to"},
	} {
		code, _, stderr := runEvalMetrics(t, strings.Fields(c.args)...)
		assert.Equal(t, c.code, code, c.args)
		assert.Contains(t, stderr, c.want, c.args)
	}
}

func TestEvalMetricsOutputs(t *testing.T) {
	inMetricsFolder(t)
	_, stdout, _ := runEvalMetrics(t, "hyp", "--ref", "ref", "-m", "ter", "--sentences")
	assert.Equal(t, "system\tsegment\tter\nhyp\t1\t0.0000\nhyp\t2\t25.0000\n", stdout)

	_, stdout, _ = runEvalMetrics(t, "hyp", "ref", "--ref", "ref", "-m", "ter", "--report", "out.html")
	assert.Regexp(t, `TER +hyp +12.50 +0.00 to 25.00`, stdout)
	assert.Contains(t, stdout, "nrefs:1|bs:1000|seed:12345|case:lc|tok:tercom")
	page, err := os.ReadFile("out.html")
	require.NoError(t, err)
	assert.Contains(t, string(page), "<mark>Es</mark>")
}

func TestEvalMetricsEqualsMtevalOnSGML(t *testing.T) {
	stem := filepath.Join(testenv.Shared(t, "testsets/wmt15-sgm-sample"), "newstest2015-100sents-enru-")
	result := metricsResults(t, stem+"google.ru.sgm", "--ref", stem+"ref.ru.sgm")[0]
	assert.InDelta(t, 23.18, result["bleu"], 0.005)
	assert.InDelta(t, 1998.0/1862, result["ratio"], 1e-9)
	assert.Contains(t, result, "doc_bleu")
}
