package dataset

import (
	"bufio"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// fuzzRows checks that a reader gives single lines, or an error that names the file.
func fuzzRows(f *testing.F, format Format, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, wanted := range []languages{{"en", "de"}, {"de"}, {}} {
			file := textFile{Reader: bufio.NewReader(strings.NewReader(text)), path: "sample"}
			err := input{format: format, column: unknownSide}.readRows(file, wanted, func(r row) error {
				require.NotContains(t, r.text[0]+r.text[1], "\n")
				require.Positive(t, r.line)
				return nil
			})
			if err != nil {
				require.ErrorContains(t, err, "sample: ")
			}
		}
	})
}

func FuzzSGML(f *testing.F) {
	fuzzRows(f, SGML, sgmlSample, "<DOC docid='&amp;'\n><!-- -->\n<seg id=1/><seg><![CDATA[<]]>&#10;\n</seg></DOC>")
}
func FuzzWMTXML(f *testing.F) { fuzzRows(f, WMTXML, wmtSample(f)) }
func FuzzTMX(f *testing.F)    { fuzzRows(f, TMX, tmxSample) }
func FuzzTalks(f *testing.F)  { fuzzRows(f, IWSLTTags, talksSample, "a&#10;b") }
func FuzzTSV(f *testing.F)    { fuzzRows(f, TSV, "a\tA\n\n\"b\"\"\"\t", "doc\ten\tde\t\n1\ta\tA") }
func FuzzJSONLines(f *testing.F) {
	fuzzRows(f, JSONLines, jsonSample, `{"translation":{"en":["a"],"de":"b"},"text":null}`, "null")
}

// FuzzNames checks that any name, given a language's suffix, pairs with its translation.
func FuzzNames(f *testing.F) {
	f.Add("train.tags.en-de")
	f.Add("de/ui_pt-BR.src")
	f.Fuzz(func(t *testing.T, name string) {
		top, wanted := absolute("data"), enDe.languages()
		formatOf(name, name)
		readName(top, filepath.Join(top, name), wanted)
		source, target := readName(top, filepath.Join(top, name+".en"), wanted), readName(top, filepath.Join(top, name+".de"), wanted)
		require.Equal(t, [2]side{sourceSide, targetSide}, [2]side{source.side, target.side})
		require.Equal(t, source.stem, target.stem)
	})
}
