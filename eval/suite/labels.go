package suite

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
)

// The breakdowns that several formats share.
const (
	distanceLabel  = "distance"
	pronounLabel   = "pronoun"
	typeLabel      = "error type"
	frequencyLabel = "frequency"
	originLabel    = "origin"
	senseLabel     = "sense"
)

// bins group counts as a suite's authors do.
type bins struct {
	above []int  // the bounds of the bins, ascending; each bin holds what is greater
	rest  string // the bin of counts up to the first bound, or "" for a bin each
}

var (
	sentenceDistances = bins{above: []int{3}}
	wordDistances     = bins{above: []int{15}}
	wordFrequencies   = bins{above: []int{2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000}}
	senseFrequencies  = bins{above: wordFrequencies.above[3:], rest: "0-20"}
)

func (b bins) name(count int) string {
	passed, _ := slices.BinarySearch(b.above, count)
	if passed == 0 {
		return cmp.Or(b.rest, strconv.Itoa(count))
	}
	bound := b.above[passed-1]
	if bound >= 1000 {
		return ">" + strconv.Itoa(bound/1000) + "k"
	}
	return ">" + strconv.Itoa(bound)
}

// compareLabels orders numbers and bins by size, before all other labels.
func compareLabels(a, b string) int {
	return cmp.Or(cmp.Compare(magnitude(a), magnitude(b)), cmp.Compare(a, b))
}

var binName = regexp.MustCompile(`^>?(\d+)(k?)(?:-\d+)?$`)

func magnitude(label string) float64 {
	match := binName.FindStringSubmatch(label)
	if match == nil {
		return math.Inf(1)
	}
	size, _ := strconv.ParseFloat(match[1], 64) // too many digits give +Inf
	if match[2] == "k" {
		size *= 1000
	}
	return size
}
