package dataset

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/internal/testenv"
)

func readTexts(t *testing.T, name, text string) []Text {
	t.Helper()
	files{name: text}.enter(t)
	texts, err := ReadTexts(name, "")
	require.NoError(t, err)
	return texts
}

func TestPlainLinesStayAsTheyAre(t *testing.T) {
	texts := readTexts(t, "hyp.de", "<b>Eins</b> &amp; \r\n\r\nZwei\tdrei")
	require.Len(t, texts, 1)
	assert.Equal(t, []string{"<b>Eins</b> &amp; ", "", "Zwei\tdrei"}, texts[0].Segments)
}

func TestSGMLSegments(t *testing.T) {
	for name, test := range map[string]struct {
		body string
		want []string
	}{
		"bare markup characters": {`<seg id="1">AT&T: a < b, <doc> x?a&copy=1</seg>`, []string{"AT&T: a < b, <doc> x?a&copy=1"}},
		"entities, once":         {`<seg id="1">&quot;&amp;lt;&#228;&#xE4;</seg>`, []string{`"&lt;ää`}},
		"capitals, no quotes":    {`<SEG ID=1> a </SEG><Seg>b</Seg >`, []string{"a", "b"}},
		"wrapped":                {"<seg\n id='1'>a\n   b\n</seg>", []string{"a b"}},
		"empty":                  {`<seg id="1"/><seg id="2"></seg><seg/>`, []string{"", "", ""}},
		"comment":                {"<!-- <seg>x</seg>\n--><seg>a</seg>", []string{"a"}},
		"CDATA":                  {`<seg><![CDATA[a &amp; b]]></seg>`, []string{"a &amp; b"}},
		"a talk's description":   {`<title>T</title><segment>x</segment><seg>a</seg>`, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			texts := readTexts(t, "set", `<refset trglang="de"><doc docid="d" sysid="A">`+test.body+"</doc></refset>")
			require.Len(t, texts, 1)
			assert.Equal(t, Origin{Reference, "A", "de"}, texts[0].Origin)
			assert.Equal(t, test.want, texts[0].Segments)
			assert.Equal(t, slices.Repeat([]string{"d"}, len(test.want)), texts[0].DocumentIDs)
		})
	}
}

func TestWMTXMLHoldsEveryText(t *testing.T) {
	texts := readTexts(t, "test.xml.gz", wmtSample(t))
	got := map[Origin][]string{}
	for _, text := range texts {
		got[text.Origin] = text.Segments
		assert.Equal(t, []string{"lamp", "lamp", "tree"}, text.DocumentIDs)
	}
	assert.Equal(t, map[Origin][]string{
		{Source, "", "en"}:            {"The lamp is new.", "It came from Smith & Sons.", "The tree is old."},
		{Reference, "A", "de"}:        {"Die Lampe ist neu.", "Sie kam von Smith & Sons.", "Der Baum ist alt."},
		{Reference, "B", "de"}:        {"", "", "Der Baum ist schon älter."},
		{Hypothesis, "Literal", "de"}: {"Die Lampe ist neu.", "Es kam von Smith & Sons.", ""},
	}, got)
}

func TestBadTestSetsAreRefused(t *testing.T) {
	sample := wmtSample(t)
	for want, text := range map[string]string{
		"line 2: <seg> has no </seg>":      "<refset><doc>\n<seg>a\n<seg>b</seg></doc>",
		"line 2: </seg> has no <seg>":      "<refset><doc>\na</seg></doc>",
		"line 1: <seg> stands outside":     "<refset><seg>a</seg>",
		"line 2: the file is cut short":    "<refset><doc>\n<seg>a</seg>",
		"line 1: no <doc> with a <seg>":    "<html><p>a</p></html>",
		"<doc has no closing >":            "<refset><doc " + strings.Repeat("a\n", maxTagBytes),
		"no <doc> with a <src>":            "<dataset></dataset>",
		"bad XML: unexpected EOF":          sample[:400],
		`segment "9", on line 19, is repe`: strings.Replace(sample, `"2">Es`, `"9">Es`, 1),
		`has the reference "A" twice`:      strings.Replace(sample, `"B"`, `"A"`, 1),
		"nested deeper":                    "<dataset><doc><src><seg>" + strings.Repeat("<a>", maxDepth),
		"not tmx":                          "<tmx></tmx>",
	} {
		t.Run(want, func(t *testing.T) {
			files{"set.xml": text}.enter(t)
			_, err := ReadTexts("set.xml", "")
			require.ErrorContains(t, err, want)
			assert.ErrorContains(t, err, "set.xml: ")
		})
	}
}

func TestAlignTo(t *testing.T) {
	const lamp, tree = `<doc docid="lamp"><seg id="1">a</seg><seg id="2">b</seg></doc>`, `<doc docid="tree"><seg id="1">c</seg></doc>`
	const extra = `<doc docid="untranslated"><seg id="1">x</seg></doc>`
	partial := readTexts(t, "ref.xml", wmtSample(t))[1]
	whole := readTexts(t, "ref.sgm", lamp+tree)[0]
	for name, test := range map[string]struct {
		file, text string
		reference  Text
		wantError  string
	}{
		"documents in another order":    {"hyp.sgm", tree + lamp, whole, ""},
		"plain lines":                   {"hyp", "a\nb\nc\n", whole, ""},
		"segments that lack references": {"hyp.sgm", lamp + extra + tree, partial, ""},
		"a missing document":            {"hyp.sgm", lamp, whole, `hyp.sgm lacks segment "1" of document "tree"`},
		"an unknown document":           {"hyp.sgm", lamp + extra + tree, whole, "hyp.sgm has 4 segments, but ref.sgm has 3"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := readTexts(t, test.file, test.text)[0].AlignTo(test.reference)
			if test.wantError != "" {
				require.ErrorContains(t, err, test.wantError)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, []string{"a", "b", "c"}, got)
		})
	}
}

func TestPublishedTestSets(t *testing.T) {
	for path, want := range map[string]struct {
		role                Role
		segments, documents int
	}{
		"wmt15-sgm-sample/newstest2015-100sents-enru-src.en.sgm":    {Source, 100, 11},
		"wmt15-sgm-sample/newstest2015-100sents-enru-google.ru.sgm": {Hypothesis, 100, 11},
		"iwslt17-sample/IWSLT17.TED.tst2015.en-de.de.xml":           {Reference, 1080, 12},
	} {
		texts, err := ReadTexts(testenv.Shared(t, "testsets/"+path), "")
		require.NoError(t, err)
		require.Len(t, texts, 1)
		assert.Equal(t, want.role, texts[0].Role)
		assert.Len(t, texts[0].Segments, want.segments)
		assert.Len(t, corpus.SpansByID(texts[0].DocumentIDs), want.documents)
	}
}
