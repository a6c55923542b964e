package guard

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// numberStyle is how a language writes 1,234.5. The zero value is for one whose numbers cannot be
// compared: it is unknown, has digits of its own, or counts in myriads.
type numberStyle struct{ group, decimal string }

var styleSample = regexp.MustCompile(`^1\D+\d+(\D+)\d+(\D+)5$`)

func numberStyleOf(tag language.Tag) numberStyle {
	base, _ := tag.Base()
	m := styleSample.FindStringSubmatch(message.NewPrinter(tag).Sprint(number.Decimal(1234567.5)))
	if m == nil || tag.IsRoot() || slices.Contains([]string{"zh", "ja", "ko"}, base.String()) {
		return numberStyle{}
	}
	return numberStyle{group: m[1], decimal: m[2]}
}

// neutralGroups part thousands in any language.
const neutralGroups = " '’\u00A0\u2009\u202F"

var (
	// numberPattern also takes dates and versions, and the X of a stand-in.
	numberPattern = regexp.MustCompile(`X?(?:\d{1,3}(?:[` + neutralGroups + `]\d{3})+\b|\d+)(?:[.,]\d+)*`)
	digitRun      = regexp.MustCompile(`\d+`)
)

// numeral is digits as they stand in a sentence.
type numeral struct {
	span
	text string
	// groups and fraction are set if it can be read as one quantity.
	groups   []string
	fraction string
	// suffixed says that a letter follows, as in 1990s.
	suffixed bool
}

func (s numberStyle) find(text string) []numeral {
	var found []numeral
	for _, m := range numberPattern.FindAllStringIndex(text, -1) {
		n := numeral{span: span{start: m[0], end: m[1]}, text: text[m[0]:m[1]], suffixed: unicode.IsLetter(firstRune(text[m[1]:]))}
		if n.text[0] == 'X' {
			continue
		}
		whole, fraction, _ := strings.Cut(n.text, s.decimal)
		groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(s.group+neutralGroups, r) })
		isGrouped := len(groups[0]) <= 3 && groups[0][0] != '0' && !slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })
		if all := strings.Join(groups, "") + fraction; all == n.digits() && (len(groups) == 1 || isGrouped) {
			n.groups, n.fraction = groups, fraction
		}
		found = append(found, n)
	}
	return found
}

func (n numeral) parts() []string { return digitRun.FindAllString(n.text, -1) }

func (n numeral) digits() string { return strings.Join(n.parts(), "") }

// value is the same for all ways to write one quantity, and empty for a date or a version.
func (n numeral) value() string {
	if n.groups == nil {
		return ""
	}
	return strings.TrimLeft(strings.Join(n.groups, ""), "0") + "." + strings.TrimRight(n.fraction, "0")
}

// in returns a quantity as another language writes it, and anything else as it is.
func (n numeral) in(s numberStyle) string {
	if n.groups == nil {
		return n.text
	}
	return strings.TrimSuffix(strings.Join(n.groups, s.group)+s.decimal+n.fraction, s.decimal)
}

// mayBeThousands reports whether a decimal such as 384.091 could be a whole number. Those who learned
// English abroad write them so.
func (n numeral) mayBeThousands() bool {
	return len(n.groups) == 1 && len(n.groups[0]) <= 3 && n.text[0] != '0' && len(n.fraction) == 3 && strings.Contains(n.text, ".")
}

// numberCheck compares the numbers of a sentence with those of its translation.
type numberCheck struct{ from, to numberStyle }

func (g *guard) numbers() numberCheck { return numberCheck{g.source.numbers, g.target.numbers} }

// mend returns output with the right separators in each number whose digits are right, and the
// numbers of input that it has changed or lost.
func (c numberCheck) mend(input, output string) (mended string, lost []string) {
	if c.from.decimal == "" || c.to.decimal == "" || !strings.ContainsFunc(input, unicode.IsDigit) {
		return output, nil
	}
	written := c.to.find(output)
	take := func(matches func(numeral) bool) (numeral, bool) {
		i := slices.IndexFunc(written, matches)
		if i < 0 {
			return numeral{}, false
		}
		taken := written[i]
		written = slices.Delete(written, i, i+1)
		return taken, true
	}
	given := c.from.find(input)
	missing := slices.DeleteFunc(slices.Clone(given), func(n numeral) bool {
		_, found := take(func(w numeral) bool { return w.value() == n.value() && (n.groups != nil || w.text == n.text) })
		return found
	})
	var wrong []numeral
	missing = slices.DeleteFunc(missing, func(n numeral) bool {
		w, found := take(func(w numeral) bool { return w.digits() == n.digits() })
		// A copy is right unless it reads as another quantity, as 1,234 does in German.
		isOtherReading := n.mayBeThousands() && len(w.groups) == 2
		if found && (w.text != n.text || w.groups != nil) && !isOtherReading {
			w.text = n.in(c.to)
			wrong = append(wrong, w)
		}
		return found
	})
	slices.SortFunc(wrong, func(a, b numeral) int { return b.start - a.start })
	for _, w := range wrong {
		output = output[:w.start] + w.text + output[w.end:]
	}
	return output, append(unaccounted(missing, written), doubled(given, written)...)
}

// mostDigitsInWords is the length of the longest number that a translation may spell out.
const mostDigitsInWords = 2

// doubled returns the long numbers of given that are among those left over in a translation too.
func doubled(given, spare []numeral) (numbers []string) {
	for _, n := range given {
		if len(n.digits()) > mostDigitsInWords && slices.ContainsFunc(spare, func(w numeral) bool { return w.text == n.text }) {
			numbers = append(numbers, n.text)
		}
	}
	return numbers
}

// unaccounted returns the missing numbers that are not dates, times or years in another form. A
// small one may be written in words, unless some other number has appeared.
func unaccounted(missing, written []numeral) (lost []string) {
	var spare []string
	for _, w := range written {
		spare = append(spare, w.parts()...)
	}
	missing = slices.DeleteFunc(missing, func(n numeral) bool {
		rest := slices.Clone(spare)
		for _, part := range n.parts() {
			i := slices.IndexFunc(rest, func(other string) bool { return sameOnClockOrCalendar(part, other, n.suffixed) })
			// Groups with a plain space between them may be two numbers: "on May 5 100 people came".
			if len(n.groups) > 1 && !strings.Contains(n.text, " ") || i < 0 && part != "00" {
				return false
			}
			if i >= 0 {
				rest = slices.Delete(rest, i, i+1)
			}
		}
		spare = rest
		return true
	})
	invented := slices.ContainsFunc(spare, func(part string) bool { return part != "00" })
	for _, n := range missing {
		if invented || len(n.digits()) > mostDigitsInWords && !n.suffixed {
			lost = append(lost, n.text)
		}
	}
	return lost
}

// sameOnClockOrCalendar accepts 05 for 5, 17 for 5 p.m., 2019 for the 19 of 2018-19 and 90 for 1990s.
func sameOnClockOrCalendar(source, target string, suffixed bool) bool {
	const hours = 24
	a, errA := strconv.Atoi(source)
	b, errB := strconv.Atoi(target)
	return errA == nil && errB == nil && (a == b || max(a, b) <= hours && a%(hours/2) == b%(hours/2) ||
		len(source) == 2 && len(target) == 4 && a == b%100 || suffixed && len(source) == 4 && len(target) == 2 && a%100 == b)
}

// spans returns where text has any of the given numbers.
func (c numberCheck) spans(text string, numbers []string) []span {
	if len(numbers) == 0 {
		return nil
	}
	var spans []span
	for _, n := range c.from.find(text) {
		if slices.Contains(numbers, n.text) {
			spans = append(spans, n.span)
		}
	}
	return spans
}

// localise has the stand-ins for those numbers come back as the target language writes them.
func (c numberCheck) localise(all standIns, numbers []string) {
	for i, s := range all {
		if slices.Contains(numbers, s.original) {
			all[i].original = c.from.find(s.original)[0].in(c.to)
		}
	}
}
