package subword

// merger applies byte-pair merges to a stretch of text: of all neighbours that
// together make a piece, the one with the best score first, then the leftmost.
type merger struct {
	model   *model
	text    []byte
	symbols []symbol // by the offset where each starts
	queue   heap[merge]
	// splits has, for each unused piece, the length of its left half.
	splits map[int32]int
}

// symbol is a stretch of text that has become one piece.
type symbol struct {
	previous, end int // end is 0 once the symbol is merged into its left neighbour
	node          trieNode
	frozen        bool // a user-defined piece, which never merges
}

// merge proposes to join the two symbols that cover start to end.
type merge struct {
	start, end int
	score      float32
	node       trieNode
}

// Before puts the better score first, and then the leftmost.
func (a merge) Before(b merge) bool {
	return a.score > b.score || a.score == b.score && a.start < b.start
}

func (m *model) cutBPE(w *workspace, drop dropout) {
	b := &w.merger
	b.model = m
	clear(b.splits)
	for start := 0; start < len(w.text); start += len(b.text) {
		b.text = w.text[start:]
		if !m.crossesWords { // then a word at a time gives the same pieces sooner
			b.text = b.text[:wordLength(b.text)]
		}
		b.split()
		b.mergeAll(drop)
		for at := 0; at < len(b.text); at = b.symbols[at].end {
			b.emit(w, start+at, start+b.symbols[at].end, b.symbols[at].node)
		}
	}
	b.model = nil // a pooled workspace must not keep a model alive
}

// split makes a symbol of each character and proposes the first merges.
func (b *merger) split() {
	if cap(b.symbols) < len(b.text) {
		b.symbols = make([]symbol, len(b.text))
	}
	for start, previous := 0, -1; start < len(b.text); {
		end := start + b.model.symbolLength(b.text[start:])
		node := walk(b.model.index, trieRoot, b.text[start:end])
		id := b.model.index.value(node)
		b.symbols[start] = symbol{previous, end, node, id != noID && b.model.pieces[id].kind == userPiece}
		b.propose(previous)
		start, previous = end, start
	}
}

// propose queues the merge of the symbol at start with the next, if there is one.
func (b *merger) propose(start int) {
	if start < 0 || b.symbols[start].end == len(b.text) {
		return
	}
	left := b.symbols[start]
	right := b.symbols[left.end]
	if left.frozen || right.frozen {
		return
	}
	node := walk(b.model.index, left.node, b.text[left.end:right.end])
	id := b.model.textID(node)
	if id == noID {
		return
	}
	b.queue.push(merge{start, right.end, b.model.pieces[id].score, node})
	if b.model.pieces[id].kind == unusedPiece {
		if b.splits == nil {
			b.splits = map[int32]int{}
		}
		b.splits[id] = left.end - start
	}
}

func (b *merger) mergeAll(drop dropout) {
	for len(b.queue) > 0 {
		next := b.queue.pop()
		left := &b.symbols[next.start]
		stale := left.end == 0 || left.end >= next.end || b.symbols[left.end].end != next.end
		if stale || drop.drops() {
			continue
		}
		b.symbols[left.end].end = 0
		left.end, left.node = next.end, next.node
		if next.end < len(b.text) {
			b.symbols[next.end].previous = next.start
		}
		b.propose(left.previous)
		b.propose(next.start)
	}
}

// emit adds w.text[start:end] as a span. An unused piece, which serves only as
// a step towards longer ones, is taken apart again.
func (b *merger) emit(w *workspace, start, end int, node trieNode) {
	id := b.model.textID(node)
	if id == noID || b.model.pieces[id].kind != unusedPiece {
		w.add(end, id)
		return
	}
	length, merged := b.splits[id]
	if !merged {
		w.add(end, noID)
		return
	}
	middle := start + length
	b.emit(w, start, middle, walk(b.model.index, trieRoot, w.text[start:middle]))
	b.emit(w, middle, end, walk(b.model.index, trieRoot, w.text[middle:end]))
}
