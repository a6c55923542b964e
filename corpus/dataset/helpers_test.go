package dataset

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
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

func wmtSample(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/wmt.xml")
	require.NoError(t, err)
	return string(data)
}
