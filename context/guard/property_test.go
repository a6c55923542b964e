package guard

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/context/system"
)

// unruly drops, repeats, swaps and garbles words, and at times writes nothing.
func unruly(seed uint64) *fakeSystem {
	random := rand.New(rand.NewPCG(seed, 0))
	return &fakeSystem{answer: func(source, prefix string, search system.Search) system.Translation {
		translation := make(system.Translation, max(search.NBest, 1))
		for i := range translation {
			words := strings.Fields(source)
			for range random.IntN(3) {
				if len(words) == 0 {
					break
				}
				switch k := random.IntN(len(words)); random.IntN(6) {
				case 0:
					words = slices.Delete(words, k, k+1)
				case 1:
					words = append(words, words[k])
				case 2:
					words = slices.Repeat(words[k:], 3)
				case 3:
					words[k] = unk + "x" + unk
				case 4:
					words = words[:k]
				case 5:
					slices.Reverse(words)
				}
			}
			translation[i] = system.Hypothesis{Text: prefix + " " + strings.Join(words, " "), Unfinished: random.IntN(20) == 0}
		}
		return translation
	}}
}

func TestNothingIsLostWhateverTheModelDoes(t *testing.T) {
	precious := []string{"https://example.com/a?b=1", "me@example.org", "%s", "%2$d", "{name}", "🎉", "👨‍👩‍👧", "Zoë", "Łukasz", "мир", "<br/>", "¥8"}
	plain := []string{"the", "door", "is", "open,", "We", "went;", "X1", "731", "Paris.", "—", "and"}
	rapid.Check(t, func(t *rapid.T) {
		kept := rapid.SliceOfDistinct(rapid.SampledFrom(precious), rapid.ID).Draw(t, "kept")
		filler := rapid.SliceOfN(rapid.SampledFrom(plain), 0, 60).Draw(t, "filler")
		source := strings.Join(rapid.Permutation(slices.Concat(kept, filler)).Draw(t, "words"), " ")
		prefix := rapid.SampledFrom([]string{"", "", "Also"}).Draw(t, "prefix")
		search := system.Search{NBest: rapid.IntRange(0, 3).Draw(t, "nbest")}

		g := guarded(unruly(rapid.Uint64().Draw(t, "seed")), "en", "de")
		results, err := g.Translate(t.Context(), []system.Passage{{Source: []string{source}, Prefixes: []string{prefix}}}, search)
		require.NoError(t, err)
		require.NotEmpty(t, results[0][0])
		for _, h := range results[0][0] {
			require.NotContains(t, h.Text, unk)
			require.False(t, h.Unfinished)
			require.True(t, strings.HasPrefix(h.Text, prefix), h.Text)
			for _, item := range kept {
				require.Equal(t, 1, strings.Count(h.Text, item), "%s in %q", item, h.Text)
			}
		}
	})
}

func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{"Zoë's <b>5%s</b>, X1 — 🎉", "ÖL {a}\\n´x", "a.b@c.de/(x)), ‹1²›"} {
		f.Add(seed, "", uint64(1))
	}
	f.Fuzz(func(t *testing.T, source, prefix string, seed uint64) {
		passage := system.Passage{Context: []system.Pair{{Source: source, Target: prefix}}, Source: []string{source}, Prefixes: []string{prefix}}
		results, err := guarded(unruly(seed), "en", "fr").Translate(t.Context(), []system.Passage{passage}, system.Search{})
		require.NoError(t, err)
		if got := results[0][0][0].Text; utf8.ValidString(source) && utf8.ValidString(prefix) {
			require.True(t, utf8.ValidString(got), got)
			require.True(t, strings.HasPrefix(got, strings.TrimSpace(prefix)) || strings.HasPrefix(got, prefix), got)
			for _, r := range source {
				if isEmoji(string(r)) {
					require.Contains(t, got, string(r))
				}
			}
		}
	})
}

func BenchmarkOrdinarySentence(b *testing.B) {
	const source = "The committee, which had met on every morning of that week, finally agreed to publish its report."
	inner := phrasebook(map[string]string{source: "Der Ausschuss, der jeden Morgen dieser Woche getagt hatte, beschloss, seinen Bericht herauszugeben."})
	g := guarded(inner, "en", "de")
	for b.Loop() {
		inner.calls = nil
		bestText(b, g, source)
	}
}
