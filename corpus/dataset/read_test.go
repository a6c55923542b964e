package dataset

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/corpus"
	"docmt/internal/testenv"
)

const (
	sgmlSample  = `<srcset><doc docid="1"><seg>a</seg><seg>b</seg></doc>` + "\n" + `<doc docid="2"><seg>c</seg></doc></srcset>`
	talksSample = "<url>u</url>\n<talkid>7</talkid>\n<title>t</title>\n a \nb\n<reviewer href=''>r</reviewer>\n<url>v</url>\nc\n"
	tmxSample   = `<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header srclang="en-US"/><body>
<tu><tuv xml:lang="DE-de"><seg>A</seg></tuv><tuv xml:lang="en-GB"><seg>x</seg></tuv><tuv xml:lang="en-US"><note>n</note><seg>a</seg></tuv></tu>
<tu><tuv lang="en"><seg><bpt>&lt;b></bpt>b<hi>&amp;</hi><ept>&lt;/b></ept></seg></tuv><tuv lang="de"><seg>B<ph>{1}</ph></seg></tuv></tu>
<tu><tuv lang="en"><seg>alone</seg></tuv></tu></body></tmx>`
	jsonSample = `{"doc_id":1,"en":"a","de":"A"}` + "\n\n" + `{"doc_id":1,"en":"b","de":"B"}` + "\n" + `{"doc_id":2,"en":"c","de":"C"}`
)

func one(name, text string, options Options, want, wantError string) loadCase {
	return loadCase{files{name: text}, name, options, want, wantError}
}

func paired(source, target string, options Options, want, wantError string) loadCase {
	return loadCase{files{"x.en": source, "x.de": target}, "x", options, want, wantError}
}

func TestEveryFormatGivesTheSameDocuments(t *testing.T) {
	const want = "a=A|b=B c=C"
	capitals := strings.NewReplacer(">a<", ">A<", ">b<", ">B<", ">c<", ">C<", " a ", "A", "\nb", "\nB", "\nc", "\nC").Replace
	runLoadCases(t, map[string]loadCase{
		"TSV":               one("x.tsv.gz", "a\tA\nb\tB\n\nc\tC\n", enDe, want, ""),
		"untidy TSV":        one("x.TSV", "\ufeff\r\n a \tA\t\r\nb\tB\r\n\t\r\n \r\nc\tC\r\n\r\n", enDe, want, ""),
		"TSV with a header": one("x.tsv", "DE\tsource\tDoc ID\ten\nA\tweb\t1\ta\n\nB\tweb\t1\tb\nC\tweb\t2\tc", enDe, want, ""),
		"named languages":   one("x.tsv", "deutsch\tEnglish\nA\ta\nB\tb\n\nC\tc", enDe, want, ""),
		"paired files":      paired("a\nb\n\nc", "A\nB\n \nC\n\n\n", enDe, want, ""),
		"SGML":              paired(sgmlSample, capitals(sgmlSample), enDe, want, ""),
		"SGML and lines":    paired("a\nb\nc\n", capitals(sgmlSample), enDe, want, ""),
		"talks":             paired(talksSample, capitals(talksSample), enDe, want, ""),
		"JSON with ids":     one("x.jsonl", jsonSample, enDe, want, ""),
		"JSON lists":        one("x.jsonl", `{"src":["a","b"],"tgt":["A","B"]}`+"\n"+`{"source":"c","target":"C"}`, enDe, want, ""),
		"JSON paragraphs": one("x.jsonl", `{"source":"web","translation":{"en":"a\n\nb","de":"A\nB"}}`+"\n"+
			`{"translation":{"en":"c","de":"C"}}`, enDe, want, ""),
		"a folder": {files{"d/1.en": "a\nb", "d/1.de": "A\nB", "d/2.en": "c", "d/2.de": "C"}, "d", enDe, want, ""},
	})
}

func TestFormats(t *testing.T) {
	wmt := wmtSample(t)
	german := Options{From: "de"}
	runLoadCases(t, map[string]loadCase{
		"WMT XML": one("x.xml", wmt, Options{From: "de", To: "en"},
			"Die Lampe ist neu.=The lamp is new.|Sie kam von Smith & Sons.=It came from Smith & Sons. Der Baum ist alt.=The tree is old.", ""),
		"TMX":                  one("x.tmx", tmxSample, enDe, "a=A b&=B", ""),
		"TMX of many units":    one("x.tmx", strings.Replace(tmxSample, "<body>", "<body>"+strings.Repeat("<tu/><x/>", maxDepth), 1), enDe, "a=A b&=B", ""),
		"TMX by region":        one("x.xml", tmxSample, Options{From: "en-GB", To: "de"}, "x=A b&=B", ""),
		"TMX in one language":  one("x.tmx", tmxSample, german, "A B", ""),
		"monolingual JSON":     one("x.jsonl", `{"source":"web","text":"Es regnet. Na und?\nJa."}`+"\n"+`{"text":"b"}`, german, "Es regnet.|Na und?|Ja. b", ""),
		"monolingual tabs":     one("x.txt", "a\tb\nc", german, "a\tb|c", ""),
		"uneven JSON strings":  one("x.jsonl", `{"en":"a\nb","de":"A B"}`, enDe, "a b=A B", ""),
		"JSON the other way":   one("x.de-en.jsonl", `{"src":"A","tgt":"a"}`, enDe, "a=A", ""),
		"quotation marks":      one("x.tsv", `"a"`+"\t"+`"A ""B"""`, enDe, `"a"=A "B"`, ""),
		"every cell quoted":    one("x.tsv", "\"en\"\t\"de\"\n\"a\"\t\"A\"\n", enDe, "a=A", ""),
		"decomposed accents":   one("x.tsv", "a\tA\u0308", enDe, "a=\u00c4", ""),
		"no bytes":             one("x.xml", "", enDe, "", "x.xml: the file is empty"),
		"another encoding":     one("x.tsv", "a\t\xc4", enDe.with(func(o *Options) { o.Encoding = "windows-1252" }), "a=Ä", ""),
		"an unnamed encoding":  one("x.tsv", "a\tA\na\t\xc4", enDe, "", "x.tsv: line 2: not UTF-8"),
		"a missing tab":        one("x.tsv", "a\tA\nb B", enDe, "", "x.tsv: line 2: 1 tab-separated columns instead of 2"),
		"unnamed columns":      one("x.tsv", "1\ta\tA", enDe, "", "x.tsv: line 1: 3 tab-separated columns"),
		"another header":       one("x.tsv", "en\tfr\na\tà", enDe, "", "x.tsv: line 1: the columns are named en and fr, not en and de"),
		"words like codes":     one("x.tsv", "it\tes", enDe, "it=es", ""),
		"which column":         one("x.tsv", "a\tA", german, "", "cannot tell which column"),
		"an empty file":        one("x.tsv", "\n", enDe, "", "x.tsv: holds no en text with a translation into de"),
		"broken JSON":          one("x.jsonl", jsonSample[:40], enDe, "", "x.jsonl: line 3: not one JSON object"),
		"other JSON keys":      one("x.jsonl", `{"en":"a","fr":"à"}`, enDe, "", `no text for the language "de" under the keys en, fr`),
		"a JSON number":        one("x.jsonl", `{"en":"a","de":1}`, enDe, "", `"de" is neither a string nor a list`),
		"uneven JSON lists":    one("x.jsonl", `{"en":["a","b"],"de":["A"]}`, enDe, "", `"en" has 2 segments and "de" has 1`),
		"TMX of other tongues": one("x.tmx", tmxSample, Options{From: "en", To: "fr"}, "", "among: de, de-de, en, en-gb, en-us"),
		"TMX of two regions":   one("x.tmx", strings.Replace(tmxSample, `srclang="en-US"`, "", 1), enDe, "", `line 2: "en" could mean en-gb or en-us`),
		"TMX nested deeply":    one("x.tmx", strings.Repeat("<a>", maxDepth+1), enDe, "", "x.tmx: line 1: elements are nested deeper"),
		"TMX cut short":        one("x.tmx", strings.TrimSuffix(tmxSample, "</tmx>"), enDe, "", "x.tmx: line 4: bad XML"),
	})
}

func TestBoundaries(t *testing.T) {
	none, perFile := enDe.with(func(o *Options) { o.Boundaries = None }), enDe.with(func(o *Options) { o.Boundaries = Files })
	runLoadCases(t, map[string]loadCase{
		"unmarked pairs are independent": one("x.tsv", "\na\tA\nb\tB\n\n", enDe, "a=A b=B", ""),
		"and so are their sentences":     one("x.tsv", "Yes. Go.\tJa. Geh.", enDe, "Yes.=Ja. Go.=Geh.", ""),
		"half a pair marks nothing":      one("x.tsv", "a\tA\nx\t\nb\tB\nc\tC", enDe, "a=A b=B c=C", ""),
		"none":                           paired("a\nb\n\nx\nc", "A\nB\n\n\nC", none, "a=A b=B c=C", ""),
		"none overrides ids":             one("x.jsonl", jsonSample, none, "a=A b=B c=C", ""),
		"files":                          one("x.tsv", "a\tA\n\nb\tB", perFile, "a=A|b=B", ""),
		"a TMX file as a document":       one("x.tmx", tmxSample, perFile, "a=A|b&=B", ""),
	})
}

func TestMisalignedFilesAreRefused(t *testing.T) {
	withIDs := func(ids string) files { return files{"x.en": "a\nb", "x.de": "A\nB", "x.docs": ids} }
	runLoadCases(t, map[string]loadCase{
		"a blank on one side": paired("a\nb\n\nc", "A\n\nC", enDe, "", "x.en and x.de part at line 2, which is blank only in x.de"),
		"a short target":      paired("a\nb\nc", "A\nB", enDe, "", "part at line 3 of x.en: x.de ends after line 2"),
		"a short source":      paired("a", "A\n\nB", enDe, "", "part at line 3 of x.de: x.en ends after line 1"),
		"a bad target":        paired("a", "A"+strings.Repeat("\n", headBytes)+"\xff", enDe, "", "x.de: line 16385: not UTF-8"),
		"a missing segment": paired(sgmlSample, strings.Replace(sgmlSample, "<seg>b</seg>", "", 1), enDe, "",
			`part at lines 1 and 2: the first is inside document "1", the second starts document "2"`),
		"too few ids":  {withIDs("1"), "x", enDe, "", "part at line 2 of x.en: x.docs ends after line 1"},
		"too many ids": {withIDs("1\n1\n1"), "x", enDe, "", "part at line 3 of x.docs"},
		"a blank id":   {withIDs("\n1"), "x", enDe, "", "x.docs: line 1: no document id"},
	})
}

func TestLinesAreSplitWhereBothSidesAgree(t *testing.T) {
	const long = "The committee met on Tuesday and talked for hours about the new bridge"
	const lang = "Der Ausschuss tagte am Dienstag und sprach lange über die neue Brücke"
	runLoadCases(t, map[string]loadCase{
		"agreeing":       one("x.tsv", "Dr. Li came. He sat.\tDr. Li kam. Er saß.", enDe, "Dr. Li came.=Dr. Li kam. He sat.=Er saß.", ""),
		"unequal counts": one("x.tsv", "He came. He sat.\tEr kam und saß.", enDe, "He came. He sat.=Er kam und saß.", ""),
		"one cut differs": one("x.tsv", "Yes. "+long+". Good.\t"+lang+". Ja. Gut.", enDe,
			"Yes. "+long+".="+lang+". Ja. Good.=Gut.", ""),
		"kept whole": one("x.tsv", "Yes. Go.\tJa. Geh.", enDe.with(func(o *Options) { o.KeepLines = true }), "Yes. Go.=Ja. Geh.", ""),
	})
}

func TestSplittingLosesNoText(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"Yes.", "No!", "it", "Dr.", "«Да?»", "extraordinarily"}), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		source, target := strings.Join(words.Draw(t, "source"), " "), strings.Join(words.Draw(t, "target"), " ")
		var document corpus.Document
		appendPairs(&document, source, target, enDe.languages())
		require.Len(t, document.Target, len(document.Source))
		require.Equal(t, source, strings.Join(document.Source, " "))
		require.Equal(t, target, strings.Join(document.Target, " "))
	})
}

// numbered returns pairs enough to fill many batches.
func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "line %d\tZeile %d\n", i, i)
	}
	return text.String()
}

func findOne(t *testing.T, path string, options Options) *Corpus {
	t.Helper()
	corpora, err := Find(t.Context(), []string{path}, options)
	require.NoError(t, err)
	require.Len(t, corpora, 1)
	return corpora[0]
}

func TestLongFiles(t *testing.T) {
	const lines = maxDocumentLines + 10
	files{"d/x.tsv": numbered(lines), "marked.tsv": "a\tA\nx\t\n\n" + numbered(lines)}.enter(t)
	next := 0
	summary, err := findOne(t, "d", enDe).Read(t.Context(), func(document corpus.Document) error {
		if want := fmt.Sprint("line ", next); len(document.Source) != 1 || document.Source[0] != want {
			return fmt.Errorf("got %q for %s", document.Source[0], want)
		}
		next++
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, Summary{Lines: lines, Independent: lines}, summary)

	stats, err := findOne(t, "marked.tsv", enDe).Stats(t.Context())
	require.NoError(t, err)
	assert.Equal(t, Summary{Lines: lines + 1, Documents: 3, Skipped: 1}, stats.Summary)
	assert.Equal(t, maxDocumentLines, stats.LongestDocument)
}

func TestReadingStops(t *testing.T) {
	files{"x.tsv": strings.Repeat(numbered(100)+"\n", 1000)}.enter(t)
	c := findOne(t, "x.tsv", enDe)
	enough := errors.New("enough")
	_, err := c.Read(t.Context(), func(corpus.Document) error { return enough })
	require.ErrorIs(t, err, enough)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = c.Stats(ctx)
	require.ErrorIs(t, err, context.Canceled)
}

// The counts are those that the data's own description gives.
func TestPublishedCorpora(t *testing.T) {
	for path, want := range map[string]struct {
		to      string
		summary Summary
	}{
		"corpora/parallel/en-de/fillets.tsv.gz":        {"de", Summary{Lines: 1845, Documents: 92}},
		"corpora/sentences/en-de":                      {"de", Summary{Lines: 17464, Independent: 17464}},
		"testsets/ntrex":                               {"ru", Summary{Lines: 1997, Documents: 123}},
		"testsets/iwslt17-sample":                      {"de", Summary{Lines: 1080, Documents: 12}},
		"formats/tmx/omegat-ImportTest2A.tmx":          {"fr", Summary{Lines: 7, Independent: 7}},
		"formats/tmx/omegat-test-match-stat-en-ca.tmx": {"ca", Summary{Lines: 259, Independent: 259}},
	} {
		stats, err := findOne(t, testenv.Shared(t, path), Options{From: "en", To: want.to}).Stats(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want.summary, stats.Summary, path)
	}
}
