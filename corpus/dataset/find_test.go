package dataset

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPairedNames(t *testing.T) {
	cases := map[string]loadCase{}
	for source, target := range map[string]string{
		"d/train.en.gz":          "d/train.de.gz",
		"d/TRAIN.EN.TXT":         "d/Train.DE.txt",
		"d/train.tags.de-en.en":  "d/train.tags.de-en.de",
		"d/news-src.eng.txt":     "d/news-ref.deu.txt",
		"d/news.eng_Latn":        "d/news.deu_Latn",
		"d/ui.en-US":             "d/ui.de_AT",
		"d/book_en.txt":          "d/book_de.txt",
		"d/en_book.txt":          "d/de_book.txt",
		"d/en.txt":               "d/de.txt",
		"d/x.src":                "d/x.tgt",
		"d/x.en.ref":             "d/x.de.src",
		"d/en/cafe-de-paris.txt": "d/de/cafe-de-paris.txt",
		"d/en/deep/my-cat":       "d/de/deep/my-cat",
		"d/it/train.en":          "d/it/train.de",
		"d/de/train.en":          "d/de/train.de",
	} {
		pair := files{source: "a\n", target: "A\n"}
		cases["folder "+source] = loadCase{pair, "d", enDe, "a=A", ""}
		cases["reversed "+source] = loadCase{pair, "d", Options{From: "de", To: "en"}, "A=a", ""}
	}
	// Names that give roles and no languages mean the same in either direction.
	cases["reversed d/x.src"] = loadCase{cases["folder d/x.src"].files, "d", Options{From: "de", To: "en"}, "a=A", ""}
	runLoadCases(t, cases)
}

func TestWhatPathsMean(t *testing.T) {
	splits := files{"d/train.en": "a", "d/train.de": "A", "d/train.fr": "à", "d/val.en": "b", "d/val.de": "B", "d/README.txt": "Hi"}
	pairs := files{"d/en-de/x.tsv": "a\tA", "d/en-fr/x.tsv": "a\tà", "d/y.de-en.tsv": "B\tb", "d/.hidden.tsv": "?", "d/notes.md": "?"}
	mono := files{"d/de/cat.txt": "a\nb", "d/de/z.txt": "c", "d/fr/x.txt": "à"}
	ids := files{"x.en": "a\nb\nc", "x.de": "A\nB\nC", "x.docs": "1\n1\n2", "other": "1\n2\n2"}
	runLoadCases(t, map[string]loadCase{
		"a prefix":                 {splits, "d/train", enDe, "a=A", ""},
		"two files in any order":   {splits, "d/val.de d/train.de d/train.en d/val.en", enDe, "a=A b=B", ""},
		"two unlike names":         {files{"a.en": "a", "b.de": "A"}, "b.de a.en", enDe, "a=A", ""},
		"two folders":              {files{"en/1.txt": "a\nb", "de/1.txt": "A\nB"}, "de en", enDe, "a=A|b=B", ""},
		"regions as the languages": {files{"x.pt-BR": "a", "x.pt-PT": "A"}, "x", Options{From: "pt-PT", To: "pt-BR"}, "A=a", ""},
		"a folder of pairs":        {pairs, "d", enDe, "a=A b=B", ""},
		"columns the other way":    {pairs, "d/en-de/x.tsv", Options{From: "de", To: "en"}, "A=a", ""},
		"one language of a pair":   {pairs, "d", Options{From: "de"}, "A B", ""},
		"tabs under any name":      {files{"x.txt": "\na\tA"}, "x.txt", enDe, "a=A", ""},
		"a monolingual folder":     {mono, "d", Options{From: "de"}, "a|b c", ""},
		"guessed from a pair":      {pairs, "d/y.de-en.tsv", Options{}, "B=b", ""},
		"guessed from suffixes":    {splits, "d/val.en d/val.de", Options{}, "b=B", ""},
		"guessed from TSV":         {files{"x.tsv": "a\tA"}, "x.tsv", Options{}, "a=A", ""},
		"ids beside the text":      {ids, "x", enDe, "a=A|b=B c=C", ""},
		"ids that are given":       {ids, "x", enDe.with(func(o *Options) { o.DocumentIDs = "other" }), "a=A b=B|c=C", ""},

		"nothing there":         {splits, "d/test", enDe, "", "d/test: no such file or folder, and no file has it as a prefix"},
		"training and held-out": {splits, "d", enDe, "", "d/train.en looks like training data and d/val.de like held-out data"},
		"one side":              {splits, "d/train.en", enDe, "", "d/train.en has no de side"},
		"one side in a folder":  {files{"d/a.en": "a", "d/b.de": "A"}, "d", enDe, "", "d/a.en has no de side"},
		"another language":      {splits, "d/train.en d/train.fr", enDe, "", "d/train.fr: by its name it is in another language"},
		"another pair":          {pairs, "d/en-fr/x.tsv", enDe, "", "by its name it is in another language, not en-de"},
		"only other pairs":      {pairs, "d/en-fr", enDe, "", "d/en-fr: holds no corpus files for en-de"},
		"no language in a name": {files{"a.txt": "a", "b.txt": "A"}, "a.txt b.txt", enDe, "", "a.txt: cannot tell whether it is en or de"},
		"packed and unpacked":   {files{"x.en": "a", "x.en.gz": "a", "x.de": "A"}, "x", enDe, "", "x.en and x.en.gz both look like the en side"},
		"a file twice":          {splits, "d/val d/val.en", enDe, "", "d/val.en is given twice"},
		"ids for several texts": {pairs, "d", enDe.with(func(o *Options) { o.DocumentIDs = "ids" }), "", "cannot tell which text"},
		"one language twice":    {pairs, "d", Options{From: "en", To: "EN"}, "", `--from and --to are both "en"`},
		"unknown boundaries":    {pairs, "d", Options{Boundaries: "x"}, "", `unknown --boundaries "x"`},
		"no paths":              {pairs, "", enDe, "", "no corpus given"},
	})
}

func TestEachPathIsOneCorpus(t *testing.T) {
	files{"d/a.tsv": "a\tA", "d/b.tsv": "b\tB", "x.en": "c", "x.de": "C"}.enter(t)
	corpora, err := Find(t.Context(), []string{"x.de", "x.en", "d"}, enDe)
	require.NoError(t, err)
	require.Len(t, corpora, 2)
	assert.Equal(t, "x.en + x.de", corpora[0].Name)
	assert.Len(t, corpora[1].Paths(), 2)
}

func TestFingerprintFollowsContentAndOptions(t *testing.T) {
	fingerprint := func(name, text string, options Options) string {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
		corpora, err := Find(t.Context(), []string{name}, options)
		require.NoError(t, err)
		sum, err := corpora[0].Fingerprint()
		require.NoError(t, err)
		return sum
	}
	files{}.enter(t)
	first := fingerprint("x.tsv", "a\tA", enDe)
	assert.Equal(t, first, fingerprint("moved.tsv", "a\tA", enDe))
	assert.NotEqual(t, first, fingerprint("x.tsv", "b\tA", enDe))
	assert.NotEqual(t, first, fingerprint("x.de-en.tsv", "a\tA", enDe))
	assert.NotEqual(t, first, fingerprint("x.tsv", "a\tA", enDe.with(func(o *Options) { o.KeepLines = true })))
	assert.NotEqual(t, first, fingerprint("x.tsv", "a\tA", enDe.with(func(o *Options) { o.Boundaries = None })))
}
