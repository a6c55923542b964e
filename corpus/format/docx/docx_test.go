package docx_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/format/docx"
	"docmt/corpus/format/formattest"
	"docmt/internal/testenv"
)

func pack(tb testing.TB, parts fs.FS) []byte {
	tb.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	require.NoError(tb, archive.AddFS(parts))
	require.NoError(tb, archive.Close())
	return out.Bytes()
}

func unpack(tb testing.TB, document []byte) *zip.Reader {
	tb.Helper()
	archive, err := zip.NewReader(bytes.NewReader(document), int64(len(document)))
	require.NoError(tb, err)
	return archive
}

func part(tb testing.TB, document []byte, name string) string {
	tb.Helper()
	text, err := fs.ReadFile(unpack(tb, document), name)
	require.NoError(tb, err)
	return string(text)
}

const frame = `<w:document xmlns:w="urn:w"><w:body><w:p>%s</w:p></w:body></w:document>`

// paragraph returns a document with one paragraph.
func paragraph(tb testing.TB, content string) []byte {
	tb.Helper()
	return pack(tb, fstest.MapFS{
		"_rels/.rels": {Data: []byte(`<Relationships><Relationship Type="x/officeDocument" Target="/Main.xml"/></Relationships>`)},
		"main.xml":    {Data: fmt.Appendf(nil, frame, content)},
	})
}

// structure lists the path of every element, and of every kind of formatting, whatever the runs are.
func structure(tb testing.TB, document []byte) any {
	tb.Helper()
	counts := map[string]int{}
	for _, file := range unpack(tb, document).File {
		if counts[file.Name]++; !strings.HasSuffix(file.Name, ".xml") {
			continue
		}
		path := []string{file.Name}
		for decoder := xml.NewDecoder(strings.NewReader(part(tb, document, file.Name))); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			require.NoError(tb, err)
			if _, ends := token.(xml.EndElement); ends {
				path = path[:len(path)-1]
			} else if start, ok := token.(xml.StartElement); ok {
				path = append(path, start.Name.Local)
				switch key := strings.Join(path, "/"); {
				case slices.Contains([]string{"r", "t", "rPr", "lang", "rFonts", "proofErr", "lastRenderedPageBreak"}, start.Name.Local):
				case slices.Contains(path, "rPr"):
					counts[key] = 1
				default:
					counts[key]++
				}
			}
		}
	}
	return counts
}

func check(t *testing.T, document []byte) {
	t.Helper()
	formattest.Check(t, docx.Read, document, func(document []byte) any { return structure(t, document) })
}

func TestReadsEveryPartInOrder(t *testing.T) {
	document := pack(t, os.DirFS("testdata/report"))
	check(t, document)
	assert.Equal(t, []string{
		"The year at the lighthouse",
		"In the spring we bought a new lamp for the tower. You can see the pictures on our website.",
		"More than two thousand visitors came in the summer.",
		"Work", "Cost", "Repair of the roof", "4,200",
		"Write to the secretary if you want to help. We meet every Friday.",
		" Please note this.", "The tower is closed in January.",
		" The old lamp is now in a museum.", " Children do not pay.", "Is this number correct?",
		"Annual report For members only", "This is page 1 of the report.",
	}, formattest.Texts(t, docx.Read, formattest.Input(document)))
	assert.Contains(t, part(t, formattest.Pseudo(t, docx.Read, formattest.Input(document)), "word/styles.xml"), `<w:lang w:val="de-DE"/>`)
}

func TestRealSamples(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "formats/docx"), "*.docx"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		document, err := os.ReadFile(path)
		require.NoError(t, err)
		t.Run(filepath.Base(path), func(t *testing.T) { check(t, document) })
	}
}

// expand writes "(text)" as a run, and "(*text)" as a bold one.
var expand = strings.NewReplacer(
	"(*", `<w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">`,
	"(", `<w:r><w:t xml:space="preserve">`,
	")", `</w:t></w:r>`,
	"{", `<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>`,
	"|", `</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>`,
	"}", `<w:r><w:fldChar w:fldCharType="end"/></w:r>`,
).Replace

func TestRewritesParagraphs(t *testing.T) {
	const hidden = `<w:r><w:rPr><w:vanish/></w:rPr><w:t>cat</w:t></w:r>`
	for name, c := range map[string][2]string{
		"split runs":      {`(The c)<w:proofErr/>(at of )(*An)(*na)`, `(The Katze of )(*Anna)`},
		"mostly bold":     {`(*The cat of )(Anna)`, `(*The Katze of )(Anna)`},
		"spaced bold":     {`(The cat of )(*Anna)( )(*Berg)`, `(The Katze of )(*Anna Berg)`},
		"gap":             {`(cat     cat)`, `(Katze)(     )(Katze)`},
		"date field":      {`(cat ){DATE|(cat)}`, `(Katze ){DATE|(cat)}`},
		"contents":        {`{TOC|(cat)<w:r><w:tab/></w:r>{PAGEREF|(2)}`, `{TOC|(Katze)<w:r><w:tab/></w:r>{PAGEREF|(2)}`},
		"hidden text":     {`(cat)` + hidden, `(Katze)` + hidden},
		"content control": {`<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>(cat)</w:sdtContent></w:sdt>`, `<w:sdt><w:sdtPr></w:sdtPr><w:sdtContent>(Katze)</w:sdtContent></w:sdt>`},
		"picture":         {`<w:r><docPr descr="cat"/></w:r>`, `<w:r><docPr descr="Katze"/></w:r>`},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := formattest.Translate(docx.Read, formattest.Input(paragraph(t, expand(c[0]))), strings.NewReplacer("cat", "Katze").Replace)
			require.NoError(t, err)
			assert.Equal(t, fmt.Sprintf(frame, expand(c[1])), part(t, out, "main.xml"))
		})
	}
}

// claiming returns an archive with one part that claims to unpack to size bytes.
func claiming(t *testing.T, size uint64) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	w, err := archive.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", UncompressedSize64: size, CompressedSize64: 9})
	require.NoError(t, err)
	_, err = io.WriteString(w, "<a>1234/>")
	require.NoError(t, errors.Join(err, archive.Close()))
	return out.Bytes()
}

func TestRefusals(t *testing.T) {
	for want, document := range map[string][]byte{
		"sample: is not a DOCX file":                 []byte("words"),
		"protected by a password":                    []byte("\xD0\xCF\x11\xE0...."),
		"has no document body":                       pack(t, fstest.MapFS{"a.txt": {}}),
		"unpacks to more than the limit of 1024 MiB": claiming(t, 1<<40),
		"unpacks to more than the limit of 128 MiB":  claiming(t, 1<<29),
		"_rels/.rels: zip: not a valid zip file":     claiming(t, 2),
		"Main.xml: line 1: is nested more deeply":    paragraph(t, strings.Repeat("<w:ins>", 1000)),
	} {
		_, err := formattest.Translate(docx.Read, formattest.Input(document), strings.ToUpper)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParagraph(f *testing.F) {
	f.Add(`(a. )<w:commentRangeStart/>{REF|<w:ins>(*B c)<w:commentRangeEnd/></w:ins>}<w:r><w:br/></w:r>(d){PAGE|(1)}`)
	f.Fuzz(func(t *testing.T, content string) {
		translated, err := formattest.Translate(docx.Read, formattest.Input(paragraph(t, expand(content))), formattest.PseudoSentence)
		if err == nil {
			_, err = formattest.Translate(docx.Read, formattest.Input(translated), strings.ToUpper)
			require.NoError(t, err)
		}
	})
}

func FuzzArchive(f *testing.F) {
	f.Add(paragraph(f, expand("(a)")))
	f.Fuzz(func(t *testing.T, document []byte) {
		if translated, err := formattest.Translate(docx.Read, formattest.Input(document), formattest.PseudoSentence); err == nil {
			assert.Len(t, unpack(t, translated).File, len(unpack(t, document).File))
		}
	})
}
