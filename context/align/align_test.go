package align_test

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/align"
	"docmt/context/system"
	"docmt/corpus/subword"
)

func TestWords(t *testing.T) {
	text := " L'e\u0301té, 3x\u00a0中文 "
	var words []string
	for _, word := range align.Words(text) {
		words = append(words, word.Of(text))
	}
	assert.Equal(t, []string{"L", "'", "e\u0301té", ",", "3x", "中", "文"}, words)
}

func vocabulary(t *testing.T) *subword.Vocabulary {
	t.Helper()
	learner, err := subword.NewLearner(subword.LearnOptions{Size: 40})
	require.NoError(t, err)
	learner.Add(strings.Repeat("the fine lamp, the (old) lamps. ", 3))
	tokenizer, err := learner.Learn(t.Context())
	require.NoError(t, err)
	return tokenizer.Source
}

func TestWordsGetTheTokensThatSpellThem(t *testing.T) {
	v, sentence := vocabulary(t), "the  \ufb01ne (lamps), Ωold"
	text := align.Tokenize(v, sentence)
	assert.Equal(t, v.Encode(sentence), text.Tokens)
	var spelled []string
	for _, word := range text.Words {
		spelled = append(spelled, v.Decode(text.Tokens[word.First:word.Last+1], "?"))
	}
	assert.Equal(t, []string{"the", "fine", "(", "lamps", ")", ",", "?old"}, spelled)
}

func TestALongPairIsCutAlongItsDiagonal(t *testing.T) {
	text := align.Tokenize(vocabulary(t), strings.Repeat("the old lamps. ", 50))
	var tokens []int32
	for _, part := range (align.Pair{Source: text, Target: text}).Parts(32) {
		tokens = append(tokens, part.Target.Tokens...)
		assert.LessOrEqual(t, max(len(part.Source.Tokens), len(part.Target.Tokens)), 32)
		for _, word := range part.Target.Words {
			assert.True(t, slices.ContainsFunc(part.Source.Words, func(w align.Word) bool { return w.Range == word.Range }))
		}
	}
	assert.Equal(t, text.Tokens, tokens)
}

func TestPharaoh(t *testing.T) {
	pair := system.Pair{Source: "red wine, please!", Target: "vin rouge, merci !"}
	sources, targets := align.Words(pair.Source), align.Words(pair.Target)
	var links []system.Link
	for target, source := range []int{1, 0, 2, 3, 4} {
		links = append(links, system.Link{Source: sources[source], Target: targets[target]})
	}
	assert.Equal(t, "0-1 1-0 2-2 2-3", align.Pharaoh(pair, links))
	assert.Empty(t, align.Pharaoh(system.Pair{}, nil))
}

func TestPicturesKeepWordsAsText(t *testing.T) {
	maps := []align.Map{
		{From: "translation", To: "source", Rows: []string{"<", "лампа"}, Columns: []string{"&"}, Weights: [][]float64{{0.1}, {0.9}}},
		{Rows: []string{"a"}, Columns: []string{"b"}, Weights: [][]float64{{0}}},
	}
	var picture bytes.Buffer
	require.NoError(t, align.Draw(&picture, maps, "svg"))
	var svg struct {
		Texts  []string `xml:"g>text"`
		Turned []string `xml:"g>g>text"`
	}
	require.NoError(t, xml.Unmarshal(picture.Bytes(), &svg))
	assert.Subset(t, append(svg.Texts, svg.Turned...), []string{"<", "лампа", "&", "The translation attends to the source (darkest: 0.90)"})

	picture.Reset()
	require.NoError(t, align.Draw(&picture, maps, "png"))
	_, err := png.Decode(&picture)
	assert.NoError(t, err)
}
