package factors_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/factors"
	"docmt/internal/testenv/tinymodel"
)

func TestCheckAndBlank(t *testing.T) {
	for _, c := range []struct {
		text          string
		count         int
		blanked, fail string
	}{
		{"a|b c", 0, "a|b c", ""},
		{"Tür|N  ist|V", 1, "Tür    ist  ", ""},
		{"a|b|N ||SYM c|", 1, "a|b   |     c ", ""},
		{"a|x|N b|V", 2, "a     b|V", `"b|V" in "a|x|N b|V" is not of the form word|FACTOR|FACTOR`},
		{"|N", 1, "|N", `"|N" in`},
	} {
		assert.Equal(t, c.blanked, factors.Blank(c.text, c.count))
		if err := factors.Check(c.text, c.count); c.fail == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.fail)
		}
	}
}

func TestEveryTokenHasTheFactorsOfItsWord(t *testing.T) {
	census := factors.NewCensus(2)
	census.Add("a|x|N b|y|N c|y|V d|y|V e|z|V")
	require.Equal(t, [][]string{{"y"}, {"V", "N"}}, census.Values(), "the commonest come first, and the rarest not at all")

	vocabulary := tinymodel.Tokenizer(t).Source
	tokens, ids := factors.New(census.Values()).Encode(vocabulary, "ab|y|N c|x|V")
	assert.Equal(t, vocabulary.Encode("ab c"), tokens)
	require.Len(t, ids, 2*len(tokens))
	for i := range tokens {
		want := []int32{0, 1}
		if i < len(vocabulary.Encode("ab")) {
			want = []int32{1, 2}
		}
		assert.Equal(t, want, ids[2*i:][:2])
	}
}

func FuzzBlankKeepsEachWordInItsPlace(f *testing.F) {
	f.Add("a|b|N\u00a0||SYM \xff|", uint8(1))
	f.Fuzz(func(t *testing.T, text string, count uint8) {
		blanked := factors.Blank(text, int(count%factors.Max))
		require.Len(t, blanked, len(text))
		fields, words := strings.Fields(text), strings.Fields(blanked)
		require.Len(t, words, len(fields))
		for i, word := range words {
			assert.True(t, strings.HasPrefix(fields[i], word))
		}
	})
}
