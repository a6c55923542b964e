package format

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/width"
)

const tabWidth = 8

// JoinsWithoutSpace reports whether a line was broken after a hyphen or in Chinese or Japanese.
func JoinsWithoutSpace(text string) bool {
	stem, hyphenated := strings.CutSuffix(text, "-")
	last, _ := utf8.DecodeLastRuneInString(stem)
	if hyphenated {
		return unicode.IsLetter(last)
	}
	return isWide(last) && !unicode.In(last, unicode.Hangul, unicode.So)
}

// FirstPiece returns text up to the first place where a line may be broken. Of the places that
// Unicode allows (UAX #14) it takes spaces and those in Chinese or Japanese, so that no address
// or compound is broken.
func FirstPiece(text string) string {
	for rest, state := text, -1; rest != ""; {
		var segment string
		segment, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		if last, _ := utf8.DecodeLastRuneInString(segment); last == ' ' || isWide(last) && JoinsWithoutSpace(segment) {
			return strings.TrimRight(text[:len(text)-len(rest)], " ")
		}
	}
	return text
}

// DisplayWidth returns the columns that text takes in a fixed-width font.
func DisplayWidth(text string) int {
	columns := 0
	for _, r := range text {
		switch {
		case r == '\t':
			columns += tabWidth - columns%tabWidth
		case isWide(r):
			columns += 2
		case r < utf8.RuneSelf || !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return columns
}

func isWide(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}
