package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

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
	inFolderWith(t, map[string]string{"a.txt": "A", "ids": "x", "in/a.txt": "B", "page.PDF": "%", "b.docx": "PK", "art/logo.png": "?"})
	require.NoError(t, os.Link("a.txt", "alias.txt"))
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"translate absent.txt", exitFailure, "absent.txt"},
		{"translate page.PDF", exitFailure, "--format text"},
		{"translate art -o out", exitFailure, "art holds no file in a format"},
		{"translate in", exitUsage, "with -o"},
		{"translate a.txt -o alias.txt", exitUsage, "would overwrite the input"},
		{"translate a.txt -o .", exitUsage, "would overwrite the input"},
		{"translate in -o in", exitUsage, "would overwrite the input"},
		{"translate a.txt --docs ids -o ids", exitUsage, "would overwrite the input"},
		{"translate a.txt in/a.txt -o out", exitUsage, "would both be written"},
		{"translate a.txt in/a.txt --docs ids", exitUsage, "one file"},
		{"translate a.txt --alignments a.txt", exitUsage, "would overwrite the input"},
		{"translate a.txt --alignments x -o x", exitUsage, "would both be written"},
		{"translate a.txt b.docx", exitUsage, "b.docx is not text"},
		{"translate -o in", exitUsage, "standard input has no name"},
		{"translate --format pdf", exitUsage, "choose from text, lines"},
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
	assert.Len(t, written, 4, "and the ledger")
}

func TestTranslateRefusesToAppendToItsInput(t *testing.T) {
	inFolderWith(t, map[string]string{"a.txt": "A"})
	appending, err := os.OpenFile("a.txt", os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer appending.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = appending
	code, _, stderr := runEnglishToGerman(t, "./no-model", "", "translate a.txt")
	assert.Equal(t, exitUsage, code)
	assert.Contains(t, stderr, "writing standard output would overwrite the input a.txt")
}

func TestAFolderRunSkipsWhatHasNotChanged(t *testing.T) {
	docmt := withT5(t)
	inFolderWith(t, map[string]string{"in/a.md": "# Good **morning**", "in/sub/b.html": "<p>Thank you.", "in/~$open.docx": "a lock"})
	paths, longAgo := []string{"out/a.md", "out/sub/b.html"}, time.Unix(1e9, 0)
	// after runs the command, and returns the outputs that it wrote.
	after := func(args string) (written []string) {
		docmt("", "translate in -o out "+args)
		for _, path := range paths {
			info, err := os.Stat(path)
			require.NoError(t, err)
			if got, _ := os.ReadFile(path); !info.ModTime().Equal(longAgo) {
				written = append(written, string(got))
			}
			require.NoError(t, os.Chtimes(path, longAgo, longAgo))
		}
		return written
	}
	both := []string{"# Guten **Morgen**", "<p>Vielen Dank."}
	assert.Equal(t, both, after(""))
	assert.Empty(t, after(""))
	require.NoError(t, os.WriteFile("in/a.md", []byte("# Good **morning**\n"), 0o600))
	assert.Equal(t, []string{both[0] + "\n"}, after(""))
	require.NoError(t, os.Remove(paths[1]))
	assert.Equal(t, both[1:], after(""))

	require.NoError(t, os.WriteFile(paths[0], []byte("corrected"), 0o600))
	require.NoError(t, os.Chtimes(paths[0], longAgo, longAgo))
	assert.Equal(t, both[1:], after("--beam 2"), "a correction outlives new settings")
	assert.Len(t, after("--beam 2 --force"), 2)
}

func TestTranslationsInsideAFolderAreNoSources(t *testing.T) {
	inFolderWith(t, map[string]string{"docs/a.md": "a", "docs/de/a.md": "b", "docs/de/" + ledgerName: "{}"})
	files, err := planFiles(t.Context(), []string{"docs"}, "docs/fr", nil)
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Equal(t, "docs/a.md", filepath.ToSlash(files[0].source))
}

func TestTranslateLines(t *testing.T) {
	docmt := withT5(t)
	inFolderWith(t, map[string]string{"a.en": "Good morning.", "ids": "x\ny\n", "starts": "Dieses\n"})
	assert.Equal(t, "Guten Morgen.\nGuten Morgen.\n", docmt("Good morning.\n", "translate a.en -"))
	assert.Equal(t, "Guten Morgen.\n\n42\n", docmt("Good morning.\n\n42\n", "translate --lines"))
	assert.Equal(t, "Guten Morgen.\nGuten Morgen.\n", docmt("Good morning.\nGood morning.\n", "translate --raw --docs ids"))
	assert.Regexp(t, `^Dieses Haus`, docmt("The house is small.\n", "translate --prefixes starts"))
	assert.Regexp(t, `^1\t-0\.\d{4}\tGuten Morgen\.\n(1\t-\d.*\n){2}$`, docmt("", "translate a.en --nbest 3"))

	docmt("Good morning. Thank you.\n\nThe house\n", "translate --alignments links")
	links, err := os.ReadFile("links")
	require.NoError(t, err)
	assert.Regexp(t, `^0-0 1-1 [23]-2 [23]-3\n\n0-0 1-1\n$`, string(links))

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
