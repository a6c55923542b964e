package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/testenv/toylanguage"
)

// politeText returns documents in a made-up language whose verbs all end in -atu or all in -avo,
// which English does not show, and the same sentences as pairs with English.
func politeText() (documents, pairs string) {
	random, words := rand.New(rand.NewPCG(1, 1)), [][]string{strings.Fields("lamp door boat rope"), strings.Fields("lift turn hold find")}
	for range 300 {
		ending := []string{"atu", "avo"}[random.IntN(2)]
		for range 4 {
			noun, verb := words[0][random.IntN(4)], words[1][random.IntN(4)]
			sentence := fmt.Sprintf("Ze %so %s%s .\n", noun, verb, ending)
			documents, pairs = documents+sentence, pairs+fmt.Sprintf("You %s the %s .\t%s", verb, noun, sentence)
		}
		documents += "\n"
	}
	return documents, pairs
}

func TestRepairAMadeUpLanguage(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}
	succeed := func(stdin string, args ...string) string {
		code, stdout, stderr := runArguments(t, stdin, append(args, "--threads=1")...)
		require.Zero(t, code, stderr)
		return stdout
	}
	documents, pairs := politeText()
	translator, trips, model := filepath.Join(dir, "translator"), filepath.Join(dir, "trips"), filepath.Join(dir, "repair")
	training := []string{"train", "sentence", "--from=en", "--to=eo", "--data", write("pairs.tsv", pairs), "--steps=150", "-o", translator}
	for _, setting := range append(toylanguage.Settings(), "reverse=0.5", "dropout=0", "optimizer={method: muon, learning_rate: 0.01}") {
		training = append(training, "--set", setting)
	}
	succeed("", training...)

	text := []string{write("text.txt", documents), "--lang=eo", "--via=en", "--forward", translator, "--backward", translator}
	assert.Contains(t, succeed("", slices.Concat([]string{"repair", "roundtrip", "-o", trips}, text)...), "of 1200 sentences come back unchanged")
	text = append(text, "--roundtrips", trips, "--set=batch_tokens=512", "--set=optimizer.learning_rate=0.01")
	succeed("", slices.Concat([]string{"repair", "train", "--steps=200", "-o", model}, text)...)

	const draft = "Ze lampo liftatu .\nZe dooro turnavo .\nZe boato holdavo .\nZe ropeo findatu .\nZe lampo turnavo .\n\nZe dooro turnavo .\nZe ropeo findatu .\n"
	const want = "Ze lampo liftatu .\nZe dooro turnatu .\nZe boato holdatu .\nZe ropeo findatu .\nZe lampo turnatu .\n\nZe dooro turnavo .\nZe ropeo findavo .\n"
	apply := []string{"repair", "apply", "--repair", model}
	assert.Equal(t, want, succeed(draft, append(apply, "--lines")...))
	assert.Equal(t, "standard input:3\n- Ze boato holdatu .\n+ Ze boato holdavo .\n",
		succeed("Ze lampo liftatu .\nZe dooro turnavo .\nZe boato holdatu .\n", append(apply, "--diff", "--docs", write("ids", "a\nb\nb\n"))...))

	const cues = "1\r\n00:00:01,000 --> 00:00:02,000\r\nZe lampo liftatu .\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\nZe dooro <i>turnavo</i> .\r\n"
	assert.Equal(t, strings.Replace(cues, "turnavo", "turnatu", 1), succeed("", append(apply, write("film.srt", cues))...))

	_, english, _ := strings.Cut(strings.ReplaceAll(pairs[:2000], "\t", "\n"), "\n")
	lines := slices.DeleteFunc(strings.Split(english, "\n")[:40], func(line string) bool { return !strings.HasPrefix(line, "You") })
	translated := succeed(strings.Join(lines, "\n"), "translate", "--lines", "--model", translator, "--repair", model, "--temperature=0.7")
	assert.NotEqual(t, strings.Contains(translated, "atu"), strings.Contains(translated, "avo"), translated)

	succeed("", slices.Concat([]string{"repair", "train", "--method=plain", "--size=tiny", "--steps=2", "-o", filepath.Join(dir, "plain")}, text)...)
	succeed("", "train", "concat-2to2", "--data", trips, "--from=en", "--to=eo", "--base", translator, "--steps=2", "-o", filepath.Join(dir, "context"))

	code, _, stderr := runArguments(t, "", "repair", "apply", "--repair", translator)
	assert.Equal(t, exitFailure, code)
	assert.Contains(t, stderr, "is not a repair model")
}

func TestRepairRefuses(t *testing.T) {
	for args, message := range map[string]string{
		"apply":                                  "--repair",
		"apply --repair fi":                      "fi is no folder, nor a language with a built-in repair model",
		"train text --lang ru --via en":          "-o",
		"train text --lang ru --via ru -o out":   "--lang and --via",
		"train text --method copy -o out":        "method",
		"roundtrip text --lang ru -o out":        "--lang and --via",
		"roundtrip text --samples -1 -o out":     "samples",
		"roundtrip none --lang ru --via en -o o": "none: no such file",
	} {
		code, _, stderr := runArguments(t, "", strings.Fields("repair "+args)...)
		assert.NotZero(t, code, args)
		assert.Contains(t, stderr, message, args)
	}
}
