package subword

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// tinyModel is a unigram model in which every piece scores -2.
func tinyModel(texts ...string) []byte {
	pieces := []piece{
		{text: padText, kind: controlPiece}, {text: eosText, kind: controlPiece}, {text: unknownText, kind: unknownPiece},
	}
	for _, text := range texts {
		pieces = append(pieces, piece{text: text, score: -2, kind: normalPiece})
	}
	return marshalModel(unigramModel, pieces, compileCharsmap(map[string]string{"\t": " "}))
}

func tinyT5() files {
	return files{
		t5ModelFile: tinyModel("▁", "a", "b", "▁ab", "<", "/", "s", ">"),
		configFile:  []byte(`{"extra_ids": 2}`),
	}
}

func tinyMarian() files {
	return files{
		sourceModelFile: tinyModel("▁", "a", "b", "▁ab", ">", "<", "q"),
		targetModelFile: tinyModel("▁", "x", "y"),
		vocabFile: []byte(`{"</s>": 0, "<unk>": 1, "▁ab": 2, "b": 3, "a": 4, "\u2581": 5,
			"x": 6, "y": 7, ">": 8, "<": 9, ">>fra<<": 10, "<pad>": 11}`),
	}
}

func folder(t *testing.T, contents files) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range contents {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

func TestT5Layout(t *testing.T) {
	tokenizer := load(t, folder(t, tinyT5()))
	v := tokenizer.Target
	assert.Equal(t, []string{t5ModelFile, configFile}, tokenizer.Files())
	assert.Equal(t, 13, v.Size())
	assert.Equal(t, []int32{0, 11, 12}, v.Specials())
	assert.Equal(t, "<extra_id_0>", v.Piece(12))
	assert.Empty(t, v.Piece(13))
	assert.Equal(t, "ab?a", v.Decode([]int32{0, 6, 2, 12, 99, -1, 4, 1}, "?"))

	withoutConfig := load(t, folder(t, files{t5ModelFile: tinyT5()[t5ModelFile]}))
	assert.Equal(t, 11+100, withoutConfig.Source.Size())
}

func TestSpecialTokensInTextStayText(t *testing.T) {
	v := load(t, folder(t, tinyT5())).Source
	ids := v.Encode("a</s>b")
	assert.NotContains(t, ids, v.EOS())
	assert.Equal(t, "a</s>b", v.Decode(ids, "?"))

	// Here no character of "</s>" has a piece, so it is looked up whole.
	noSigns := load(t, folder(t, tinyMarian())).Target
	assert.Equal(t, []int32{5, noSigns.Unknown()}, noSigns.Encode("</s>"))
}

func TestMarianEncode(t *testing.T) {
	v := load(t, folder(t, tinyMarian())).Source
	assert.Equal(t, []int32{10, 11}, v.Specials())
	for _, c := range []struct {
		name, text string
		want       []int32
	}{
		{"ids come from vocab.json", "ab ba", []int32{2, 5, 3, 4}},
		{"a leading tag is one token", ">>fra<< ab", []int32{10, 2}},
		{"a later tag is text", "ab >>fra<<", []int32{2, 5, 8, 8, 1, 4, 9, 9}},
		{"quotation marks are no tag", ">>a<<", []int32{5, 8, 8, 4, 9, 9}},
		{"a piece of the other side", "x", []int32{5, 6}},
		{"neighbouring unknowns merge", "xy", []int32{5, 1}},
		{"a piece that vocab.json lacks", "q", []int32{5, 1}},
	} {
		assert.Equal(t, c.want, v.Encode(c.text), c.name)
	}
}

func TestMarianSeparateVocabularies(t *testing.T) {
	target := []byte(`{"<unk>": 0, "y": 1, "</s>": 2, "▁": 3, "<pad>": 5}`)
	tokenizer := load(t, folder(t, tinyMarian().with(targetVocabFile, target)))
	assert.Equal(t, []int32{2}, tokenizer.Source.Encode("ab"))
	assert.Equal(t, []int32{3, 1}, tokenizer.Target.Encode("y"))
	assert.Equal(t, int32(2), tokenizer.Target.EOS())
	assert.Equal(t, []int32{4, 5}, tokenizer.Target.Specials(), "an id without a piece is never generated")
}

func TestCoversAndLogProb(t *testing.T) {
	v := load(t, folder(t, tinyT5())).Source
	assert.True(t, v.Covers("ab ba"))
	assert.False(t, v.Covers("aä"))
	assert.Equal(t, -2.0, v.LogProb("ab"))
	assert.Equal(t, -6.0, v.LogProb("ba"))
	assert.Equal(t, -2.0-2*12, v.LogProb("abäö"))
}

func TestInvalidUTF8(t *testing.T) {
	v := variant(t, "unigram-bytes")
	assert.Equal(t, "a\uFFFD\uFFFDb", v.Decode(v.Encode("a\xff\xc3b"), ""))
	half, ok := v.ID("<0xC3>")
	require.True(t, ok)
	assert.Equal(t, "\uFFFD\uFFFD", v.Decode([]int32{half, half}, ""))
}

func TestLoadTakesResavedJSON(t *testing.T) {
	clean := tinyMarian()
	crlf := strings.ReplaceAll(string(clean[vocabFile]), "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	require.NoError(t, err)
	for _, vocab := range []string{"\uFEFF" + crlf, utf16} {
		resaved := load(t, folder(t, clean.with(vocabFile, []byte(vocab))))
		assert.Equal(t, load(t, folder(t, clean)).Source.table.pieces, resaved.Source.table.pieces)
	}
}

func TestLoadNamesTheFileAndTheCause(t *testing.T) {
	model := string(tinyT5()[t5ModelFile])
	for _, c := range []struct {
		base                 files
		name, contents, want string
	}{
		{tinyT5(), t5ModelFile, "", "exactly one unknown piece"},
		{tinyT5(), t5ModelFile, model[:len(model)-9], "unexpected EOF"},
		{tinyT5(), t5ModelFile, "version https://git-lfs.github.com/spec/v1\n", "not a usable SentencePiece model"},
		{tinyT5(), t5ModelFile, string(tinyModel("a", "a")), `"a" occurs twice`},
		{tinyT5(), t5ModelFile, string(tinyModel(strings.Repeat("a", maxPieceBytes))), "limit"},
		{tinyT5(), configFile, `{"extra_ids": -1}`, "extra_ids is -1"},
		{tinyT5(), additionsFile, `{"source": [{"id": 3, "piece": "ä"}]}`, "the id 3"},
		{tinyT5(), additionsFile, `{"target": [{"id": 20, "piece": "a"}]}`, "not new"},
		{tinyMarian(), targetModelFile, "", "exactly one unknown piece"},
		{tinyMarian(), vocabFile, `["a"]`, "not a JSON object"},
		{tinyMarian(), vocabFile, `{"a": 0, "b`, "unexpected EOF"},
		{tinyMarian(), vocabFile, `{"a": 0`, "unexpected EOF"},
		{tinyMarian(), vocabFile, `{"a": 0, "b": 0}`, "both have the id 0"},
		{tinyMarian(), vocabFile, `{"a": 99999999999}`, `the id of "a"`},
		{tinyMarian(), vocabFile, `{"<unk>": 0, "</s>": 1}`, "<pad> is missing"},
	} {
		_, err := Load(folder(t, c.base.with(c.name, []byte(c.contents))))
		assert.ErrorContains(t, err, c.name)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestLoadReportsMissingFiles(t *testing.T) {
	_, err := Load(t.TempDir())
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, "neither spiece.model nor source.spm")

	incomplete := tinyMarian()
	delete(incomplete, vocabFile)
	_, err = Load(folder(t, incomplete))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, vocabFile)
}

func TestSaveReplacesAnotherTokenizer(t *testing.T) {
	earlier := tinyT5().with(additionsFile, []byte("{}")).with("weights", []byte("kept"))
	dir := folder(t, earlier)
	require.NoError(t, load(t, folder(t, tinyMarian())).Save(dir))
	assert.Equal(t, tinyMarian(), load(t, dir).files)
	assert.FileExists(t, filepath.Join(dir, "weights"))
}

func TestSample(t *testing.T) {
	for _, v := range []*Vocabulary{variant(t, "unigram"), learnStory(t, BPE).Source} {
		text := story(t)[0]
		sample := func(rate float64, seed uint64) []int32 { return v.Sample(text, rate, rand.New(rand.NewPCG(seed, 0))) }
		plain, sampled := v.Encode(text), sample(0.3, 1)
		assert.Equal(t, plain, sample(0, 1))
		assert.Equal(t, sampled, sample(0.3, 1))
		assert.NotEqual(t, sampled, sample(0.3, 2))
		assert.Greater(t, len(sampled), len(plain))
		assert.Greater(t, len(sample(1, 1)), len(sampled))
		for seed := range uint64(50) {
			assert.Equal(t, v.Decode(plain, "?"), v.Decode(sample(0.3, seed), "?"))
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	lines := story(t)
	var running sync.WaitGroup
	for _, name := range []string{"unigram", "bpe"} {
		v := variant(t, name)
		want := digest(v, lines, "")
		for range 4 {
			running.Go(func() { assert.Equal(t, want, digest(v, lines, "")) })
		}
	}
	running.Wait()
}
