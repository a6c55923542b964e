package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAlignFollowsReorderedWords(t *testing.T) {
	run := withT5(t)
	inFolderWith(t, map[string]string{"a.en": "Yesterday Anna bought three books.\n\nThanks\n", "a.de": "Anna kaufte gestern drei Bücher.\n\nDanke\n"})
	assert.Equal(t, "0-2 1-0 2-1 3-3 4-4\n\n0-0\n", run("", "align a.en a.de"))
	assert.Empty(t, run("", "align a.en a.de --picture a.svg --line 1"))
	assert.FileExists(t, "a.svg")
}

func TestAlignRefusesBeforeLoadingAModel(t *testing.T) {
	inFolderWith(t, map[string]string{"a.svg": "Hello.\n"})
	for args, want := range map[string]string{
		"--picture b.svg":          "line",
		"--picture b.gif --line 1": "must end in .svg or .png",
		"--picture b.svg --line 0": "at least 1",
		"--picture a.svg --line 1": "would overwrite the input",
	} {
		code, _, stderr := runEnglishToGerman(t, "absent", "", "align a.svg a.svg "+args)
		assert.Equal(t, 2, code, args)
		assert.Contains(t, stderr, want)
	}
}

func TestTranslateWithAGlossary(t *testing.T) {
	run := withT5(t)
	inFolderWith(t, map[string]string{"terms.csv": "en,de\ncomputer,Rechner\n"})
	assert.Equal(t, "Der Rechner ist neu. Wir arbeiten mit Rechnern.\n", run("The computer is new. We work with computers.\n", "translate --glossary terms.csv"))
}
