package subword

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func standardNormalizer() normalizer {
	n := defaultNormalizer()
	n.rules = standardRules()
	return n
}

func TestStandardRules(t *testing.T) {
	n := standardNormalizer()
	for text, want := range map[string]string{
		" a\u00a0\t b\r\n":       "▁a▁b",
		"\uFEFFsoft\u00ADly\x07": "▁softly",
		"ﬁne ▁":                  "▁fine",
		"m² ½ № …":               "▁m²▁½▁№▁…",
		"e\u0302\u0301 ê\u0301":  "▁ế▁ế",
	} {
		assert.Equal(t, want, string(n.normalize(nil, text)))
	}
}

func TestStandardRulesComposeEveryLetter(t *testing.T) {
	n := standardNormalizer()
	for r := range rune(unicode.MaxRune) {
		if letter := string(r); unicode.IsLetter(r) && !norm.NFD.IsNormalString(letter) {
			require.Equal(t, spaceMark+norm.NFC.String(letter), string(n.normalize(nil, norm.NFD.String(letter))), "%U", r)
		}
	}
}

func TestSpacesUnescaped(t *testing.T) {
	n := normalizer{addDummyPrefix: true, squeezeSpaces: true}
	assert.Equal(t, " a b", string(n.normalize(nil, "  a  b ")))
}

func TestCompiledCharsmapFindsTheLongestRule(t *testing.T) {
	word := rapid.StringMatching(`[abя\x01]{1,4}`)
	rapid.Check(t, func(t *rapid.T) {
		rules := rapid.MapOfN(word, rapid.StringMatching(`[xy]{0,2}`), 1, 200).Draw(t, "rules")
		compiled := compileCharsmap(rules)
		parsed, err := parseCharsmap(compiled.marshal())
		require.NoError(t, err)

		text, longest := rapid.StringMatching(`[abя\x00\x01]{0,6}`).Draw(t, "text"), ""
		for key := range rules {
			if strings.HasPrefix(text, key) && len(key) > len(longest) {
				longest = key
			}
		}
		replacement, length := parsed.match(text)
		require.Equal(t, len(longest), length)
		require.Equal(t, rules[longest], replacement)
	})
}
