package metrics

import "math"

const (
	beamWidth   = 25 // cells on each side of the diagonal, as in sacreBLEU
	unreachable = math.MaxInt32 / 2
)

// editMatrix holds, in row i and column j, the edit distance between the first
// i words of a hypothesis and the first j of the reference. Only a band along
// the diagonal exists, so its size is linear in the lengths.
type editMatrix struct {
	reference []int32
	rows      []editRow
	trial     []editRow // the same shape, for distanceOf
}

type editRow struct {
	first int // the column of cells[0]
	cells []int32
}

func (r editRow) at(column int) int32 {
	if i := column - r.first; i >= 0 && i < len(r.cells) {
		return r.cells[i]
	}
	return unreachable
}

// newEditMatrix makes room for hypotheses of a length of at least 1.
func newEditMatrix(length int, reference []int32) *editMatrix {
	m := &editMatrix{reference: reference, rows: newBand(length, len(reference)), trial: newBand(length, len(reference))}
	top := m.rows[0].cells
	for j := 1; j < len(top); j++ {
		top[j] = top[j-1] + 1
	}
	return m
}

func newBand(length, columns int) []editRow {
	slope, width := float64(columns)/float64(length), beamWidth
	if slope/2 > beamWidth { // so steep that neighbouring rows would not touch
		width = int(math.Ceil(slope/2 + beamWidth))
	}
	rows := make([]editRow, length+1)
	rows[0].cells = make([]int32, columns+1)
	free := make([]int32, length*min(columns+1, 2*width))
	for i := 1; i <= length; i++ {
		diagonal := int(float64(i) * slope)
		first := max(0, diagonal-width)
		size := min(columns+1, diagonal+width) - first
		rows[i], free = editRow{first: first, cells: free[:size]}, free[size:]
	}
	return rows
}

// fill computes the matrix for a hypothesis and returns its edit distance.
func (m *editMatrix) fill(words []int32) int {
	return m.compute(m.rows, words, 0)
}

// distanceOf returns the edit distance of words that start as the filled-in
// hypothesis does for the first same words. The matrix stays as it is.
func (m *editMatrix) distanceOf(words []int32, same int) int {
	return m.compute(m.trial, words, same)
}

func (m *editMatrix) compute(rows []editRow, words []int32, from int) int {
	above := m.rows[from]
	for i := from; i < len(words); i++ {
		row := rows[i+1]
		left, diagonal := int32(unreachable), above.at(row.first-1)
		for k := range row.cells {
			j := row.first + k
			if j > 0 && words[i] != m.reference[j-1] {
				diagonal++
			}
			up := above.at(j)
			left = min(diagonal, up+1, left+1)
			row.cells[k], diagonal = left, up
		}
		above = row
	}
	return int(above.at(len(m.reference)))
}

// alignment is a cheapest path through an edit matrix.
type alignment struct {
	wrongInHypothesis, wrongInReference []bool
	// consumed[j] is how many hypothesis words the path has passed on reaching j reference words.
	consumed []int
}

// align traces the filled-in matrix back. Among equal paths it prefers, as
// Tercom does, to pair two words, and then to drop a word of the hypothesis.
func (m *editMatrix) align(words []int32) alignment {
	i, j := len(words), len(m.reference)
	a := alignment{make([]bool, i), make([]bool, j), make([]int, j+1)}
	for i > 0 || j > 0 {
		here := m.rows[i].at(j)
		switch {
		case i > 0 && j > 0 && here == m.rows[i-1].at(j-1)+mismatch(words[i-1], m.reference[j-1]):
			a.consumed[j] = i
			i, j = i-1, j-1
			a.wrongInHypothesis[i] = words[i] != m.reference[j]
			a.wrongInReference[j] = a.wrongInHypothesis[i]
		case i > 0 && here == m.rows[i-1].at(j)+1:
			i--
			a.wrongInHypothesis[i] = true
		default:
			a.consumed[j] = i
			j--
			a.wrongInReference[j] = true
		}
	}
	return a
}

func mismatch(a, b int32) int32 {
	if a == b {
		return 0
	}
	return 1
}
