package names

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// vowel stands for any run of vowels, which is where spellings of one name differ most.
const vowel = 'a'

// sounds writes letters of both scripts as rough classes of sounds. S is any hushing sound.
var sounds = strings.NewReplacer(
	"sch", "S", "tch", "S", "sh", "S", "ch", "S", "zh", "S", "kh", "h", "ph", "f", "th", "t", "ck", "k", "gh", "h", "dg", "S",
	"ce", "sa", "ci", "sa", "cy", "sa", "c", "k", "qu", "kv", "q", "k", "x", "ks", "z", "s", "ß", "s", "j", "S", "w", "v",
	"e", "a", "i", "a", "o", "a", "u", "a", "y", "a",
	"дж", "S", "ж", "S", "ч", "S", "ш", "S", "щ", "S", "б", "b", "в", "v", "г", "g", "ґ", "g", "д", "d", "з", "s", "к", "k", "л", "l", "м", "m",
	"н", "n", "п", "p", "р", "r", "с", "s", "т", "t", "ф", "f", "х", "h", "ц", "s", "ь", "", "ъ", "",
	"а", "a", "е", "a", "и", "a", "о", "a", "у", "a", "ы", "a", "э", "a", "ю", "a", "я", "a", "і", "a", "є", "a",
)

// sound returns a word in lower case as sounds, none of them twice in a row.
func sound(lower string) []byte {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(lower))
	return slices.Compact([]byte(sounds.Replace(plain)))
}

// neighbours are pairs of sounds that transliterations often trade for each other.
var neighbours = []string{"Sg", "Sk", "Sh", "Ss", "Sa", "va", "gh", "ft", "st", "fv"}

func weight(s byte) float64 {
	if s == vowel || s == 'h' {
		return 0.4
	}
	return 1
}

func substitution(a, b byte) float64 {
	switch {
	case a == b:
		return 0
	case slices.ContainsFunc(neighbours, func(n string) bool { return n[0] == a && n[1] == b || n[0] == b && n[1] == a }):
		return 0.4
	}
	return 1
}

// likeness is 1 less the edit distance between a name and a word, as a share of the name's length.
// The word's last two sounds cost little to leave out, since they may be a case ending.
func likeness(name, word []byte) float64 {
	const endingSounds, endingCost = 2, 0.1
	row := make([]float64, len(word)+1)
	for j, s := range word {
		row[j+1] = row[j] + weight(s)
	}
	length := 0.0
	for _, s := range name {
		diagonal := row[0]
		length += weight(s)
		row[0] = length
		for j, t := range word {
			diagonal, row[j+1] = row[j+1], min(diagonal+substitution(s, t), row[j+1]+weight(s), row[j]+weight(t))
		}
	}
	distance := row[len(word)]
	for cut := 1; cut <= min(endingSounds, len(word)-1); cut++ {
		distance = min(distance, row[len(word)-cut]+endingCost*float64(cut))
	}
	return 1 - distance/max(length, 1)
}

func isCyrillic(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.Cyrillic, first)
}
