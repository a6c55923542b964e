package guard

import (
	"context"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"docmt/context/system"
)

const unk = system.UnknownMark

// smallVocabulary has about the characters of T5's. Its few words are one token each, and every
// other word is two or more.
type smallVocabulary struct{}

var smallWords = strings.Fields("the do not open door is in went to Paris NATO US UK EU Israel und și țara änderung")

func (smallVocabulary) Covers(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		ascii := r >= ' ' && r < unicode.MaxASCII && !strings.ContainsRune("<{}~^`\\", r)
		return !ascii && !unicode.IsSpace(r) && !strings.ContainsRune("äöüÜßéÉèàçșț«»„“”’€²", r)
	})
}

func (smallVocabulary) Encode(text string) []int32 {
	count := 0
	for word := range strings.FieldsSeq(text) {
		count++
		if !slices.Contains(smallWords, word) {
			count += 1 + len(word)/8
		}
	}
	return make([]int32, count)
}

func (smallVocabulary) LogProb(text string) float64 {
	if slices.Contains(smallWords, text) {
		return -1
	}
	return -10
}

const testMaxTokens = 40

func guarded(inner system.System, from, to string) *guard {
	return &guard{
		System:    inner,
		source:    newSide(smallVocabulary{}, from),
		target:    newSide(smallVocabulary{}, to),
		maxTokens: testMaxTokens,
	}
}

// fakeSystem answers each sentence with a function, and remembers its calls.
type fakeSystem struct {
	system.System
	answer func(source, prefix string, search system.Search) system.Translation
	calls  [][]system.Passage
}

func (f *fakeSystem) Signature() string { return "fake" }

func (f *fakeSystem) Translate(_ context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	f.calls = append(f.calls, passages)
	results := make([][]system.Translation, len(passages))
	for i, passage := range passages {
		for k, source := range passage.Source {
			prefix := ""
			if passage.Prefixes != nil {
				prefix = passage.Prefixes[k]
			}
			results[i] = append(results[i], f.answer(source, prefix, search))
		}
	}
	return results, nil
}

func (f *fakeSystem) sources() []string {
	var all []string
	for _, passage := range slices.Concat(f.calls...) {
		all = append(all, passage.Source...)
	}
	return all
}

func writing(write func(source string, search system.Search) string) *fakeSystem {
	return &fakeSystem{answer: func(source, _ string, search system.Search) system.Translation {
		return system.Translation{{Text: write(source, search), Score: -1}}
	}}
}

func copying() *fakeSystem {
	return writing(func(source string, _ system.Search) string { return source })
}

// phrasebook writes nothing for a sentence that it does not have.
func phrasebook(phrases map[string]string) *fakeSystem {
	return writing(func(source string, _ system.Search) string { return phrases[source] })
}

func translateOne(tb testing.TB, g *guard, source string, search system.Search) system.Translation {
	tb.Helper()
	results, err := g.Translate(context.Background(), []system.Passage{{Source: []string{source}}}, search)
	require.NoError(tb, err)
	return results[0][0]
}

func bestText(tb testing.TB, g *guard, source string) string {
	tb.Helper()
	return translateOne(tb, g, source, system.Search{})[0].Text
}
