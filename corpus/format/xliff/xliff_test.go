package xliff_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/format"
	"docmt/corpus/format/formattest"
	"docmt/corpus/format/xliff"
	"docmt/internal/testenv"
)

// element is XML as the standard library reads it.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

// outline lists the elements inside e, with their ids and parents, but for the targets.
func (e element) outline(withText bool) (lines []string) {
	for _, child := range e.Children {
		if child.XMLName.Local == "target" {
			continue
		}
		line := fmt.Sprint(child.XMLName, slices.DeleteFunc(slices.Clone(child.Attributes), func(a xml.Attr) bool { return a.Name.Local != "id" }))
		if withText {
			line += strings.TrimSpace(child.Text)
		}
		lines = append(lines, line+fmt.Sprint(child.outline(withText)))
	}
	return lines
}

// checkCodes requires that every target has the codes of its source.
func (e element) checkCodes(t *testing.T) {
	t.Helper()
	var source element
	for _, child := range e.Children {
		switch child.XMLName.Local {
		case "source", "seg-source":
			source = child
		case "target":
			if strings.Contains(fmt.Sprint(child), formattest.Trap) {
				assert.ElementsMatch(t, source.outline(false), child.outline(false))
			}
		default:
			child.checkCodes(t)
		}
	}
}

func overwriting(in format.Input) iter.Seq2[format.Block, error] {
	in.Overwrite = true
	return xliff.Read(in)
}

func checkFiles(t *testing.T, pattern string) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			document, err := os.ReadFile(path)
			require.NoError(t, err)
			formattest.Check(t, overwriting, document, func(document []byte) any {
				var root element
				require.NoError(t, xml.Unmarshal(document, &root))
				root.checkCodes(t)
				return root.outline(true)
			})
		})
	}
}

func TestOwnSamples(t *testing.T) { checkFiles(t, "testdata/*.xlf") }

func TestRealSamples(t *testing.T) {
	checkFiles(t, filepath.Join(testenv.Shared(t, "formats"), "xliff*", "*.xlf"))
}

const (
	version1 = `<xliff version="1.2"><file target-language="de-AT"><body><trans-unit>%s</trans-unit></body></file></xliff>`
	version2 = `<xliff version="2.0" trgLang="de"><file><unit>%s</unit></file></xliff>`
	target   = `<target state="needs-review-translation" state-qualifier="leveraged-mt">`
	segment  = `<segment state="translated" subState="docmt:needs-review">`
)

func TestFillsTargets(t *testing.T) {
	for _, c := range []struct {
		name, frame, before, after string
		revise                     bool
	}{
		{name: "indented", frame: version1, before: "\n <source>cat</source><note/>", after: "\n <source>cat</source>\n " + target + "Katze</target><note/>"},
		{name: "kept", frame: version1, before: "<source>cat</source><target>Tier</target>", after: "<source>cat</source><target>Tier</target>"},
		{name: "copy", frame: version1, before: `<source>cat</source><target state="new">cat</target>`, after: "<source>cat</source>" + target + "Katze</target>"},
		{name: "CDATA", frame: version1, before: "<source>c<![CDATA[at <]]></source>", after: "<source>c<![CDATA[at <]]></source>" + target + "Katze &lt;</target>"},
		{name: "revised", frame: version1, revise: true, before: "<source>a</source><target>cat</target>", after: "<source>a</source>" + target + "Katze</target>"},
		{
			name: "half done", frame: version1,
			before: `<seg-source><mrk mtype="seg" mid="1">a</mrk><mrk mtype="seg" mid="2">cat</mrk></seg-source><target><mrk mtype="seg" mid="1">b</mrk><mrk mtype="seg" mid="2"/></target>`,
			after:  `<seg-source><mrk mtype="seg" mid="1">a</mrk><mrk mtype="seg" mid="2">cat</mrk></seg-source>` + target + `<mrk mtype="seg" mid="1">b</mrk><mrk mtype="seg" mid="2">Katze</mrk></target>`,
		},
		{
			name: "annotation over segments", frame: version2,
			before: `<segment><source>cat <sm id="1" translate="no"/>cat</source></segment><segment><source>cat<em startRef="1"/> cat</source></segment>`,
			after: segment + `<source>cat <sm id="1" translate="no"/>cat</source><target>Katze <sm id="1" translate="no"/>cat</target></segment>` +
				segment + `<source>cat<em startRef="1"/> cat</source><target>cat<em startRef="1"/> Katze</target></segment>`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			in := formattest.Input(fmt.Appendf(nil, c.frame, c.before))
			in.Revise = c.revise
			out, err := formattest.Translate(xliff.Read, in, strings.NewReplacer("cat", "Katze").Replace)
			require.NoError(t, err)
			assert.Equal(t, fmt.Sprintf(c.frame, c.after), string(out))
		})
	}
}

func TestTargetsAreContext(t *testing.T) {
	document := fmt.Appendf(nil, version1, `<source>a <g id="1">cat</g></source><target>eine <g id="1">Katze</g></target>`)
	for block, err := range xliff.Read(formattest.Input(document)) {
		require.NoError(t, err)
		assert.Equal(t, []string{"a cat", "eine Katze"}, []string{block.Text, block.Translation})
		break
	}
}

func TestDeclaredEncodingIsReadAndReplaced(t *testing.T) {
	const frame = `<?xml version="1.0" encoding="%s"?>` + version1
	out := formattest.Identity(t, xliff.Read, formattest.Input(fmt.Appendf(nil, frame, "ISO-8859-1", "<source>caf\xE9</source>")))
	assert.Equal(t, fmt.Sprintf(frame, "UTF-8", "<source>café</source>"), string(out))
}

func TestRefusals(t *testing.T) {
	for document, want := range map[string]string{
		"<html/>": "sample: is not XLIFF",
		fmt.Sprintf(version1, "<source>"+strings.Repeat("<g>", 1000)):                                       "nested more deeply",
		strings.Replace(fmt.Sprintf(version1, "<source>a</source><target>b</target>"), "de-AT", "fr-FR", 1): "add to them with --to fr",
	} {
		_, err := formattest.Translate(xliff.Read, formattest.Input([]byte(document)), strings.ToUpper)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fmt.Appendf(nil, version1, `<source>a &lt;b><g id="1">b&lt;/b> <bx id="2"/>c</g><ex id="2"/> <ph>x<sub>d</sub></ph> %s</source>`))
	f.Add(fmt.Appendf(nil, version2, `<segment><source>a <pc id="1">b. <sm id="2" translate="no"/>C</pc><em startRef="2"/></source><target/></segment>`))
	f.Fuzz(func(t *testing.T, document []byte) {
		translated, err := formattest.Translate(overwriting, formattest.Input(document), formattest.PseudoSentence)
		if err != nil || !utf8.Valid(document) || bytes.Contains(document, []byte("encoding")) {
			return
		}
		require.Equal(t, string(document), string(formattest.Identity(t, xliff.Read, formattest.Input(document))))
		_, err = formattest.Translate(xliff.Read, formattest.Input(translated), strings.ToUpper)
		require.NoError(t, err)
	})
}
