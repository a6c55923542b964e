package metrics

// levenshtein measures the exact edit distance of many texts from one pattern,
// 64 rows of the matrix at a time (Myers 1999). Symbols are small numbers from 0.
type levenshtein struct {
	length    int
	positions [][]uint64 // for each block of 64 pattern symbols and each symbol, where it occurs
	carries   []int8     // for each symbol of a text, the step along the last row of the block above
}

func newLevenshtein(pattern []int32, symbols int) *levenshtein {
	l := &levenshtein{length: len(pattern)}
	for i, symbol := range pattern {
		if i%64 == 0 {
			l.positions = append(l.positions, make([]uint64, symbols))
		}
		l.positions[i/64][symbol] |= 1 << (i % 64)
	}
	return l
}

func (l *levenshtein) distance(text []int32) int {
	l.carries = resized(l.carries, len(text))
	for i := range l.carries {
		l.carries[i] = 1
	}
	for block, positions := range l.positions {
		l.advance(text, positions, min(l.length-1-64*block, 63))
	}
	distance := l.length
	for _, step := range l.carries {
		distance += int(step)
	}
	return distance
}

// advance runs one block of rows along the text. Bit r of rises or falls says
// that the distance goes up or down by one from row r-1 to row r.
func (l *levenshtein) advance(text []int32, positions []uint64, lastRow int) {
	rises, falls := ^uint64(0), uint64(0)
	for i, symbol := range text {
		carry := uint64(l.carries[i])
		carryFall := carry >> 63
		carryRise := carry & 1 &^ carryFall

		equal := positions[symbol]
		vertical := equal | falls
		equal |= carryFall
		horizontal := ((equal&rises + rises) ^ rises) | equal
		risesAcross, fallsAcross := falls|^(horizontal|rises), rises&horizontal
		l.carries[i] = int8(risesAcross>>lastRow&1) - int8(fallsAcross>>lastRow&1)

		risesAcross, fallsAcross = risesAcross<<1|carryRise, fallsAcross<<1|carryFall
		rises, falls = fallsAcross|^(vertical|risesAcross), risesAcross&vertical
	}
}
