package dataset

import (
	"bytes"
	"compress/gzip"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/corpus"
)

// files maps a name to the text of the file. Names that end in .gz are compressed.
type files map[string]string

// enter writes the files to a new folder and makes it the working directory.
func (f files) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range f {
		data := []byte(text)
		if strings.HasSuffix(name, ".gz") {
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			_, err := writer.Write(data)
			require.NoError(t, err)
			require.NoError(t, writer.Close())
			data = packed.Bytes()
		}
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o750))
		require.NoError(t, os.WriteFile(name, data, 0o600))
	}
}

func wmtSample(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/wmt.xml")
	require.NoError(tb, err)
	return string(data)
}

var enDe = Options{From: "en", To: "de"}

func (o Options) with(change func(*Options)) Options {
	change(&o)
	return o
}

// load reads every corpus that the paths name, and writes each document as "a=A|b=B".
func load(ctx context.Context, paths string, options Options) ([]string, error) {
	corpora, err := Find(ctx, strings.Fields(paths), options)
	if err != nil {
		return nil, err
	}
	var documents []string
	for _, c := range corpora {
		_, err := c.Read(ctx, func(document corpus.Document) error {
			sentences := slices.Clone(document.Source)
			for i, target := range document.Target {
				sentences[i] += "=" + target
			}
			documents = append(documents, strings.Join(sentences, "|"))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// loadCase gives either documents, separated by spaces, or part of an error.
type loadCase struct {
	files     files
	paths     string
	options   Options
	want      string
	wantError string
}

func runLoadCases(t *testing.T, cases map[string]loadCase) {
	t.Helper()
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			test.files.enter(t)
			documents, err := load(t.Context(), test.paths, test.options)
			if test.wantError != "" {
				require.ErrorContains(t, err, test.wantError)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.want, strings.Join(documents, " "))
		})
	}
}
