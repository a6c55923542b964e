package overlap

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/dataset"
	"docmt/corpus/internal/corpustest"
	"docmt/corpus/internal/letters"
	"docmt/internal/testenv"
)

const (
	harbour = "The harbour reopened on 3 May, after the storm had wrecked both of its piers."
	ferry   = "A ferry doesn't sail before noon."
)

func TestWhatCountsAsFound(t *testing.T) {
	for name, test := range map[string]struct {
		test, training string
		leaked, short  bool
	}{
		"the same":              {harbour, "x|" + harbour, true, false},
		"typed another way":     {ferry, "A FERRY doesn &apos;t sail , before 12 noon", true, false},
		"inside a longer line":  {ferry, "We asked why. " + ferry + " So we waited.", true, false},
		"cut into lines":        {harbour, strings.ReplaceAll(harbour, " ", " / "), true, false},
		"one sentence of two":   {harbour + " " + ferry, ferry, true, false},
		"its last word changed": {harbour, strings.Replace(harbour, "piers", "jetties", 1), true, false},
		"Chinese, cut":          {"我们今天下午去北京看朋友，明天回来。", "他说我们今天下午|去北京看朋友|明天回来", true, false},
		"a phrase in common":    {harbour, "The harbour reopened on 3 May, after the storm had passed.", false, false},
		"a word changed":        {ferry, "A ferry doesn't sail before dusk.", false, false},
		"a short line":          {"Yes.", "x|yes", false, true},
		"a short phrase":        {"Yes.", "Yes, we can.", false, false},
		"no letters":            {"12.", "12.", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			training := corpustest.Corpora(t, "something else", test.training)
			matches, err := Find(t.Context(), corpustest.Parse(t, test.test), training)
			require.NoError(t, err)
			want := Match{Short: test.short}
			if test.leaked || test.short {
				want.Corpus = training[1].Name
			}
			assert.Equal(t, [][]Match{{want}}, matches)
		})
	}
}

func TestASentenceIsFoundAcrossBatches(t *testing.T) {
	words, holder := strings.Fields(harbour), &dataset.Corpus{Name: "training"}
	x, sought := newIndex(), newLine(harbour, "en")
	sought.addTo(x)
	var window letters.Text
	for _, word := range words {
		slide(&window, letters.Of(word))
		x.scan(window, holder)
	}
	assert.True(t, sought.match(x).Leaked())
	assert.Less(t, len(window.Letters), 2*patternLength)
}

func TestWithoutBreaksDocuments(t *testing.T) {
	test := corpustest.Parse(t, "a=x / Yes.=Ja.|b="+ferry+"|c=z")
	matches, err := Find(t.Context(), test, corpustest.Corpora(t, "Yes.=Ja.|d="+ferry))
	require.NoError(t, err)
	assert.Equal(t, "a=x / Yes.=Ja. / c=z", corpustest.Documents(Without(test, matches)).String())
}

// pairs returns distinct pairs, from the one numbered first.
func pairs(first, count int) string {
	var all []string
	for i := first; i < first+count; i++ {
		name := fmt.Sprintf("%c%c", 'a'+i/26, 'a'+i%26)
		all = append(all, fmt.Sprintf("Nobody has seen %s since Monday.=Seit Montag hat niemand %[1]s gesehen.", name))
	}
	return strings.Join(all, "|")
}

func TestCheckHeldOut(t *testing.T) {
	const common = "Yes.=Ja.|No.=Nein.|Thank you.=Danke."
	training := corpustest.Corpora(t, pairs(0, 100)+"|"+common)
	for name, test := range map[string]struct{ heldOut, refusal, warning string }{
		"distinct":         {heldOut: pairs(100, 40)},
		"common lines":     {heldOut: common + "|" + pairs(100, 1)},
		"one side":         {heldOut: strings.ReplaceAll(pairs(0, 10), "Montag", "dem Wochenanfang")},
		"a few":            {heldOut: pairs(99, 40), warning: "1 of 40 sentences"},
		"a part":           {heldOut: pairs(90, 40), refusal: `10 of 40 sentences, such as "Nobody has seen dm`},
		"only short lines": {heldOut: common, refusal: "3 of 3"},
	} {
		t.Run(name, func(t *testing.T) {
			var log bytes.Buffer
			err := CheckHeldOut(zerolog.New(&log).WithContext(t.Context()), corpustest.Parse(t, test.heldOut), training)
			if test.refusal == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorIs(t, err, ErrHeldOut)
				assert.ErrorContains(t, err, test.refusal)
			}
			assert.Contains(t, log.String(), test.warning)
			assert.Equal(t, test.warning == "", log.Len() == 0)
		})
	}
}

func BenchmarkCheckHeldOut(b *testing.B) {
	find := func(name string) []*dataset.Corpus {
		found, err := dataset.Find(b.Context(), []string{testenv.Shared(b, "corpora/"+name)}, dataset.Options{})
		require.NoError(b, err)
		return found
	}
	var heldOut corpustest.Documents
	_, err := find("held-out/tatoeba-dev.en-ru.tsv.gz")[0].Read(b.Context(), heldOut.Add)
	require.NoError(b, err)
	training := find("parallel/en-ru/fiction-tolstoy.tsv.gz")
	for b.Loop() {
		require.NoError(b, CheckHeldOut(b.Context(), heldOut, training))
	}
}
