package subword

import (
	"slices"
	"unicode/utf8"
)

// rebaseBelow is the score at which SentencePiece counts from zero again, to
// keep float32 precise enough in a long text.
const rebaseBelow = -100_000

// latticeNode describes the best path that ends at one byte of the text.
type latticeNode struct {
	score  float64
	id     int32 // of the path's last piece
	length int32 // of that piece; 0 until a path gets here
}

// cutUnigram finds the most probable sequence of pieces (Viterbi).
func (m *model) cutUnigram(w *workspace, drop dropout) {
	w.lattice = slices.Grow(w.lattice[:0], len(w.text)+1)[:len(w.text)+1]
	clear(w.lattice)
	for start := 0; start < len(w.text); {
		if w.lattice[start].score < rebaseBelow && !m.exactSums {
			rebase(w.lattice[start:])
		}
		start += m.extendPaths(w.lattice[start:], w.text[start:], drop)
	}
	w.traceBack()
}

// extendPaths continues the path at lattice[0] with each piece that text
// starts with. It returns the length of the first character.
func (m *model) extendPaths(lattice []latticeNode, text []byte, drop dropout) int {
	_, first := utf8.DecodeRune(text)
	firstIsKnown := false
	node := trieRoot
	for i, label := range text {
		if node = m.index.step(node, label); node == trieDeadEnd {
			break
		}
		id, length := m.index.value(node), i+1
		if id == noID {
			continue
		}
		switch p := &m.pieces[id]; {
		case p.kind == normalPiece && (length == first || !drop.drops()):
			m.offer(lattice, length, id, p.score)
		case p.kind == userPiece:
			m.offer(lattice, length, id, userPieceScore(length))
		default:
			continue
		}
		firstIsKnown = firstIsKnown || length == first
	}
	if !firstIsKnown {
		m.offer(lattice, first, noID, m.unknownScore)
	}
	return first
}

// userPieceScore is above every log-probability, and favours the longest.
func userPieceScore(length int) float32 { return float32(0.1 * float64(length-1)) }

// offer records a path if it beats the best so far. The earlier wins a tie.
func (m *model) offer(lattice []latticeNode, length int, id int32, score float32) {
	total := lattice[0].score + float64(score)
	if !m.exactSums {
		total = float64(float32(total))
	}
	if best := &lattice[length]; best.length == 0 || total > best.score {
		*best = latticeNode{total, id, int32(length)}
	}
}

// rebase makes the scores of all open paths relative to the first.
func rebase(lattice []latticeNode) {
	base := lattice[0].score
	for i := range min(len(lattice), maxPieceBytes) {
		lattice[i].score = float64(float32(lattice[i].score - base))
	}
}

// traceBack turns the best path to the end of the text into spans.
func (w *workspace) traceBack() {
	for end := len(w.text); end > 0; end -= int(w.lattice[end].length) {
		w.spans = append(w.spans, span{end, w.lattice[end].id})
	}
	path := w.spans
	slices.Reverse(path)
	w.spans = path[:0]
	for _, s := range path {
		w.add(s.end, s.id)
	}
}
