package factors

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	// MaxValues is how many values of one factor get an embedding of their own.
	MaxValues = 32_000
	// minCount leaves the rarest values to teach a model what to do with one that it has never seen.
	minCount = 2
)

// Census counts the values of each factor.
type Census []map[string]int

// NewCensus returns an empty census of count factors.
func NewCensus(count int) Census {
	c := make(Census, count)
	for i := range c {
		c[i] = map[string]int{}
	}
	return c
}

// Add counts the factors of a sentence.
func (c Census) Add(text string) {
	for field := range strings.FieldsSeq(text) {
		_, values := split(field, len(c))
		for i, value := range values {
			c[i][strings.Clone(value)]++ // a key would keep its whole sentence alive
		}
	}
}

// Values returns the commonest values of each factor, for New.
func (c Census) Values() [][]string {
	var all [][]string
	for _, counts := range c {
		values := slices.DeleteFunc(slices.Collect(maps.Keys(counts)), func(value string) bool { return counts[value] < minCount })
		slices.SortFunc(values, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		all = append(all, values[:min(len(values), MaxValues)])
	}
	return all
}
