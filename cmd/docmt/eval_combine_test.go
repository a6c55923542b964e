package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEvalCombine(t *testing.T) {
	const voted = "The old man walked to the red house.\n\nGood night.\n"
	inFolderWith(t, map[string]string{
		"a":     "The aged man walked to the red house.\n\nGood night.\n",
		"b":     "The old man went to the red house.\r\n\r\nGood night.\r\n",
		"c":     "The old man walked to the red building.\n\nSleep well.",
		"ref":   voted,
		"short": "One line.\n",
	})
	combine := func(args string) (int, string, string) {
		return runArguments(t, "", strings.Fields("eval combine "+args)...)
	}
	for _, step := range []struct{ args, stdout, stderr string }{
		{"a b c", voted, ""},
		{"a b c --method mbr", "The aged man walked to the red house.\n\nGood night.\n", ""},
		{"a b c --ref ref --save-weights w.json", "", "to 100.00"},
		{"c ref a --weights w.json -o out", "", "ref gets the weights of b"},
	} {
		code, stdout, stderr := combine(step.args)
		require.Zero(t, code, stderr)
		assert.Equal(t, step.stdout, stdout, step.args)
		assert.Contains(t, stderr, step.stderr)
	}
	assertFileHolds(t, "out", voted)

	for args, want := range map[string]string{
		"a":                                   "at least two systems",
		"a short":                             "short has 1 segments, but a has 3",
		"a b -o b":                            "would overwrite the input",
		"a b --ref ref":                       "--save-weights",
		"a b --save-weights x.json":           "with --ref",
		"a b --method rover":                  `unknown method "rover"`,
		"a b --weights w.json":                "w.json: the weights are for 3 systems, not 2",
		"a b c --weights w.json --method mbr": "is for --method network",
	} {
		code, stdout, stderr := combine(args)
		assert.NotZero(t, code, args)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, want)
	}
}
