package metrics

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokenizer splits text into the words that BLEU counts.
type Tokenizer int

// The tokenizers, each equal to sacreBLEU's of the same name.
const (
	Tokenizer13a  Tokenizer = iota // mteval-v13a, which WMT uses: splits off ASCII punctuation
	TokenizerIntl                  // mteval-v14: splits off all punctuation and symbols
	TokenizerChar                  // every character is a word
	TokenizerZh                    // every Chinese character is a word; the rest much as 13a
	TokenizerNone                  // splits at white space only
)

var tokenizerNames = []string{"13a", "intl", "char", "zh", "none"}

// ParseTokenizer finds a tokenizer by its name.
func ParseTokenizer(name string) (Tokenizer, error) {
	return parseChoice[Tokenizer]("tokenizer", name, tokenizerNames)
}

// TokenizerFor is the tokenizer that suits a language, such as "zh" or "pt-BR".
func TokenizerFor(lang string) Tokenizer {
	switch baseLanguage(lang) {
	case "zh", "yue":
		return TokenizerZh
	case "ja", "th", "lo", "km", "my": // written without spaces
		return TokenizerChar
	default:
		return Tokenizer13a
	}
}

func (t Tokenizer) String() string { return tokenizerNames[t] }

// Split returns the words of text.
func (t Tokenizer) Split(text string) []string {
	text = strings.TrimRightFunc(text, isSpace)
	switch t {
	case Tokenizer13a:
		text = strings.ReplaceAll(strings.ReplaceAll(text, "<skipped>", ""), "-\n", "")
		text = apply(" "+unescape(text)+" ", asciiSymbols, stopAfterWord, stopBeforeWord, dashAfterDigit)
	case TokenizerIntl:
		text = apply(text, punctuationAfterWord, punctuationBeforeWord, symbols)
	case TokenizerChar:
		return slices.DeleteFunc(strings.Split(text, ""), isBlank)
	case TokenizerZh:
		text = strings.TrimLeftFunc(text, isSpace)
		text = apply(text, chinese, asciiSymbols, stopAfterWord, stopBeforeWord, dashAfterDigit)
	case TokenizerNone:
	}
	return fields(text)
}

// unescape replaces four entities one after the other, so "&amp;lt;" ends as "<".
func unescape(text string) string {
	if strings.Contains(text, "&") {
		for _, pair := range [][2]string{{"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}} {
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
	}
	return text
}

// A rule puts spaces around some characters, its marks. It stands for one
// regular expression of the original scripts, at a small part of the cost.
type rule struct {
	find func(text string) int // the index of the first mark, or -1
	// When one of these is set, the character on that side must exist and satisfy it.
	before, after func(rune) bool
}

var (
	asciiSymbols   = rule{find: findByte("!\"#$%&()*+/:;<=>?@[\\]^_`{|}~")}
	stopAfterWord  = rule{find: findByte(".,"), before: notDigit}
	stopBeforeWord = rule{find: findByte(".,"), after: notDigit}
	dashAfterDigit = rule{find: findByte("-"), before: isDigit}

	punctuationAfterWord  = rule{find: findRune(unicode.IsPunct), before: notNumber}
	punctuationBeforeWord = rule{find: findRune(unicode.IsPunct), after: notNumber}
	symbols               = rule{find: findRune(unicode.IsSymbol)}

	// sacreBLEU means U+20000 to U+2A6D6 by the first range, but Python reads
	// four digits of each. Published scores depend on that, so it stays.
	chinese = rule{find: findRune(inRanges(
		0x2001, 0x2a6d, 0x2e80, 0x2fdf, 0x2ff0, 0x303f, 0x3100, 0x312f, 0x31a0, 0x31ef, 0x3200, 0x4db5,
		0x4e00, 0x9fbb, 0xf900, 0xfa2d, 0xfa30, 0xfa6a, 0xfa70, 0xfad9, 0xfe10, 0xfe1f, 0xfe30, 0xfe4f, 0xff00, 0xffef,
	))}
)

func apply(text string, rules ...rule) string {
	for _, r := range rules {
		text = r.apply(text)
	}
	return text
}

func (r rule) apply(text string) string {
	var spaced strings.Builder
	copied := 0 // the end of the last mark that got spaces
	for from := 0; ; {
		offset := r.find(text[from:])
		if offset < 0 {
			break
		}
		start := from + offset
		_, size := utf8.DecodeRuneInString(text[start:])
		from = start + size
		if !r.holds(text[:start], text[from:], copied > 0 && start == copied) {
			continue
		}
		spaced.Grow(len(text) - copied + 16)
		spaced.WriteString(text[copied:start])
		spaced.WriteByte(' ')
		spaced.WriteString(text[start:from])
		spaced.WriteByte(' ')
		copied = from
	}
	if copied == 0 {
		return text
	}
	spaced.WriteString(text[copied:])
	return spaced.String()
}

// holds reports whether the mark between left and right gets spaces. A regular
// expression's matches do not overlap, so a rule that looks at a neighbour
// passes over a mark that directly follows its last match.
func (r rule) holds(left, right string, followsMatch bool) bool {
	switch {
	case r.before != nil:
		neighbour, size := utf8.DecodeLastRuneInString(left)
		return !followsMatch && size > 0 && r.before(neighbour)
	case r.after != nil:
		neighbour, size := utf8.DecodeRuneInString(right)
		return !followsMatch && size > 0 && r.after(neighbour)
	default:
		return true
	}
}

func findByte(marks string) func(string) int {
	var isMark [256]bool
	for _, mark := range []byte(marks) {
		isMark[mark] = true
	}
	return func(text string) int {
		for i := range len(text) {
			if isMark[text[i]] {
				return i
			}
		}
		return -1
	}
}

func findRune(isMark func(rune) bool) func(string) int {
	return func(text string) int { return strings.IndexFunc(text, isMark) }
}

// inRanges takes the first and last character of each range, in rising order.
func inRanges(bounds ...rune) func(rune) bool {
	return func(r rune) bool {
		i, isBound := slices.BinarySearch(bounds, r)
		return isBound || i%2 == 1
	}
}

func isDigit(r rune) bool   { return r >= '0' && r <= '9' }
func notDigit(r rune) bool  { return !isDigit(r) }
func notNumber(r rune) bool { return !unicode.IsNumber(r) }

// parseChoice returns the position of name among names, whatever its letter case.
func parseChoice[T ~int](kind, name string, names []string) (T, error) {
	i := slices.Index(names, strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("unknown %s %q: choose from %s", kind, name, strings.Join(names, ", "))
	}
	return T(i), nil
}
