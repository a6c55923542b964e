package metrics

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAlignWords(t *testing.T) {
	for name, test := range map[string]struct {
		hypothesis, reference string
		shifted               []int32
		partners              []int
	}{
		"replaced": {"axc", "abc", []int32{0, 1, 2}, []int{0, 1, 2}},
		"inserted": {"xaybz", "ab", []int32{0, 1, 2, 3, 4}, []int{1, 3}},
		"missing":  {"b", "abc", []int32{0}, []int{-1, 0, -1}},
		"shifted":  {"deabc", "abcde", []int32{2, 3, 4, 0, 1}, []int{0, 1, 2, 3, 4}},
		"empty":    {"", "a", []int32{}, []int{-1}},
	} {
		shifted, partners := AlignWords([]rune(test.hypothesis), []rune(test.reference))
		assert.Equal(t, test.shifted, shifted, name)
		assert.Equal(t, test.partners, partners, name)
	}
}
