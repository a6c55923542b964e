package sentence_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/corpus/sentence"
	"docmt/internal/testenv"
)

// punctuated leaves out headlines, whose end nothing but the layout shows.
var punctuated = regexp.MustCompile(`[.!?…][\pP\p{Zs}]*$`)

// agreement joins the lines of each document and compares the ends that Split finds with theirs.
func agreement(lines []string, documents []corpus.Span, lang string) (precision, recall float64) {
	var right, found, wanted float64
	for _, document := range documents {
		var text strings.Builder
		ends := map[int]bool{}
		for _, line := range lines[document.Start:document.End] {
			if punctuated.MatchString(line) {
				text.WriteString(" " + strings.TrimSpace(line))
				ends[text.Len()] = true
			}
		}
		delete(ends, text.Len())
		wanted += float64(len(ends))
		for _, span := range sentence.Split(text.String(), lang) {
			if span.End < text.Len() {
				found++
			}
			if ends[span.End] {
				right++
			}
		}
	}
	return 100 * right / found, 100 * right / wanted
}

func TestSplitAgreesWithNTREX(t *testing.T) {
	ids, err := corpus.ReadDocumentIDs(testenv.Shared(t, "testsets/ntrex/DOCUMENT_IDS.tsv"), "")
	require.NoError(t, err)
	for lang, name := range map[string]string{"en": "src.eng", "de": "ref.deu", "fr": "ref.fra", "ru": "ref.rus"} {
		lines, err := corpus.ReadLines(testenv.Shared(t, "testsets/ntrex/newstest2019-"+name+".txt"), "")
		require.NoError(t, err)
		precision, recall := agreement(lines, corpus.SpansByID(ids), lang)
		generalPrecision, generalRecall := agreement(lines, corpus.SpansByID(ids), "mul")
		t.Logf("%s: precision %.1f, recall %.1f; by the general rules %.1f, %.1f", lang, precision, recall, generalPrecision, generalRecall)
		assert.Greater(t, precision, 90.0, lang) // translators often make two sentences of one line
		assert.Greater(t, recall, 98.0, lang)
	}
}
