package corpus_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func compress(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, text)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

func TestReadLinesReadsFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct{ name, encoding, content string }{
		{"lf", "", "é\n\nb\n"},
		{"crlf", "", "é\r\n\r\nb\r\n"},
		{"cr", "", "é\r\rb\r"},
		{"unended", "", "é\n\nb"},
		{"bom", "", "\uFEFFé\n\nb\n"},
		{"utf-16le", "", "\xFF\xFE\xE9\x00\n\x00\n\x00b\x00"},
		{"utf-16be", "", "\xFE\xFF\x00\xE9\x00\n\x00\n\x00b"},
		{"unmarked", "UTF-16LE", "\xE9\x00\n\x00\n\x00b\x00"},
		{"legacy", "latin1", "\xE9\n\nb"},
		{"bom wins", "koi8-r", "\uFEFFé\n\nb"},
		{"packed.GZ", "", compress(t, "é\n\nb\n")},
	} {
		t.Run(c.name, func(t *testing.T) {
			lines, err := corpus.ReadLines(writeFile(t, c.name, c.content), c.encoding)
			require.NoError(t, err)
			assert.Equal(t, []string{"é", "", "b"}, lines)
		})
	}
}

func TestReadLinesNamesTheCause(t *testing.T) {
	for _, c := range []struct{ name, encoding, content, want string }{
		{"legacy", "", "a\r\nb\rcaf\xE9\n", `legacy: line 3: .*--encoding`},
		{"late", "", strings.Repeat("é\n", 9000) + "\xE9", `late: line 9001: `},
		{"named", "utf-8", "caf\xE9\n", `named: line 1: `},
		{"marked", "", "\uFEFFcaf\xE9\n", `marked: line 1: `},
		{"unmarked", "", "a\x00b\x00", `unmarked: line 1: .*utf-16le`},
		{"any", "klingon", "a", `unknown --encoding "klingon"`},
		{"retired", "iso-2022-kr", "a", `unknown --encoding "iso-2022-kr"`},
		{"plain.gz", "", "this is no archive", `plain.gz: not a gzip file`},
		{"cut.gz", "", compress(t, "some text\n")[:20], `cut.gz: unexpected EOF`},
		{"long", "", "a\n" + strings.Repeat("b", corpus.MaxLineBytes+3), `long: line 2 is longer than the limit of 16 MiB`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := corpus.ReadLines(writeFile(t, c.name, c.content), c.encoding)
			require.Error(t, err)
			assert.Regexp(t, c.want, err.Error())
		})
	}
}

func FuzzLineScanner(f *testing.F) {
	f.Add("a\r\n\r\r\nb\n\rc\r")
	f.Fuzz(func(t *testing.T, text string) {
		var joined, unified strings.Builder
		scanner := corpus.NewLineScanner(iotest.OneByteReader(strings.NewReader(text)), "text")
		for scanner.Scan() {
			joined.WriteString(scanner.Text() + scanner.End())
			unified.WriteString(scanner.Text() + strings.Repeat("\n", min(len(scanner.End()), 1)))
		}
		require.NoError(t, scanner.Err())
		require.Equal(t, text, joined.String())
		require.Equal(t, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), unified.String())
	})
}

func TestDocumentsAreFound(t *testing.T) {
	ids, err := corpus.ReadDocumentIDs(writeFile(t, "docs", "news\ta\r\nnews\ta \r\nchat\ta\r\nnews\ta\r\n\r\n"), "")
	require.NoError(t, err)
	assert.Equal(t, []corpus.Span{{Start: 0, End: 2}, {Start: 2, End: 3}, {Start: 3, End: 4}}, corpus.SpansByID(ids))
	assert.Equal(t, []corpus.Span{{Start: 1, End: 3}, {Start: 5, End: 6}}, corpus.SpansByBlankLines([]string{"", "a", "b", " ", "", "c"}))

	_, err = corpus.ReadDocumentIDs(writeFile(t, "docs", "\n"), "")
	assert.ErrorContains(t, err, "holds no document ids")
}
