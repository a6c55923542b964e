package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/eval/consistency"
)

const geraldInRussian = "Вчера вечером я видел Джеральда в старом городе.\nПотом Геральд уехал, и никто не знает почему.\n"

func inConsistencyFolder(t *testing.T) {
	t.Helper()
	inFolderWith(t, map[string]string{
		"a.en": "I saw Gerald in the old town last night.\nThen Gerald went away, and nobody knows why.\n", "a.ru": geraldInRussian,
		"two.docs": "x\ny\n", "short.ru": "Да.\n", "empty": "", "digits": "1\n",
		"en.md": "# About **Gerald**\n\n- Ask Gerald.\n", "ru.md": "# О **Джеральде**\n\n- Спросите Геральда.\n",
	})
}

func TestEvalConsistency(t *testing.T) {
	inConsistencyFolder(t)
	for args, want := range map[string]string{
		"a.en a.ru --lines":                     `a.ru:2: name "Gerald"`,
		"a.en - --lines":                        `standard input:2: name "Gerald"`,
		"en.md ru.md":                           `ru.md:3: name "Gerald"`,
		"a.en a.ru --docs two.docs":             "",
		"a.en a.ru --lines --only term,address": "",
		"a.en a.ru --docs two.docs --json":      "[]",
	} {
		code, stdout, stderr := runArguments(t, geraldInRussian, strings.Fields("eval consistency --from en --to ru "+args)...)
		require.Zero(t, code, stderr)
		heading, _, _ := strings.Cut(stdout, "\n")
		assert.Equal(t, want, heading, args)
	}

	_, stdout, stderr := runArguments(t, "", strings.Fields("eval consistency a.en a.ru --to ru --lines --json")...)
	assert.Contains(t, stderr, "checked en-ru")
	var findings []consistency.Finding
	require.NoError(t, json.Unmarshal([]byte(stdout), &findings))
	require.Len(t, findings, 1)
	assert.Equal(t, "Геральд", findings[0].Variants[1].Places[0].Word)
}

func TestEvalConsistencyRefuses(t *testing.T) {
	inConsistencyFolder(t)
	for args, want := range map[string]string{
		"a.en short.ru":                          "give --lines",
		"a.en short.ru --lines":                  "a.en has 2 lines and short.ru has 1",
		"empty empty":                            "no translated text",
		"digits digits":                          "give --from and --to",
		"a.en a.ru --from en --to ru --only any": "--only takes",
		"- -":                                    "only one of the files",
	} {
		code, _, stderr := runArguments(t, "", strings.Fields("eval consistency "+args)...)
		assert.NotZero(t, code, args)
		assert.Contains(t, stderr, want, args)
	}
}
