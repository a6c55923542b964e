package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"docmt/internal/testenv/toylanguage"
	"docmt/models/catalog"
	"docmt/models/train/recipe"
)

func runArguments(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	code = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return code, out.String(), errs.String()
}

// toyTraining returns the command line that trains a recipe on the made-up language.
func toyTraining(t *testing.T, name string, more ...string) []string {
	t.Helper()
	training, heldOut := toylanguage.Documents()
	args := []string{"train", name, "--from=en", "--to=eo", "--threads=1", "--data", toylanguage.Write(t, training), "--valid", toylanguage.Write(t, heldOut[:10])}
	args = append(args, "--set=valid.allow_overlap=true") // the held-out documents are new, but not their sentences
	for _, setting := range toylanguage.Settings() {
		args = append(args, "--set", setting)
	}
	return slices.Concat(args, more)
}

const childVariable = "TEST_CHILD_ARGUMENTS"

// TestChildProcess stands in for the program in tests that kill it.
func TestChildProcess(t *testing.T) {
	if os.Getenv(childVariable) == "" {
		t.Skip("only other tests run it")
	}
	code, _, stderr := runArguments(t, "", strings.Split(os.Getenv(childVariable), "\n")...)
	require.Zero(t, code, stderr)
}

func TestAKilledRunResumesToTheSameWeights(t *testing.T) {
	args := toyTraining(t, "concat-2to2", "--steps=60", "--set=checkpoints.every=10", "--set=checkpoints.keep=averaged", "--set=valid.bleu=false")
	unbroken, broken := t.TempDir(), t.TempDir()
	code, _, stderr := runArguments(t, "", append(args, "-o", unbroken)...)
	require.Zero(t, code, stderr)

	// The kills fall before the first checkpoint, between two, in the writing of one, and in the averaging.
	for _, line := range []string{`"step":3,`, `"step":14,`, `"checkpoint","step":20,`, `"step":37,`, `"checkpoint","step":50,`, `"average"`} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestChildProcess$")
		child.Env = append(os.Environ(), childVariable+"="+strings.Join(append(args, "-o", broken), "\n"))
		require.NoError(t, child.Start())
		require.Eventually(t, func() bool {
			log, _ := os.ReadFile(filepath.Join(broken, "training", "log.jsonl"))
			return bytes.Contains(log, []byte(line))
		}, 5*time.Minute, time.Millisecond)
		_, _ = child.Process.Kill(), child.Wait() // the last one may have ended already
	}
	code, _, stderr = runArguments(t, "", append(args, "-o", broken, "--threads=2")...)
	require.Zero(t, code, stderr)
	assert.Contains(t, stderr, "resuming after step 60")

	want, err := os.ReadFile(filepath.Join(unbroken, "model.safetensors"))
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join(broken, "model.safetensors"))
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, got), "the weights differ")
}

func TestARunResumesOnlyWithItsOwnOptimizer(t *testing.T) {
	for first, second := range map[string]string{"adamw": "muon", "muon": "adamw"} {
		args := toyTraining(t, "sentence", "--steps=1", "--set=valid.bleu=false", "-o", t.TempDir())
		code, _, stderr := runArguments(t, "", append(args, "--set=optimizer.method="+first)...)
		require.Zero(t, code, stderr)
		_, _, stderr = runArguments(t, "", append(args, "--set=optimizer.method="+second)...)
		assert.Contains(t, stderr, "differs in its optimizer")
	}
}

func TestAnExportedModelTranslatesAsItsOriginal(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	model, exported := t.TempDir(), t.TempDir()
	code, stdout, stderr := runArguments(t, "", toyTraining(t, "sentence", "--steps=400", "--set=dropout=0", "-o", model)...)
	require.Zero(t, code, stderr)
	assert.Regexp(t, `the best weights, at step 400, bleu [\d.]+, loss [\d.]+\n$`, stdout)
	code, _, stderr = runArguments(t, "", "models", "export", model, "-o", exported)
	require.Zero(t, code, stderr)
	for _, dir := range []string{model, exported} {
		_, stdout, stderr = runArguments(t, "The old lamp falls .\n", "translate", "--raw", "--from=en", "--to=eo", "--model", dir)
		assert.Equal(t, "Ze lampo oldi fallsa .\n", stdout, stderr)
	}
}

func TestTrainFlagsTakeSeveralPaths(t *testing.T) {
	code, stdout, stderr := runArguments(t, "", strings.Fields(
		"train sentence --data a b --valid v.en v.de --data=c d --weight b=2.5 --weight e=0.5 --boundaries none --steps 9 --show")...)
	require.Zero(t, code, stderr)
	var shown recipe.Recipe
	require.NoError(t, yaml.Unmarshal([]byte(stdout), &shown))
	var corpora []string
	for _, c := range slices.Concat(shown.Data, shown.Valid.Data) {
		corpora = append(corpora, fmt.Sprintf("%s %v %s", c.Paths, c.Visits(), c.Boundaries))
	}
	assert.Equal(t, []string{"[a c d] 1 none", "[b] 2.5 none", "[e] 0.5 none", "[v.en v.de] 1 none"}, corpora)
	assert.Equal(t, 9, shown.Steps)
}

func TestReadingFlagsReachTheCorporaOfARecipeFile(t *testing.T) {
	inFolderWith(t, map[string]string{"own.yaml": "data: [a, {path: b, boundaries: files}]\nvalid: {data: v}"})
	code, stdout, stderr := runArguments(t, "", strings.Fields("train own.yaml --boundaries none --encoding latin1 --keep-lines --show")...)
	require.Zero(t, code, stderr)
	var shown recipe.Recipe
	require.NoError(t, yaml.Unmarshal([]byte(stdout), &shown))
	var corpora []string
	for _, c := range slices.Concat(shown.Data, shown.Valid.Data) {
		corpora = append(corpora, fmt.Sprintf("%s %s %s %t", c.Paths, c.Boundaries, c.Encoding, c.KeepLines))
	}
	assert.Equal(t, []string{"[a] none latin1 true", "[b] files latin1 true", "[v] none latin1 true"}, corpora)
}

func TestTrainRefuses(t *testing.T) {
	inFolderWith(t, map[string]string{
		"pairs.tsv":    "A lamp.\tEine Lampe.\nA door.\tEine Tür.\n",
		"pairs.jsonl":  `{"translation": {"en": "A lamp.", "de": "Eine Lampe."}}`,
		"copy.tsv":     "A lamp.\tEine Lampe.\nA door.\tEine Tür.\n",
		"french.jsonl": `{"from": "en", "to": "fr", "source": "It falls.", "correct": "Il tombe.", "wrong": ["Elle tombe."]}`,
	})
	for _, c := range []struct {
		args, want string
		code       int
	}{
		{"sentence pairs.tsv -o out", "follows no flag", exitUsage},
		{"sentence -o out", "nothing to train on", exitUsage},
		{"sentence --data pairs.tsv", "with -o", exitUsage},
		{"sentence --data pairs.tsv --weight 3 -o out", "PATH=N", exitUsage},
		{"sentence --data pairs.tsv --weight pairs.tsv=0 -o out", "weight", exitUsage},
		{"sentence --data pairs.tsv --valid ./pairs.tsv -o out", "given twice", exitUsage},
		{"sentence --data pairs.tsv --set window.source=0 -o out", "source window", exitUsage},
		{"sentence --data pairs.tsv --set checkpoints.metric=bleu -o out", "checkpoints.metric", exitFailure},
		{"sentence --data pairs.tsv --valid-suite french.jsonl -o out", "is for en-fr", exitFailure},
		{"sentence --data pairs.tsv --steps 9 --set optimizer.learning_rate=1e30 -o out", "has diverged", exitFailure},
		{"sentence --data pairs.tsv --set model.width=51200 -o out", "billion weights", exitUsage},
		{"sentence --data pairs.tsv --valid copy.tsv -o out", "valid.allow_overlap", exitFailure},
		{"sentence --data pairs.tsv --set source_factors=1 -o out", `pairs.tsv: "A" in "A lamp." is not of the form`, exitFailure},
		{"sentence --data pairs.tsv --alignments copy.tsv -o out", "is not a link", exitFailure},
		{"domain --data pairs.tsv -o out", "--base", exitUsage},
		{"sentence --data missing.tsv -o out", "missing.tsv", exitFailure},
		{"sentence --data pairs.tsv -o .", "holds files", exitFailure},
		{"concat-2to2 --data pairs.tsv -o out", "only independent pairs", exitFailure},
		{"concat-2to2 --data pairs.jsonl -o out", "only independent pairs", exitFailure},
	} {
		code, _, stderr := runArguments(t, "", strings.Fields("train --from en --to de --size tiny "+c.args)...)
		assert.Equal(t, c.code, code, c.args)
		assert.Contains(t, stderr, c.want)
	}
}
