package subword

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/internal/testenv"
)

// The golden files come from scripts/subword_golden.py.

var exportDir = flag.String("export", "", "keep the learnt vocabularies in this folder, for the golden script")

type pretrainedGolden struct {
	Cases []struct {
		Text, Decoded string
		IDs           []int32
	}
	NTREX map[string]string
}

type smallGolden struct {
	Awkward          []string
	Variants, Learnt map[string]string
}

func readTestdata(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return data
}

func readGolden[T any](tb testing.TB, name string) (golden T) {
	tb.Helper()
	require.NoError(tb, json.Unmarshal(readTestdata(tb, name), &golden))
	return golden
}

func readLines(tb testing.TB, path string) []string {
	tb.Helper()
	lines, err := corpus.ReadLines(path, "")
	require.NoError(tb, err)
	return lines
}

func story(tb testing.TB) []string {
	tb.Helper()
	return readLines(tb, "testdata/story.txt")
}

func load(tb testing.TB, dir string) *Tokenizer {
	tb.Helper()
	tokenizer, err := Load(dir)
	require.NoError(tb, err)
	return tokenizer
}

// variant returns one of the small models, under its own ids.
func variant(tb testing.TB, name string) *Vocabulary {
	tb.Helper()
	m, err := parseModel(readTestdata(tb, name+".spm"))
	require.NoError(tb, err)
	return newVocabulary(m, m.table, strings.TrimSpace)
}

// digest hashes the ids and the decoded text of every line, as the script does.
func digest(v *Vocabulary, lines []string, unknown string) string {
	hash := sha256.New()
	for _, line := range lines {
		ids := v.Encode(line)
		fmt.Fprintln(hash, ids, v.Decode(ids, unknown))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func TestT5MatchesTransformers(t *testing.T) {
	for _, id := range []string{"google-t5/t5-small", "google/flan-t5-small"} {
		t.Run(id, func(t *testing.T) {
			v := load(t, testenv.HubModel(t, id)).Source
			assert.Equal(t, 32100, v.Size())
			assert.Equal(t, []int32{0, 1, 2}, []int32{v.Pad(), v.EOS(), v.Unknown()})
			assert.Equal(t, "<extra_id_0>", v.Piece(32099))
			checkPretrained(t, v, "t5.json")
		})
	}
}

func TestMarianMatchesTransformers(t *testing.T) {
	tokenizer := load(t, testenv.Shared(t, "opus-mt-tokenizer"))
	v := tokenizer.Target
	assert.Equal(t, 53017, v.Size())
	assert.Equal(t, []int32{53016, 43311, 50387}, []int32{v.Pad(), v.EOS(), v.Unknown()})
	t.Run("source", func(t *testing.T) { checkPretrained(t, tokenizer.Source, "opus-source.json") })
	t.Run("target", func(t *testing.T) { checkPretrained(t, tokenizer.Target, "opus-target.json") })
}

func checkPretrained(t *testing.T, v *Vocabulary, name string) {
	t.Helper()
	golden := readGolden[pretrainedGolden](t, name)
	require.NotEmpty(t, golden.Cases)
	for _, c := range golden.Cases {
		assert.Equal(t, c.IDs, v.Encode(c.Text), "%+q", c.Text)
		assert.Equal(t, c.Decoded, v.Decode(c.IDs, ""), "%+q", c.Text)
	}
	t.Run("NTREX", func(t *testing.T) {
		require.Len(t, golden.NTREX, 4)
		for file, want := range golden.NTREX {
			assert.Equal(t, want, digest(v, readLines(t, testenv.Shared(t, "testsets/ntrex/"+file)), ""), file)
		}
	})
}

func TestVariantsMatchSentencePiece(t *testing.T) {
	golden := readGolden[smallGolden](t, "small.json")
	require.NotEmpty(t, golden.Variants)
	for name, want := range golden.Variants {
		assert.Equal(t, want, digest(variant(t, name), append(golden.Awkward, story(t)...), " ⁇ "), name)
	}
}

func TestLearntVocabulariesMatchTheLibraries(t *testing.T) {
	golden := readGolden[smallGolden](t, "small.json")
	for method := range algorithms {
		v := learnStory(t, method).Source
		assert.Equal(t, golden.Learnt[string(method)], digest(v, append(golden.Awkward, story(t)...), ""), method)
	}
}

func TestExportMarian(t *testing.T) {
	root := *exportDir
	if root == "" {
		root = t.TempDir()
	}
	for method := range algorithms {
		dir, tokenizer := filepath.Join(root, string(method)), learnStory(t, method)
		require.NoError(t, tokenizer.ExportMarian(dir, "en", "de"))
		assert.Equal(t, tokenizer.files, load(t, dir).files)
		config, err := os.ReadFile(filepath.Join(dir, configFile))
		require.NoError(t, err)
		assert.Contains(t, string(config), `"target_lang": "de"`)
	}
}
