package subword

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func extend(t *testing.T, base *Tokenizer, e Extension) *Tokenizer {
	t.Helper()
	extended, err := base.Extend(e)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, extended.Save(dir))
	return load(t, dir)
}

func TestExtend(t *testing.T) {
	for family, contents := range map[string]files{"T5": tinyT5(), "Marian": tinyMarian()} {
		t.Run(family, func(t *testing.T) {
			base := load(t, folder(t, contents))
			extended := extend(t, base, Extension{Reserved: []string{Separator}, Letters: []rune("ÄaœÄ")})
			v, first := extended.Source, int32(base.Source.Size())

			assert.Equal(t, int(first)+3, v.Size())
			assert.Equal(t, []string{Separator, "Ä", "œ"}, []string{v.Piece(first), v.Piece(first + 1), v.Piece(first + 2)})
			assert.Equal(t, append(base.Source.Specials(), first), v.Specials())
			assert.Equal(t, base.Source.Encode("ab ba"), v.Encode("ab ba"))
			assert.Equal(t, "Äb œÄ?Ä", v.Decode(v.Encode("Äb œÄжжÄ"), "?"))
			assert.NotContains(t, v.Encode(Separator), first)
			assert.True(t, extended.Target.Covers("œ"))
			assert.False(t, base.Source.Covers("Ä"), "the base does not change")
			assert.Error(t, extended.ExportMarian(t.TempDir(), "en", "de"))
		})
	}
}

func TestExtendAgainKeepsIDs(t *testing.T) {
	once := extend(t, load(t, folder(t, tinyT5())), Extension{Letters: []rune("Ä"), FirstID: 15})
	v := extend(t, once, Extension{Reserved: []string{Separator}, Letters: []rune("ÄÖ"), FirstID: 15}).Target
	assert.Equal(t, []int32{3, 15, 17}, v.Encode("ÄÖ"))
	assert.Equal(t, []int32{0, 11, 12, 13, 14, 16}, v.Specials())
}

func TestExtendRefuses(t *testing.T) {
	base := load(t, folder(t, tinyT5()))
	for want, e := range map[string]Extension{
		"must look like <sep>":    {Reserved: []string{"sep"}},
		"reserved twice":          {Reserved: []string{Separator, Separator}},
		"not a visible character": {Letters: []rune("\n")},
		"is outside":              {Letters: []rune("Ä"), FirstID: maxPieces},
	} {
		_, err := base.Extend(e)
		assert.ErrorContains(t, err, want)
	}
}

func TestMissingLetters(t *testing.T) {
	v := load(t, folder(t, tinyT5())).Target
	texts := slices.Values([]string{"ab", "Äb\tœœ", "aÄ Ä\x01", "ж"})
	assert.Equal(t, "Äœж", string(v.MissingLetters(texts, 1)))
	assert.Equal(t, "Äœ", string(v.MissingLetters(texts, 2)))
}
