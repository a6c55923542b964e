package tokens

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

const sample = "ab\tA\nc\tBC\nx\t\n\nd\tD\n"

// letters encodes each letter as its code point plus shift.
type letters struct {
	shift int32
	calls atomic.Int64
}

func (l *letters) Encode(text string) []int32 {
	l.calls.Add(1)
	ids := []rune(text)
	for i := range ids {
		ids[i] += l.shift
	}
	return ids
}

type fixture struct {
	path, cache string
	text        *dataset.Corpus
	source      *letters
	tokenizer   Tokenizer
}

func newFixture(tb testing.TB, name, text string) *fixture {
	tb.Helper()
	f := &fixture{path: filepath.Join(tb.TempDir(), name), cache: filepath.Join(tb.TempDir(), "cache"), source: &letters{}}
	f.tokenizer = Tokenizer{Source: f.source, Target: &letters{shift: 100_000}, Fingerprint: "letters"}
	require.NoError(tb, os.WriteFile(f.path, []byte(text), 0o600))
	corpora, err := dataset.Find(tb.Context(), []string{f.path}, dataset.Options{})
	require.NoError(tb, err)
	f.text = corpora[0]
	return f
}

// use loads the tokens, shows them to visit if there is one, and returns the path of their file.
func (f *fixture) use(tb testing.TB, visit func(*Corpus)) string {
	tb.Helper()
	tokens, err := Load(tb.Context(), f.cache, f.text, f.tokenizer)
	require.NoError(tb, err)
	if visit != nil {
		visit(tokens)
	}
	require.NoError(tb, tokens.Close())
	e, err := locate(f.cache, f.text, f.tokenizer)
	require.NoError(tb, err)
	return e.path()
}

func TestEverySentenceComesBack(t *testing.T) {
	var text strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&text, "line %d\tZeile %d%s", i, i, strings.Repeat("\n", 1+i%7/6))
	}
	f := newFixture(t, "x.tsv", text.String())
	var want, got []Sentence
	summary, err := f.text.Read(t.Context(), func(document corpus.Document) error {
		for i, source := range document.Source {
			want = append(want, Sentence{f.source.Encode(source), f.tokenizer.Target.Encode(document.Target[i]), i})
		}
		return nil
	})
	require.NoError(t, err)
	f.use(t, func(tokens *Corpus) {
		for i := range tokens.Len() {
			got = append(got, tokens.Sentence(i))
		}
		assert.True(t, assert.ObjectsAreEqual(want, got))
		assert.Equal(t, summary, tokens.Summary())
	})
}

func TestCounts(t *testing.T) {
	newFixture(t, "x.tsv", sample+"efg\tE").use(t, func(tokens *Corpus) {
		assert.Equal(t, 4, tokens.Len())
		assert.Equal(t, dataset.Summary{Lines: 4, Documents: 2, Skipped: 1}, tokens.Summary())
	})
}

func TestMonolingualTextAndAppending(t *testing.T) {
	f := newFixture(t, "x.txt", "a\nb")
	f.tokenizer.Target = nil
	f.use(t, func(tokens *Corpus) {
		assert.Equal(t, []int32{'a', 0}, append(tokens.Sentence(0).Source, 0))
		assert.Equal(t, Sentence{[]int32{'b'}, []int32{}, 1}, tokens.Sentence(1))
	})
}

func TestTextIsTokenisedOnceForEachContentAndTokenizer(t *testing.T) {
	f := newFixture(t, "x.tsv", sample)
	var loading sync.WaitGroup
	for range 3 {
		loading.Go(func() {
			if tokens, err := Load(t.Context(), f.cache, f.text, f.tokenizer); assert.NoError(t, err) {
				assert.NoError(t, tokens.Close())
			}
		})
	}
	loading.Wait()
	first := f.use(t, nil)
	assert.EqualValues(t, 3, f.source.calls.Load())

	f.tokenizer.Fingerprint = "other"
	second := f.use(t, nil)
	assert.NotEqual(t, first, second)

	require.NoError(t, os.WriteFile(f.path, []byte(strings.Replace(sample, "ab", "ba", 1)), 0o600))
	f.use(t, func(tokens *Corpus) { assert.Equal(t, []int32("ba"), tokens.Sentence(0).Source) })
}

func TestDamageAndLeftoversAreReplaced(t *testing.T) {
	f := newFixture(t, "x.tsv", sample)
	path := f.use(t, nil)
	good, err := os.ReadFile(path)
	require.NoError(t, err)
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1
		for _, bad := range [][]byte{flipped, good[:i]} {
			_, err := check(bytes.NewReader(bad), int64(len(bad)))
			require.ErrorIs(t, err, errDamaged, "byte %d", i)
		}
	}
	leftover := filepath.Join(filepath.Dir(path), "index123")
	require.NoError(t, os.WriteFile(leftover, nil, 0o600))
	require.NoError(t, os.WriteFile(path, good[:20], 0o600))
	mended, err := os.ReadFile(f.use(t, nil))
	require.NoError(t, err)
	assert.Equal(t, good, mended)
	assert.NoFileExists(t, leftover)
}

type encoderFunc func(string) []int32

func (f encoderFunc) Encode(text string) []int32 { return f(text) }

func TestAFailureLeavesNoTokens(t *testing.T) {
	misaligned, changing := newFixture(t, "x.tsv", sample+"no tab"), newFixture(t, "x.tsv", "a\tA")
	changing.tokenizer.Source = encoderFunc(func(string) []int32 {
		assert.NoError(t, os.WriteFile(changing.path, []byte("b\tB"), 0o600))
		return nil
	})
	for want, f := range map[string]*fixture{"line 6": misaligned, "changed while it was being read": changing} {
		_, err := Load(t.Context(), f.cache, f.text, f.tokenizer)
		require.ErrorContains(t, err, want)
		left, err := filepath.Glob(filepath.Join(f.cache, "*", "*"))
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}

// FuzzCheck mends the checksum, so that the other checks have to hold by themselves.
func FuzzCheck(f *testing.F) {
	good, err := os.ReadFile(newFixture(f, "x.tsv", sample).use(f, nil))
	require.NoError(f, err)
	f.Add(good[:len(good)-checksumBytes-len(magic)])
	f.Fuzz(func(t *testing.T, body []byte) {
		data := append(byteOrder.AppendUint32(bytes.Clone(body), crc32.Checksum(body, castagnoli)), magic...)
		counts, err := check(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			require.ErrorIs(t, err, errDamaged)
			return
		}
		tokens := view(data, counts)
		for i := range tokens.Len() {
			require.LessOrEqual(t, tokens.Sentence(i).Preceding, i)
		}
	})
}
