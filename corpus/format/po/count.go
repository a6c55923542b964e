package po

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"docmt/corpus/format/internal/bilingual"
)

var (
	countPlaceholder = regexp.MustCompile(`^%.*[diu]$|(?i)[({](?:n|num\w*|count)[)}:]|^%n$`)
	digits           = regexp.MustCompile(`\d+`)
)

func placeholders(text string) []string { return bilingual.Placeholder.FindAllString(text, -1) }

// example is a plural message with a number in place of its count. A model that reads "5 files"
// gives the noun the form that 5 takes, which it cannot do for "%d files".
type example struct {
	text        string
	number      string
	placeholder string
}

// newExample fails unless it is clear which placeholder is the count.
func newExample(source string, numbers []int) (_ example, ok bool) {
	counts := placeholders(source)
	if len(counts) > 1 {
		counts = slices.DeleteFunc(counts, func(p string) bool { return !countPlaceholder.MatchString(p) })
	}
	if len(counts) != 1 || len(numbers) == 0 {
		return example{}, false
	}
	e := example{number: strconv.Itoa(numbers[0]), placeholder: counts[0]}
	e.text = strings.Replace(source, e.placeholder, e.number, 1)
	back, ok := e.generalize(e.text, source)
	return e, ok && back == source
}

// generalize puts the placeholder back into a translation of the example. It fails if the model
// spelt the number out, moved it past another placeholder of source, or wrote a percent sign.
func (e example) generalize(translation, source string) (_ string, ok bool) {
	masked := bilingual.Placeholder.ReplaceAllStringFunc(translation, func(p string) string { return strings.Repeat("%", len(p)) })
	found := slices.DeleteFunc(digits.FindAllStringIndex(masked, -1), func(m []int) bool { return masked[m[0]:m[1]] != e.number })
	if len(found) != 1 {
		return "", false
	}
	general := translation[:found[0][0]] + e.placeholder + translation[found[0][1]:]
	return general, slices.Equal(placeholders(general), placeholders(source)) && strings.Count(general, "%") == strings.Count(source, "%")
}
