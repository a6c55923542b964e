package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runCorpusStats(t *testing.T, args string) (code int, stdout, stderr string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"talk.en-de.tsv": "Look. A lamp.\tSchau. Eine Lampe.\nIt is new.\tSie ist neu.\n\nHello.\tHallo.\n",
		"pairs.en":       "One\nTwo\n",
		"pairs.de":       "Eins\nZwei\n",
		"short.de":       "Eins\n",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	var out, errs bytes.Buffer
	code = run(t.Context(), strings.Fields("corpus stats "+args), strings.NewReader(""), &out, &errs)
	return code, out.String(), errs.String()
}

func TestCorpusStatsTable(t *testing.T) {
	code, stdout, stderr := runCorpusStats(t, "talk.en-de.tsv pairs")
	require.Zero(t, code, stderr)
	assert.Equal(t, `
  documents  lines  independent  skipped  sentences  with context  en words  de words  corpus
          2      3            0        0          4           50%         7         7  talk.en-de.tsv
          0      2            2        0          2            0%         2         2  pairs
          2      5            2        0          6           33%         9         9  total
`, "\n"+stdout)
}

func TestCorpusStatsJSON(t *testing.T) {
	code, stdout, stderr := runCorpusStats(t, "talk.en-de.tsv --lang de --keep-lines --json")
	require.Zero(t, code, stderr)
	assert.JSONEq(t, `[{"corpus": "talk.en-de.tsv", "files": 1, "formats": ["tsv"], "lines": 3, "documents": 2,
		"independent_lines": 0, "skipped_lines": 0, "sentences": 3, "sentences_with_context": 1, "longest_document": 2,
		"source": {"language": "de", "words": 7, "characters": 36, "longest_sentence": 3}}]`, stdout)
}

func TestCorpusStatsFailures(t *testing.T) {
	for args, want := range map[string]struct {
		code    int
		message string
	}{
		"pairs.en short.de":       {1, "pairs.en and short.de part at line 2"},
		"pairs --to de":           {2, "--to needs --from"},
		"pairs --boundaries some": {2, `unknown --boundaries "some"`},
	} {
		code, stdout, stderr := runCorpusStats(t, args)
		assert.Equal(t, want.code, code, args)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, want.message)
	}
}
