package glossary

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, content string) (*Glossary, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "terms.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return Read(t.Context(), path, "en", "de")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"plain":        "mouse,Maus\nfile system,Dateisystem\n",
		"spreadsheet":  "\ufeffsep=;\r\nEnglish;German;Note\r\nmouse;Maus;small, grey\r\n;;\r\nfile system;Dateisystem;\r\n",
		"tabs":         "mouse\tMaus\ta, b\rfile\u00a0system\tDateisystem\tc, d",
		"title":        "Our terms, 2024\n\nSource term,Target term\n\"mouse\", \"Maus\"\nfile system,Dateisystem\n",
		"bare title":   "Our terms\nmouse,Maus\nfile system,Dateisystem\n",
		"languages":    "id,de-DE,fr,EN\n1,Maus,souris,mouse\n2,,clé,key\n3,Dateisystem,,file system\n",
		"numbered":     ",1,mouse,Maus\n,2,file system,Dateisystem\n",
		"repeated row": "Term,Translation\nmouse,Maus\nfile system,Dateisystem\nmouse,Maus\n",
		"long note":    "mouse,Maus,\"two\nlines\"\nfile system,Dateisystem,a 5\" disk\n",
	} {
		g, err := read(t, content)
		require.NoError(t, err, name)
		assert.Equal(t, []Term{{"mouse", "Maus"}, {"file system", "Dateisystem"}}, g.terms, name)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "terms.csv: found no terms",
		"mouse Maus\n":                       "found no terms",
		"en,fr\nmouse,souris\n":              "line 1: the columns are named en and fr, not en and de",
		"key,Taste\nkey,Schlüssel\n":         `line 2: "key" is "Schlüssel", but on line 1 it is "Taste"`,
		"key,Schl\xfcssel\n":                 "save the glossary as CSV in UTF-8",
		"a,b\nkey,\"Taste\nmouse,Maus\n":     "line 2: a quotation mark is never closed",
		"key," + strings.Repeat("x", 600):    "line 1: a term may have at most 500 bytes",
		strings.Repeat("ab,c\n", MaxBytes/4): "at most 32 MiB",
	} {
		_, err := read(t, content)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("en;de\nmouse;\"Maus\"\n", "A mouse.")
	f.Add("C++\tC++\n1\t2", "C++ 1")
	f.Fuzz(func(t *testing.T, content, sentence string) {
		terms, _, err := parse(content, "en", "de")
		if err != nil {
			return
		}
		for _, term := range terms {
			require.NotEmpty(t, term.Source)
			require.NotEmpty(t, term.Target)
		}
		g := Of(terms, "en", "de")
		uses := g.uses(sentence)
		require.LessOrEqual(t, len(g.lacking(uses, sentence)), len(uses))
	})
}
