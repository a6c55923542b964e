package variant

import (
	"slices"
	"unicode/utf8"

	"docmt/corpus/word"
)

// Words of one stem share at least shortestStem letters, and go on for at most longestEnding.
const shortestStem, longestEnding = 2, 4

// link pairs a word of a sentence with the one in its place in another version.
type link struct {
	own, other word.Word
}

// align links the words that are the same, or may be variants, keeping their order.
func (l language) align(own, other []word.Word) []link {
	ownKinds, otherKinds := l.pronounKinds(own), l.pronounKinds(other)
	likeness := func(i, j int) int32 {
		switch a, b := own[i].Lower, other[j].Lower; {
		case a == b:
			return 3
		case ownKinds[i] != "" && otherKinds[j] != "", sameStem(a, b):
			return 2
		case own[i].Capitalised() && other[j].Capitalised():
			return 1
		}
		return 0
	}
	// best holds the likeness of the best alignment of the words from i and from j on.
	width := len(other) + 1
	best := make([]int32, (len(own)+1)*width)
	for i := range slices.Backward(own) {
		for j := range slices.Backward(other) {
			at := i*width + j
			best[at] = max(best[at+1], best[at+width], best[at+width+1]+likeness(i, j))
		}
	}
	var links []link
	for i, j := 0, 0; i < len(own) && j < len(other); {
		switch at, alike := i*width+j, likeness(i, j); {
		case alike > 0 && best[at] == best[at+width+1]+alike:
			links, i, j = append(links, link{own[i], other[j]}), i+1, j+1
		case best[at] == best[at+1]:
			j++
		default:
			i++
		}
	}
	return links
}

func (l language) pronounKinds(words []word.Word) []Kind {
	kinds := make([]Kind, len(words))
	for i, w := range words {
		kinds[i] = l.pronouns[w.Lower]
	}
	return kinds
}

func sameStem(a, b string) bool {
	stem := word.CommonStart(a, b)
	return stem >= shortestStem && max(letters(a), letters(b))-stem <= longestEnding
}

func letters(text string) int { return utf8.RuneCountInString(text) }
