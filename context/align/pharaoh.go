package align

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"docmt/context/system"
)

// Pharaoh writes links as "0-0 1-2 2-1": the numbers, from zero, of a source word and a target
// word. As in other tools, these words are the runs of text between spaces. The link of a
// punctuation mark counts only if the mark stands alone.
func Pharaoh(pair system.Pair, links []system.Link) string {
	sources, targets := Fields(pair.Source), Fields(pair.Target)
	var points [][2]int
	for _, link := range links {
		target := indexOf(targets, link.Target)
		if IsWord(link.Target.Of(pair.Target)) || !IsWord(targets[target].Of(pair.Target)) {
			points = append(points, [2]int{indexOf(sources, link.Source), target})
		}
	}
	slices.SortFunc(points, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
	var written []string
	for _, point := range slices.Compact(points) {
		written = append(written, fmt.Sprintf("%d-%d", point[0], point[1]))
	}
	return strings.Join(written, " ")
}

// indexOf returns the index of the field that holds word.
func indexOf(fields []system.Range, word system.Range) int {
	return sort.Search(len(fields)-1, func(i int) bool { return fields[i].End > word.Start })
}
