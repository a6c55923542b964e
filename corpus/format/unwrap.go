package format

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Widths, in columns, that tell wrapped prose from addresses, verse and one paragraph a line.
const (
	narrowestWrap = 24  // a shorter line was ended on purpose, whatever follows it
	raggedWrap    = 40  // a line this long may break a sentence well short of the margin
	usualWrap     = 55  // from here on, a full line is wrapped even before a capital
	widestWrap    = 132 // longer lines have no margin
	// fullShare is the share of the margin that a line and the next word must pass for the line
	// to be full. People who wrap by hand do not fill every line.
	fullShare = 0.85
)

var (
	quoteMarks = regexp.MustCompile(`^(?:>+(?:[ \t]+|$))+`)
	bullet     = regexp.MustCompile(`^(?:[-*+•◦▪‣·–](?: \[[ xX]\])?|#{1,6}|\d{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.|\(\d{1,3}\)|\[\d{1,3}\]|\(?(?:\pL|[ivx]{2,4})\)|[a-z]\.)[ \t]+`)
	// bulletOrWord matches the bullets that also occur in prose: a dash, or an ordinal after the first.
	bulletOrWord = regexp.MustCompile(`^(?:–|(?:[2-9]|\d{2,3})\.|[b-z]\.)[ \t]`)
	// spacedMarks matches the punctuation that French sets off by a space, left alone on a line.
	spacedMarks = regexp.MustCompile(`^[»?!:;](?: »)?$`)
	columnGap   = regexp.MustCompile(` *\t[ \t]*| {4,}`)
)

// row is a line of plain text with its marks moved into its lead.
type row struct {
	line
	bullet string
	width  int
}

// link says what the layout shows about the end of a line.
type link int

const (
	separate    link = iota
	sentenceEnd      // a full line that ends with its sentence
	likelyWrap       // a full line that ends inside a sentence
	certainWrap      // the sentence goes on in lower case
)

// findParagraphs groups a run of lines. A line is a paragraph of its own unless the layout shows
// that it was wrapped.
func findParagraphs(lines []line, lang string) []paragraph {
	rows := parseRows(lines)
	margin := marginOf(rows)
	var paragraphs []paragraph
	for len(rows) > 0 {
		size, strongest := 1, separate
		for ; size < len(rows) && sharesLead(rows[:size], rows[size]); size++ {
			l := linkBetween(rows[size-1], rows[size], margin, lang)
			if l == separate || size == 1 && l != certainWrap && isHeading(rows[0].text, rows[1].text) {
				break
			}
			strongest = max(strongest, l)
		}
		if isWrapped(rows[:size], strongest) {
			paragraphs = append(paragraphs, rows[:size])
		} else {
			for i := range size {
				paragraphs = append(paragraphs, rows[i:i+1])
			}
		}
		rows = rows[size:]
	}
	return paragraphs
}

func parseRows(lines []line) []row {
	rows := make([]row, len(lines))
	listed := map[rune]bool{} // the kinds of bullet seen so far
	for i, l := range lines {
		r := row{line: l, width: DisplayWidth(l.lead + l.text)}
		r.moveToLead(quoteMarks.FindString(r.text))
		inSentence := i > 0 && !listed[bulletKind(r.text)] && rows[i-1].width >= raggedWrap && !LooksFinished(rows[i-1].text)
		if !inSentence || !bulletOrWord.MatchString(r.text) {
			r.bullet = bullet.FindString(r.text)
			r.moveToLead(r.bullet)
		}
		if r.bullet != "" {
			listed[bulletKind(r.bullet)] = true
		}
		rows[i] = r
	}
	return rows
}

// bulletKind is the same for all numbers, and for all letters.
func bulletKind(bullet string) rune {
	switch first, _ := utf8.DecodeRuneInString(bullet); {
	case unicode.IsDigit(first):
		return '1'
	case unicode.IsLetter(first):
		return 'a'
	default:
		return first
	}
}

func (r *row) moveToLead(marks string) {
	r.lead, r.text = r.lead+marks, r.text[len(marks):]
}

// marginOf returns the width of the widest row of several words, since a long address may stick out.
func marginOf(rows []row) int {
	margin := 0
	for _, r := range rows {
		if strings.ContainsFunc(r.text, unicode.IsSpace) || FirstPiece(r.text) != r.text {
			margin = max(margin, r.width)
		}
	}
	return margin
}

// sharesLead reports whether next is indented like a further line of the paragraph so far.
// The first line may be indented more or less than the others.
func sharesLead(soFar []row, next row) bool {
	last := soFar[len(soFar)-1]
	switch {
	case next.bullet != "" || strings.HasPrefix(last.bullet, "#"):
		return false
	case len(soFar) > 1:
		return next.lead == last.lead
	case len(next.lead) > len(last.lead) && LooksFinished(last.text):
		return false
	default:
		return strings.Count(next.lead, ">") == strings.Count(last.lead, ">")
	}
}

func linkBetween(a, b row, margin int, lang string) link {
	leftOver := spacedMarks.MatchString(b.text)
	if a.width < narrowestWrap && !strings.Contains(b.text, "://") || !isProse(a.text) || !isProse(b.text) && !leftOver {
		return separate
	}
	full := float64(a.width+1+DisplayWidth(FirstPiece(b.text))) > fullShare*float64(margin)
	ragged := a.width >= raggedWrap && margin <= widestWrap
	ended := EndsSentence(a.text, b.text, lang)
	switch {
	case (full || ragged) && (leftOver || !ended && unicode.IsLower(FirstLetter(b.text))):
		return certainWrap
	case !full || margin > widestWrap:
		return separate
	case !ended && !strings.HasSuffix(a.text, ":"):
		return likelyWrap
	case strings.HasPrefix(b.text, "—"):
		return separate // the next speaker
	default:
		return sentenceEnd
	}
}

// isWrapped reports whether rows, linked no more strongly than this, are one paragraph. Lists of
// titles and lines of chat can fill their lines too, but they are not punctuated like prose.
func isWrapped(rows []row, strongest link) bool {
	last := rows[len(rows)-1].text
	whole := LooksFinished(last) || strings.HasSuffix(last, ";") || spacedMarks.MatchString(last) || rows[0].bullet != ""
	switch strongest {
	case certainWrap:
		return whole || unicode.IsUpper(FirstLetter(rows[0].text))
	case likelyWrap:
		return whole && marginOf(rows) >= usualWrap
	default:
		return false
	}
}

// isHeading reports whether text is in Title Case, or in capitals while the next line is not.
func isHeading(text, next string) bool {
	if !strings.ContainsFunc(text, unicode.IsLower) {
		return strings.ContainsFunc(text, unicode.IsUpper) && strings.ContainsFunc(next, unicode.IsLower)
	}
	words := strings.Fields(text)
	return !unicode.IsLower(FirstLetter(words[len(words)-1])) && !strings.ContainsAny(text, ",.") &&
		!slices.ContainsFunc(words, func(word string) bool { return len(word) > len("the") && unicode.IsLower(FirstLetter(word)) })
}

// isProse is false for rules, underlines and the rows of a table.
func isProse(text string) bool {
	return FirstLetter(text) != 0 && !strings.HasPrefix(text, "|") && !hasColumns(text)
}

func hasColumns(text string) bool {
	return strings.Contains(text, "\t") || strings.Contains(text, "    ")
}
