// Package spelling finds what a mistyped name was meant to be.
package spelling

import (
	"math"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the first of known that is the fewest edits away from word, and how many.
func Nearest(word string, known []string) (best string, edits int) {
	edits = math.MaxInt
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(word, candidate); distance < edits {
			best, edits = candidate, distance
		}
	}
	return best, edits
}
