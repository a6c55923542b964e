package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/internal/testenv"
)

// inFolderWith moves the test to a new folder that holds these files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

func runEnglishToGerman(t *testing.T, model, stdin, args string) (code int, stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	code = run(t.Context(), append(strings.Fields(args), "--from=en", "--to=de", "--model", model), strings.NewReader(stdin), &out, &log)
	return code, out.String(), log.String()
}

// withT5 returns a function that runs a command, which must succeed, and returns its output.
func withT5(t *testing.T) func(stdin, args string) string {
	t.Helper()
	model := testenv.HubModel(t, "google-t5/t5-small")
	return func(stdin, args string) string {
		code, stdout, stderr := runEnglishToGerman(t, model, stdin, args)
		require.Equal(t, exitSuccess, code, stderr)
		return stdout
	}
}

func TestTranslateAndScoreRefuseBeforeLoadingAModel(t *testing.T) {
	inFolderWith(t, map[string]string{"a.txt": "A", "ids": "x", "in/a.txt": "B", "page.HTML": "<p>", "art/logo.png": "?"})
	require.NoError(t, os.Link("a.txt", "alias.txt"))
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"translate absent.txt", exitFailure, "absent.txt"},
		{"translate page.HTML", exitFailure, "--format text"},
		{"translate art -o out", exitFailure, "art holds no .txt file"},
		{"translate in", exitUsage, "with -o"},
		{"translate a.txt -o alias.txt", exitUsage, "would overwrite an input"},
		{"translate a.txt -o .", exitUsage, "would overwrite an input"},
		{"translate in -o in", exitUsage, "would overwrite an input"},
		{"translate a.txt --docs ids -o ids", exitUsage, "would overwrite an input"},
		{"translate a.txt in/a.txt -o out", exitUsage, "would both be written"},
		{"translate a.txt in/a.txt --docs ids", exitUsage, "one file"},
		{"translate -o in", exitUsage, "standard input has no name"},
		{"translate --format docx", exitUsage, "choose from text, lines"},
		{"translate --format text --nbest 2", exitUsage, "work on lines"},
		{"translate --nbest=-1", exitUsage, "--nbest"},
		{"translate --temperature NaN", exitUsage, "--temperature"},
		{"translate --encoding klingon", exitUsage, "unknown --encoding"},
		{"score a.txt", exitUsage, "2 arg"},
		{"score - -", exitUsage, "only one"},
		{"score a.txt absent.txt", exitFailure, "absent.txt"},
	} {
		t.Run(c.args, func(t *testing.T) {
			code, stdout, stderr := runEnglishToGerman(t, "./no-model", "", c.args)
			assert.Equal(t, c.code, code)
			assert.Empty(t, stdout)
			assert.Contains(t, stderr, c.want)
		})
	}
}

func TestTranslateTheExample(t *testing.T) {
	story := withT5(t)("", "translate ../../examples/lighthouse.txt")
	paragraphs := strings.Split(story, "\n\n")
	require.Len(t, paragraphs, 8)
	assert.Equal(t, "Die Lampe", paragraphs[0])
	assert.Contains(t, paragraphs[1], "Leuchtturm")
	assert.Contains(t, paragraphs[7], "Zoë")
	for line := range strings.Lines(story) {
		assert.LessOrEqual(t, len([]rune(line)), 73, line)
	}
}

func TestTranslateAFolder(t *testing.T) {
	model := testenv.HubModel(t, "google-t5/t5-small")
	inFolderWith(t, map[string]string{
		"in/a.txt": "\uFEFF- Thank you.\r\n", "in/bad.txt": "caf\xE9", "in/sub/b.TXT": "Good morning.",
		"in/logo.png": "?", "in/.git/c.txt": "No.", "in/de/bad.txt": "earlier",
	})
	code, _, stderr := runEnglishToGerman(t, model, "", "translate in -o in/de")
	assert.Equal(t, exitFailure, code)
	assert.Regexp(t, `skipped in.logo.png(?s:.*)in.bad.txt: line 1: .*--encoding`, stderr)

	for path, want := range map[string]string{"in/de/a.txt": "- Vielen Dank.\r\n", "in/de/sub/b.TXT": "Guten Morgen.", "in/de/bad.txt": "earlier"} {
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	written, err := os.ReadDir("in/de")
	require.NoError(t, err)
	assert.Len(t, written, 3)
}

func TestTranslateLines(t *testing.T) {
	docmt := withT5(t)
	inFolderWith(t, map[string]string{"a.en": "Good morning.", "ids": "x\ny\n", "starts": "Dieses\n"})
	assert.Equal(t, "Guten Morgen.\nGuten Morgen.\n", docmt("Good morning.\n", "translate a.en -"))
	assert.Equal(t, "Guten Morgen.\n\n42\n", docmt("Good morning.\n\n42\n", "translate --lines"))
	assert.Equal(t, "Guten Morgen.\nGuten Morgen.\n", docmt("Good morning.\nGood morning.\n", "translate --raw --docs ids"))
	assert.Regexp(t, `^Dieses Haus`, docmt("The house is small.\n", "translate --prefixes starts"))
	assert.Regexp(t, `^1\t-0\.\d{4}\tGuten Morgen\.\n(1\t-\d.*\n){2}$`, docmt("", "translate a.en --nbest 3"))

	const sample = "translate a.en --nbest 5 --temperature 1.2 --seed "
	first := docmt("", sample+"1")
	assert.Equal(t, first, docmt("", sample+"1"))
	assert.NotEqual(t, first, docmt("", sample+"2"))

	docmt("", "translate a.en -o new/a.de.gz")
	lines, err := corpus.ReadLines("new/a.de.gz", "")
	require.NoError(t, err)
	assert.Equal(t, []string{"Guten Morgen."}, lines)
}

func TestScorePrefersTheRightTranslation(t *testing.T) {
	docmt := withT5(t)
	inFolderWith(t, map[string]string{"a.en": "The house is small.\n\nThe house is small.\n"})
	lines := strings.Split(docmt("Das Haus ist klein.\n\nDer Hund ist groß.\n", "score a.en -"), "\n")
	require.Len(t, lines, 4)
	assert.Empty(t, lines[1])
	right, err := strconv.ParseFloat(lines[0], 64)
	require.NoError(t, err)
	wrong, err := strconv.ParseFloat(lines[2], 64)
	require.NoError(t, err)
	assert.Negative(t, right)
	assert.Less(t, wrong, right-5)
}
