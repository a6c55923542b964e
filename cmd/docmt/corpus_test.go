package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func inCorpusFolder(t *testing.T) {
	t.Helper()
	inFolderWith(t, map[string]string{
		"train.en-de.tsv": "Hello.\tHallo.\nClick here\tClick here\nBye.\tTschüs.\n\nThe harbour opened again today.\tDer Hafen ist wieder offen.\n",
		"test.en":         "Hello.\nthe harbour opened again, today\nGood night.\n",
		"test.de":         "Hallo.\nHeute öffnete der Hafen.\nGute Nacht.\n",
		"sample.de":       "Der Hafen ist offen.\n",
	})
}

func assertFileHolds(t *testing.T, path, want string) {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(text), path)
}

func TestCorpusCommands(t *testing.T) {
	for args, want := range map[string]struct {
		stdout, stderr string
		files          map[string]string
	}{
		"clean train.en-de.tsv --dropped dropped.tsv": {
			"en\tde\nHello.\tHallo.\n\nBye.\tTschüs.\n\nThe harbour opened again today.\tDer Hafen ist wieder offen.\n", "kept 3 of 4 sentences untranslated=1",
			map[string]string{"dropped.tsv": "reason\tsource\ttarget\nuntranslated\tClick here\tClick here\n"},
		},
		"select train.en-de.tsv --sample sample.de --side target": {
			"en\tde\nThe harbour opened again today.\tDer Hafen ist wieder offen.\n", "kept 1 of 4", nil,
		},
		"overlap train.en-de.tsv --test test.en test.de -o clean.{lang}": {
			"segment\tlanguage\tcorpus\ttext\n2\ten\ttrain.en-de.tsv\tthe harbour opened again, today\n", "1 of 3 segments are in the training data; 1 more",
			map[string]string{"clean.en": "Hello.\n\nGood night.\n", "clean.de": "Hallo.\n\nGute Nacht.\n"},
		},
	} {
		inCorpusFolder(t)
		code, stdout, stderr := runArguments(t, "", strings.Fields("corpus "+args)...)
		require.Zero(t, code, stderr)
		assert.Equal(t, want.stdout, stdout)
		assert.Contains(t, stderr, want.stderr)
		for path, text := range want.files {
			assertFileHolds(t, path, text)
		}
	}
}

func TestCorpusCommandsRefuse(t *testing.T) {
	inCorpusFolder(t)
	for args, want := range map[string]string{
		"clean train.en-de.tsv -o train.en-de.tsv":                      "would overwrite the input",
		"clean train.en-de.tsv -o x.tsv --dropped x.tsv":                "given for two outputs",
		"clean train.en-de.tsv --json":                                  "--json needs -o",
		"select train.en-de.tsv":                                        "with --sample",
		"select train.en-de.tsv --sample sample.de":                     "for a monolingual sample",
		"overlap train.en-de.tsv":                                       "with --test",
		"overlap train.en-de.tsv --test test.en test.de -o test.{lang}": "would overwrite the input",
	} {
		code, stdout, stderr := runArguments(t, "", strings.Fields("corpus "+args)...)
		assert.NotZero(t, code, args)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, want)
	}
}
