package guard

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plainDash stands for a dash between words, where a bare hyphen would join them.
const plainDash = " - "

var punctuationPattern = regexp.MustCompile(` *[‒–—―] *|` + plainDash + `|[\pPʼ´−]`)

// plainPunctuation returns the ASCII form of a quotation mark, apostrophe or dash, or "".
func plainPunctuation(mark string) string {
	switch r := firstRune(mark); {
	case mark == plainDash || strings.ContainsAny(mark, "‒–—―"):
		return plainDash
	case strings.ContainsRune("'‘’‚‛‹›ʼ´", r):
		return "'"
	case unicode.Is(unicode.Quotation_Mark, r):
		return `"`
	case unicode.Is(unicode.Dash, r):
		return "-"
	}
	return ""
}

// typography lists, for each plain mark that the model reads, what stood in each of its places.
type typography map[string][]string

// plainTypography replaces the punctuation that the vocabulary lacks.
func (s side) plainTypography(text string) (string, typography) {
	marks := typography{}
	plainText := punctuationPattern.ReplaceAllStringFunc(text, func(mark string) string {
		plain := plainPunctuation(mark)
		// The tokenizer covers ´ only by splitting it into a space and an accent.
		if plain == "" || mark != plain && mark != "´" && s.Covers(mark) {
			return mark
		}
		marks[plain] = append(marks[plain], mark)
		return plain
	})
	if plainText == text {
		return text, nil
	}
	return strings.TrimSpace(plainText), marks
}

// restoreTypography puts the original marks back where the model kept the number of a plain one.
func (marks typography) restoreTypography(output string) string {
	output = " " + output + " " // for a dash at either end
	for _, plain := range []string{plainDash, "-", `"`, "'"} {
		pieces := strings.Split(output, plain)
		if len(pieces) != len(marks[plain])+1 {
			continue
		}
		for i, mark := range marks[plain] {
			pieces[i] += mark
		}
		output = strings.Join(pieces, "")
	}
	return strings.TrimSpace(output)
}

var looseQuote = regexp.MustCompile(`(^|\s)(["„“]) `)

// tightenQuotes removes the space that a model may write after an opening quotation mark.
func tightenQuotes(input, output string) string {
	if looseQuote.MatchString(input) {
		return output
	}
	return looseQuote.ReplaceAllString(output, "$1$2")
}

const doubleQuotes = `"“”„«»`

var (
	opensWithQuote  = regexp.MustCompile(`^[` + doubleQuotes + `]`)
	closesWithQuote = regexp.MustCompile(`[.!?…]\pZ?[` + doubleQuotes + `]$`)
	doubleQuote     = regexp.MustCompile(`[` + doubleQuotes + `]`)
)

// keepGuillemets gives French output the quotation marks at the ends of its source, which T5
// often leaves out. Output that marks speech in some other way stays as it is.
func keepGuillemets(input, output string) string {
	if strings.ContainsAny(output, `"“”`) || unicode.Is(unicode.Dash, firstRune(output)) {
		return output
	}
	lacksOne := func() bool {
		return len(doubleQuote.FindAllString(output, -1)) < len(doubleQuote.FindAllString(input, -1))
	}
	if opensWithQuote.MatchString(input) && lacksOne() && !strings.HasPrefix(output, "«") {
		output = "« " + output
	}
	if closesWithQuote.MatchString(input) && lacksOne() && strings.LastIndex(output, "»") <= strings.LastIndex(output, "«") {
		output += " »"
	}
	return output
}

// visible composes accents and drops layout hints, such as the soft hyphen, which would only
// break words up.
func (s side) visible(text string) string {
	const hints = "\u00AD\u200B\u2060\uFEFF"
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) && (strings.ContainsRune(hints, r) || !s.Covers(string(r))) {
			return -1
		}
		return r
	}, norm.NFC.String(text))
}
