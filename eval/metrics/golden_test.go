package metrics

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/internal/testenv"
)

const goldenTolerance = 1e-6 // the golden files have six decimals

// variants has the names of scripts/metrics_golden.py.
var variants = map[string]Metric{
	"bleu 13a":                    BLEU{},
	"bleu intl":                   BLEU{Tokenizer: TokenizerIntl},
	"bleu char":                   BLEU{Tokenizer: TokenizerChar},
	"bleu zh":                     BLEU{Tokenizer: TokenizerZh},
	"bleu none":                   BLEU{Tokenizer: TokenizerNone},
	"bleu smooth floor":           BLEU{Smoothing: SmoothFloor},
	"bleu smooth add-k":           BLEU{Smoothing: SmoothAddK},
	"bleu smooth none":            BLEU{Smoothing: SmoothNone},
	"bleu lowercase":              BLEU{Lowercase: true},
	"chrf":                        ChrF{},
	"chrf++":                      ChrF{Words: true},
	"chrf++ lowercase":            ChrF{Words: true, Lowercase: true},
	"ter":                         TER{},
	"ter case-sensitive no-punct": TER{CaseSensitive: true, NoPunctuation: true},
	"ter normalized":              TER{Normalized: true},
	"ter normalized asian":        TER{Normalized: true, Asian: true},
	"ter no-punct asian":          TER{NoPunctuation: true, Asian: true},
	"character":                   CharacTER{},
	"meteor":                      METEOR{},
	"meteor en":                   METEOR{Language: "en"},
	"meteor de":                   METEOR{Language: "de"},
	"meteor ru":                   METEOR{Language: "ru"},
}

func readGolden(t *testing.T, name string, into any) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, into))
}

func TestAwkwardTextScoresAsInThePeers(t *testing.T) {
	var golden struct {
		Cases  []Segment
		Scores map[string]struct {
			Corpus    float64
			Sentences []float64
		}
	}
	readGolden(t, "awkward.json", &golden)
	require.NotEmpty(t, golden.Scores)
	for name, want := range golden.Scores {
		t.Run(name, func(t *testing.T) {
			m := variants[name]
			stats, err := Measure(t.Context(), m, golden.Cases)
			require.NoError(t, err)
			for i, got := range (Column{Metric: m}).SentenceScores(Result{Stats: stats}) {
				require.InDelta(t, want.Sentences[i], got, goldenTolerance, "%+q", golden.Cases[i])
			}
			assert.InDelta(t, want.Corpus, m.Score(Sum(stats)), goldenTolerance)
		})
	}
}

// wmt22 reads the files of the WMT22 test sets that match a pattern.
func wmt22(tb testing.TB, pattern string) [][]string {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(tb, "testsets/wmt22"), pattern))
	require.NoError(tb, err)
	var files [][]string
	for _, path := range paths {
		lines, err := corpus.ReadLines(path, "")
		require.NoError(tb, err)
		files = append(files, lines)
	}
	return files
}

func TestWMT22ScoresAsInThePeers(t *testing.T) {
	if testing.Short() {
		t.Skip("scores 11 outputs with 7 metrics")
	}
	var golden map[string]map[string]float64
	readGolden(t, "wmt22.json", &golden)
	require.Len(t, golden, 11)
	for file, scores := range golden {
		hypotheses := wmt22(t, "system-outputs/"+file)[0]
		references := wmt22(t, "references/*."+strings.Split(file, ".")[1]+".*")
		for name, want := range scores {
			got, err := Corpus(t.Context(), variants[name], hypotheses, references...)
			require.NoError(t, err)
			assert.InDelta(t, want, got, goldenTolerance, "%s of %s", name, file)
		}
	}
}

func TestWMT22ScoresAsPublished(t *testing.T) {
	checked := 0
	for _, row := range wmt22(t, "automatic-scores.tsv")[0] {
		cells := strings.Split(row, "\t")
		pair, system := cells[0], cells[1]
		name, translator, _ := strings.Cut(cells[4], "-")
		m, err := Settings{}.Metric(name)
		if err != nil {
			continue
		}
		for _, hypotheses := range wmt22(t, "system-outputs/*."+pair+".hyp."+system+".*") {
			references := wmt22(t, "references/*."+pair+".ref."+strings.Replace(translator, "all", "*", 1)+".*")
			got, err := Corpus(t.Context(), m, hypotheses, references...)
			require.NoError(t, err)
			want, err := strconv.ParseFloat(cells[5], 64)
			require.NoError(t, err)
			assert.InDelta(t, want, got, 1e-9, row)
			checked++
		}
	}
	assert.Equal(t, 54, checked)
}

func BenchmarkWMT22(b *testing.B) {
	hypotheses, reference := wmt22(b, "system-outputs/*.en-ru.*")[0], wmt22(b, "references/*.en-ru.*")[0]
	for _, name := range []string{"bleu 13a", "chrf", "ter", "character", "meteor ru"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := Corpus(b.Context(), variants[name], hypotheses, reference)
				require.NoError(b, err)
			}
		})
	}
}
