// Package formattest holds the checks that every document format must pass.
package formattest

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/segment"
)

// Trap is in every sentence that Pseudo writes. It breaks any format that does not escape it.
const Trap = "<b> & *x* -->"

// Input returns a document to be translated from English into German.
func Input(document []byte) format.Input {
	return format.Input{Bytes: bytes.NewReader(document), Name: "sample", Language: "en", TargetLanguage: "de"}
}

// Translate runs a document through its format as the pipeline does, with translate for a system.
func Translate(read format.Format, in format.Input, translate func(sentence string) string) ([]byte, error) {
	var out bytes.Buffer
	for block, err := range read(in) {
		if err != nil {
			return nil, err
		}
		text := block.Marked()
		if block.Translation == "" {
			sentences := segment.Split(text, in.Language)
			translations := make([]segment.Translation, sentences.Len())
			for i := range translations {
				translations[i].Text = translate(sentences.Sentence(i))
			}
			text = sentences.Join(translations, in.TargetLanguage)
		}
		if err := block.Write(&out, text); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// Identity translates each sentence as itself, and leaves the document's language as it is.
func Identity(tb testing.TB, read format.Format, in format.Input) []byte {
	tb.Helper()
	in.TargetLanguage = ""
	out, err := Translate(read, in, func(sentence string) string { return sentence })
	require.NoError(tb, err)
	return out
}

// Pseudo translates with PseudoSentence.
func Pseudo(tb testing.TB, read format.Format, in format.Input) []byte {
	tb.Helper()
	out, err := Translate(read, in, PseudoSentence)
	require.NoError(tb, err)
	return out
}

// PseudoSentence writes a sentence in capitals, with the Trap after its first word. Like the guards,
// it leaves alone one that has no letters.
func PseudoSentence(sentence string) string {
	if !strings.ContainsFunc(sentence, unicode.IsLetter) {
		return sentence
	}
	first, rest, _ := strings.Cut(strings.ToUpper(sentence), " ")
	return strings.TrimSpace(first + " " + Trap + " " + rest)
}

// Texts returns the text of each block that has any.
func Texts(tb testing.TB, read format.Format, in format.Input) []string {
	tb.Helper()
	var texts []string
	for block, err := range read(in) {
		require.NoError(tb, err)
		if !corpus.IsBlank(block.Text) {
			texts = append(texts, block.Text)
		}
	}
	return texts
}

// Check requires of a UTF-8 document that identity gives the same bytes, and what CheckPseudo does.
func Check(tb testing.TB, read format.Format, document []byte, structure func(document []byte) any) {
	tb.Helper()
	require.Equal(tb, string(document), string(Identity(tb, read, Input(document))), "identity")
	CheckPseudo(tb, read, document, structure)
}

// CheckPseudo requires that a pseudo-translation has the same structure as the document, and that
// it reads back with every Trap as text. structure should use another parser than the format's own.
func CheckPseudo(tb testing.TB, read format.Format, document []byte, structure func(document []byte) any) {
	tb.Helper()
	traps := 0
	translated, err := Translate(read, Input(document), func(sentence string) string {
		sentence = PseudoSentence(sentence)
		traps += strings.Count(sentence, Trap)
		return sentence
	})
	require.NoError(tb, err)
	require.Equal(tb, structure(document), structure(translated), "the structure of\n%s\ntranslated as\n%s", shorten(document), shorten(translated))

	again := Input(translated)
	again.Language, again.Revise = "de", true
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	found := strings.Count(squeeze(strings.Join(Texts(tb, read, again), "")), squeeze(Trap))
	assert.GreaterOrEqual(tb, found, traps, "sentences that read back from\n%s", shorten(translated))
}

func shorten(document []byte) []byte {
	const shown = 2000
	return slices.Clip(document[:min(len(document), shown)])
}
