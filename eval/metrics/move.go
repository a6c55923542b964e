package metrics

// move says where a phrase starts before and after it is moved.
type move struct {
	from, to, length int
}

// apply writes words, with the phrase moved, to moved.
func (m move) apply(moved, words []int32) {
	copy(moved, words)
	if m.to < m.from {
		copy(moved[m.to+m.length:], words[m.to:m.from])
	} else {
		copy(moved[m.from:], words[m.from+m.length:m.to+m.length])
	}
	copy(moved[m.to:], words[m.from:m.from+m.length])
}

// commonPrefix is the number of leading words that a and b share.
func commonPrefix(a, b []int32) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
