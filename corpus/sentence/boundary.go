package sentence

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus"
)

const (
	stops = ".!?…‽"
	// reach bounds, in bytes, every look to either side of a stop, which keeps splitting linear.
	reach = 96
)

var (
	// ending matches a run of stops with what belongs to the sentence after them: closing quotes
	// and brackets, emphasis and footnote marks, colour codes and emoji. French sets some off by a space.
	ending = regexp.MustCompile(`^([.!?…‽](?:\p{Zs}?[.!?…‽])*)` +
		`((?:["'’“‘«‹*_¹²³⁰⁴-⁹]|\[\d{1,3}\]|` + corpus.TerminalCode + `|\p{Zs}?(?:[”»›)\]]|\p{So}[\p{Sk}\x{200D}\x{FE0F}]*))*)(?:$|\s|\p{Zs})`)
	// dotted matches abbreviations such as U.S, p.m, Ph.D and J.-P, without their last stop.
	dotted = regexp.MustCompile(`^(?:\pL{1,2}\.-?)+\pL{1,2}$`)
	roman  = regexp.MustCompile(`^[IVX]+$`)
	// ordinal matches 3, 3.10 (a date) and 3.-5, but not a year.
	ordinal = regexp.MustCompile(`^\d{1,3}$|^\d{1,2}\.[-–/]?\d{1,2}$`)
)

// candidate is a place where a sentence may end.
type candidate struct {
	before  string // the sentence so far, without the stops
	stops   string
	closers string
	lead    string // the spaces, quotes and dashes before the next word
	after   string // at most reach bytes, from the next word on
}

// cuts returns the offsets at which the sentences of text end.
func (r *rules) cuts(text string) []int {
	var cuts []int
	start := 0
	for at := 0; ; {
		i := strings.IndexAny(text[at:], stops)
		if i < 0 {
			return cuts
		}
		stop := at + i
		c, ok := readCandidate(text[start:], stop-start)
		if !ok {
			at = len(text) - len(strings.TrimLeft(text[stop:], stops))
			continue
		}
		at = stop + len(c.stops) + len(c.closers)
		if r.endsSentence(c) {
			at += len(c.detachedQuote())
			cuts = append(cuts, at)
			start = at
		}
	}
}

// readCandidate fails where no space follows the stop, as inside a number or an address.
func readCandidate(text string, stop int) (candidate, bool) {
	match := ending.FindStringSubmatch(head(text[stop:]))
	if match == nil {
		return candidate{}, false
	}
	c := candidate{before: text[:stop], stops: match[1], closers: match[2]}
	rest := head(text[stop+len(c.stops)+len(c.closers):])
	if i := strings.IndexFunc(rest, isAlphanumeric); i >= 0 {
		c.lead, c.after = rest[:i], rest[i:]
	}
	return c, true
}

// detachedQuote returns the straight quote, with the space before it, that closes: " Bonjour. "
func (c candidate) detachedQuote() string {
	if strings.HasPrefix(c.lead, ` " `) && (strings.Count(c.before, `"`)+strings.Count(c.closers, `"`))%2 == 1 {
		return ` "`
	}
	return ""
}

func (r *rules) endsSentence(c candidate) bool {
	switch {
	case c.isTiedOn() || c.isInsertion() || c.isLabel():
		return false
	case c.stops == "." && !strings.ContainsAny(c.closers, `"'’”“»«`):
		return r.fullStopEnds(c)
	case c.continuesInLowerCase():
		return c.closers == "" && c.lead == " " && !c.isEllipsis() && c.writerSkipsCapitals()
	case c.isEllipsis() && c.closers == "":
		return firstWord(c.after) != "I" && !unicode.IsDigit(firstRune(c.after))
	default:
		return !r.isSpeechTag(c) && !r.names[lastWord(c.before)+c.stops]
	}
}

// fullStopEnds tells the full stop of a sentence from that of an abbreviation or a number.
func (r *rules) fullStopEnds(c candidate) bool {
	word := lastWord(c.before)
	lower := strings.ToLower(word)
	beforeNumber := unicode.IsDigit(firstRune(c.after))
	switch {
	case r.leading.has(word):
		return false
	case r.trailing.has(word):
		return !beforeNumber && !c.continuesInLowerCase() && !strings.Contains(c.lead, "(")
	case r.numbering[lower] && beforeNumber:
		return false
	case r.isAmbiguous(word):
		return r.opensSentence(c)
	default:
		return !c.continuesInLowerCase() || c.lead == " " && c.writerSkipsCapitals()
	}
}

// isAmbiguous reports whether a stop after word says nothing about the end of the sentence.
func (r *rules) isAmbiguous(word string) bool {
	return r.ambiguous.has(word) || dotted.MatchString(word) ||
		utf8.RuneCountInString(word) == 1 && unicode.IsLetter(firstRune(word)) && !r.letterWords[word] ||
		r.dottedOrdinals && (ordinal.MatchString(word) || roman.MatchString(word)) ||
		r.abbreviatedEnd != "" && strings.HasSuffix(word, r.abbreviatedEnd)
}

// opensSentence reports whether what follows would have no capital in the middle of a sentence.
func (r *rules) opensSentence(c candidate) bool {
	next := firstWord(c.after)
	if !unicode.IsUpper(firstRune(next)) || isInitial(next) && strings.HasPrefix(c.after[len(next):], ".") {
		return false
	}
	return r.openers[strings.ToLower(next)] || strings.ContainsAny(c.lead, `"“„«»—`)
}

// isSpeechTag recognises the second half of: "Stop!" Anna cried.
func (r *rules) isSpeechTag(c candidate) bool {
	if c.closers == "" || c.stops == "." || strings.TrimSpace(c.lead) != "" {
		return false
	}
	words := strings.Fields(c.after)
	for _, word := range words[:min(len(words), 4)] {
		if !unicode.IsUpper(firstRune(word)) {
			return r.speechVerbs[firstWord(word)]
		}
	}
	return false
}

// isTiedOn reports whether a no-break space, a comma or nothing at all comes next.
func (c candidate) isTiedOn() bool {
	first := firstRune(c.lead)
	return !unicode.IsSpace(first) || first == '\u00A0' || first == '\u202F' ||
		strings.ContainsRune(",;:", firstRune(strings.TrimSpace(c.lead)))
}

// isInsertion recognises (!), (?) and [...].
func (c candidate) isInsertion() bool {
	return strings.HasSuffix(c.before, "(") || strings.HasSuffix(c.before, "[")
}

// isLabel recognises the number of a list item, and punctuation that stands before any word.
func (c candidate) isLabel() bool {
	if len(c.before) > reach {
		return false
	}
	if c.stops == "." && c.closers == "" {
		return !strings.ContainsFunc(c.before, unicode.IsLetter) || roman.MatchString(strings.TrimSpace(c.before))
	}
	return !strings.ContainsFunc(c.before, isAlphanumeric)
}

func (c candidate) isEllipsis() bool {
	return !strings.ContainsAny(c.stops, "!?") && c.stops != "."
}

// continuesInLowerCase does not count names such as iPhone and d'Artagnan.
func (c candidate) continuesInLowerCase() bool {
	word, _, _ := strings.Cut(c.after, " ")
	return unicode.IsLower(firstRune(word)) && !strings.ContainsFunc(firstWord(word), unicode.IsUpper)
}

// writerSkipsCapitals reports whether this sentence began without a capital, as in a chat, so
// that a small letter after it is no sign that it goes on.
func (c candidate) writerSkipsCapitals() bool {
	return unicode.IsLower(firstRune(strings.TrimSpace(head(c.before))))
}
