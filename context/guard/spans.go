package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"docmt/corpus"
)

// span is a stretch of a sentence, in bytes, that the model must not see.
type span struct {
	start, end int
	// ornament says that it plays no part in the grammar, as an emoji or a tag.
	ornament bool
}

// longestWord is the number of bytes past which a run of letters is data, not language.
const longestWord = 100

const (
	// addressTail stops at punctuation that needs no space after it.
	addressTail = `[^\s\pZ\p{Cc}<>"“”„«»—，。、；：！？（）「」]`
	// nameLetter leaves out the scripts in which a name would run on into the sentence around it.
	nameLetter = `(?:[^\PL` + unspaced + `]|[\pM\pN_])`
	namePart   = nameLetter + `+(?:-+` + nameLetter + `+)*`
)

// literalPattern matches text that is meant for a machine. Earlier alternatives win.
var literalPattern = regexp.MustCompile(strings.Join([]string{
	`(?P<address>` + strings.Join([]string{
		`\b(?i:[a-z][a-z0-9+]*://|www\.|mailto:)` + addressTail + `+`,
		`(?:` + nameLetter + `(?:` + nameLetter + `|[.%+'-]){0,63}|\B)@` + namePart + `(?:\.` + namePart + `)*`, // e-mail address or @handle
		nameLetter + `-*` + namePart + `(?:\.` + namePart + `)*\.[a-z]{2,}\b(?:/` + addressTail + `*)?`,         // host or file name
		`(?:\b[A-Za-z]:\\|\\\\|~/|\B/[\w.-]+/)` + addressTail + `*`,                                             // path
	}, "|") + `)`,
	`(?P<ornament></?[A-Za-z][\w:-]*(?:\s[^<>=]*=[^<>]*)?\s*/?>|\\[nrt]|` + corpus.TerminalCode + `)`,
	`[$%#]?(?:\{\{[^{}]*\}\}+|\{%[^{}]*%\}|\{[\pL\pN_.$\[\]-]*(?:[:!,][^{}]*)?\})`,
	`%[A-Z_]{2,}%|%%`,
	`%(?:\d+\$|\(\w+\))?[-+#0]*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[zjtL])?[sSdiufFeEgGxXocpqrv@]`,
	`\B\+\d{1,3}(?: ?\(\d{1,4}\)\d*)?(?:[ -]\d{2,}){2,}`, // telephone number
	`_{3,}|\.{5,}|[-=*~…]{4,}`, // a blank to fill in, a leader or a rule
	`%\d+|\B\$[A-Za-z_]\w*|&#?\w+;|\\\w+`,
	"\\B`[^`']+`",
	`(?:\b(?:[kcm]m|ft|[A-Za-z])|\d*)\p{No}+`, // the tokenizer would turn 10² into 102
}, "|"))

var (
	addressGroup  = literalPattern.SubexpIndex("address")
	ornamentGroup = literalPattern.SubexpIndex("ornament")
	wordPattern   = regexp.MustCompile(`\pL[\pL\pM]*`)
)

// findSpans returns, in order, what to hide of a sentence.
func (g *guard) findSpans(text string, hideNames bool) []span {
	return mergeSpans(text, slices.Concat(literalSpans(text), g.symbolSpans(text), g.wordSpans(text, hideNames)))
}

// mergeSpans puts spans in order, and makes one of neighbours.
func mergeSpans(text string, spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	var merged []span
	for _, next := range spans {
		if n := len(merged); n > 0 {
			last := &merged[n-1]
			if next.end <= last.end {
				continue
			}
			if next.start <= last.end || strings.TrimSpace(text[last.end:next.start]) == "" {
				last.end, last.ornament = next.end, last.ornament && next.ornament
				continue
			}
		}
		merged = append(merged, next)
	}
	return merged
}

// Literals returns the bytes of text that are meant for a machine, and that the guards hide.
func Literals(text string) []corpus.Span {
	var found []corpus.Span
	for _, s := range literalSpans(text) {
		found = append(found, corpus.Span{Start: s.start, End: s.end})
	}
	return found
}

// literalSpans finds addresses, placeholders, tags, colour codes and code.
func literalSpans(text string) []span {
	var spans []span
	for _, m := range literalPattern.FindAllStringSubmatchIndex(text, -1) {
		s := span{start: m[0], end: m[1], ornament: m[2*ornamentGroup] >= 0}
		if m[2*addressGroup] >= 0 {
			s.end = s.start + len(trimAddress(text[s.start:s.end]))
		}
		// "5%ige" and "50%off" are percentages.
		percentage := text[s.start] == '%' && unicode.IsDigit(lastRune(text[:s.start])) && unicode.IsLetter(firstRune(text[s.end:]))
		if !percentage {
			spans = append(spans, s)
		}
	}
	return spans
}

// trimAddress gives the punctuation after an address back to the sentence.
func trimAddress(address string) string {
	strayBrackets := strings.Count(address, ")") - strings.Count(address, "(")
	return strings.TrimRightFunc(address, func(r rune) bool {
		if r == ')' {
			strayBrackets--
			return strayBrackets >= 0
		}
		return strings.ContainsRune(".,;:!?'’]…", r)
	})
}

// layoutSigns are in most vocabularies, but models drop them or take them for words.
const layoutSigns = "©®|•→←↑↓"

// symbolSpans finds emoji and the signs that the model cannot copy, each with the digits it touches.
func (g *guard) symbolSpans(text string) []span {
	var spans []span
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		emoji := isEmoji(cluster)
		if !emoji && !strings.ContainsAny(cluster, layoutSigns) && g.canCopy(cluster) {
			continue
		}
		s := span{start: clusters.Start(), end: clusters.End(), ornament: true}
		if !emoji {
			s.start = len(strings.TrimRightFunc(text[:s.start], unicode.IsDigit))
			s.end += len(leadingNumber.FindString(text[s.end:]))
			s.ornament = s.end-s.start == len(cluster)
		}
		spans = append(spans, s)
	}
	return spans
}

var leadingNumber = regexp.MustCompile(`^\d+(?:[.,]\d+)*`)

// isEmoji reports whether a grapheme cluster is an emoji or some other picture. Even the few that a
// vocabulary has are hidden, as models tend to drop them.
func isEmoji(cluster string) bool {
	const firstPicture, emojiForm, keycap = '\u2100', "\uFE0F", "\u20E3"
	r := firstRune(cluster)
	return r >= firstPicture && unicode.Is(unicode.So, r) || strings.ContainsAny(cluster, emojiForm+keycap)
}

// canCopy reports whether the model can carry a sign over, or a plainer form of it. Letters are
// judged by the word, in wordSpans.
func (g *guard) canCopy(cluster string) bool {
	switch r := firstRune(cluster); {
	case unicode.IsLetter(r), unicode.IsSpace(r), unicode.Is(unicode.Cf, r):
		return true
	case plainPunctuation(string(r)) != "":
		return true
	case unicode.IsPunct(r):
		return g.source.Covers(cluster)
	default:
		return g.source.Covers(cluster) && g.target.Covers(cluster)
	}
}

// wordSpans finds the words that the model can read in no spelling, and if asked, every name that
// it could read only respelt.
func (g *guard) wordSpans(text string, hideNames bool) []span {
	var spans []span
	for _, m := range readingUnit.FindAllStringIndex(text, -1) {
		word := text[m[0]:m[1]]
		hide := len(word) > longestWord || g.source.latin && strings.ContainsFunc(word, isOtherScript)
		if !hide && !g.source.Covers(word) {
			hide = !g.source.Covers(g.readable(word)) || hideNames && g.isName(word)
		}
		if hide {
			spans = append(spans, span{start: m[0], end: m[1]})
		}
	}
	return spans
}

// unspaced lists the scripts that put no space between words.
const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}`

// readingUnit matches a word, or one character of a script that does not show its words.
var readingUnit = regexp.MustCompile(`[` + unspaced + `]\pM*|(?:[^\PL` + unspaced + `]\pM*)+`)

func isOtherScript(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Common)
}

// firstRune and lastRune return utf8.RuneError for the empty string.
func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func isAlphanumeric(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.Nd) }

func hasLetters(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }
