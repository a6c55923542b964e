package segment

import (
	"cmp"
	"math"
	"slices"

	"docmt/corpus"
	"docmt/corpus/format"
)

// placer moves the spans of one sentence onto its translation.
type placer struct {
	sourceText, text string
	source, target   []word
	// kept marks the placeholders of target that a Verbatim span has taken.
	kept []bool
}

func place(out *format.Builder, sentence string, s part, translation Translation) {
	placeholders := map[string]bool{}
	var offsets []int
	var ordered []string
	for _, g := range s.tags {
		offsets = append(offsets, g.at-s.Start)
		placeholders[g.placeholder] = true
		if g.placeholder != "" && g.Span.Ordered {
			ordered = append(ordered, g.placeholder)
		}
	}
	p := &placer{sourceText: sentence, text: translation.Text}
	p.source, p.target = cutAtTags(findWords(sentence, placeholders), findWords(p.text, placeholders), offsets)
	p.kept = make([]bool, len(p.target))
	restoreOrder(p.target, ordered)
	linkWords(p.source, p.target, translation.Links)

	root := newTree(s, p.source)
	root.target, root.takes = corpus.Span{End: len(p.text)}, corpus.Span{End: len(p.target)}
	p.placeChildren(root)
	p.write(out, root)
}

// restoreOrder makes placeholders that are filled by position change places until they are in order.
func restoreOrder(target []word, ordered []string) {
	next := 0
	for i, w := range target {
		if next < len(ordered) && slices.Contains(ordered, w.text) {
			target[i].text = ordered[next]
			next++
		}
	}
}

// family is a span's children while they share out its target words.
type family struct {
	*placer
	parent *node
	// taken marks the words that a child has, and cutBefore those that follow a Break.
	taken, cutBefore map[int]bool
}

// placeChildren places the least free spans first: those that run on into other sentences, Breaks,
// those that keep their order, and then the others from the shortest up.
func (p *placer) placeChildren(parent *node) {
	if len(parent.children) == 0 {
		return
	}
	f := &family{placer: p, parent: parent, taken: map[int]bool{}, cutBefore: map[int]bool{}}
	for _, child := range parent.children {
		if child.isPinned() {
			f.placePinned(child)
		}
	}
	f.placeBreaks()
	queue := slices.Clone(parent.children)
	slices.SortStableFunc(queue, func(a, b *node) int { return cmp.Compare(f.freedom(a), f.freedom(b)) })
	for _, child := range queue {
		if !child.placed && child.hasWords() {
			f.placeOnWords(child)
		}
	}
	for _, child := range parent.children {
		if !child.placed {
			f.placePoint(child)
		}
		p.placeChildren(child)
	}
	slices.SortStableFunc(parent.children, func(a, b *node) int {
		return cmp.Or(a.target.Start-b.target.Start, a.target.End-b.target.End)
	})
}

func (f *family) freedom(n *node) int {
	if n.ordered || f.fillsItsStretch(n) {
		return 0
	}
	return n.covers.End - n.covers.Start
}

// fillsItsStretch reports whether Markup covers all of its parent, or all between two Breaks.
func (f *family) fillsItsStretch(n *node) bool {
	starts, ends := n.covers.Start == f.parent.covers.Start, n.covers.End == f.parent.covers.End
	for _, sibling := range f.parent.children {
		if sibling.kind() == format.Break {
			starts, ends = starts || sibling.covers.Start == n.covers.Start, ends || sibling.covers.Start == n.covers.End
		}
	}
	return starts && ends && n.kind() == format.Markup
}

// room returns the words and bytes within which a child must lie, given the siblings placed so far.
func (f *family) room(n *node) (words, bytes corpus.Span) {
	words, bytes = f.parent.takes, f.parent.target
	keepsOrder, before := n.ordered || f.fillsItsStretch(n), true
	for _, sibling := range f.parent.children {
		switch binds := sibling.placed && (sibling.isPinned() || keepsOrder && sibling.ordered); {
		case sibling == n:
			before = false
		case binds && before:
			words.Start, bytes.Start = max(words.Start, sibling.takes.End), max(bytes.Start, sibling.target.End)
		case binds:
			words.End, bytes.End = min(words.End, sibling.takes.Start), min(bytes.End, sibling.target.Start)
		}
	}
	return words, bytes
}

func (f *family) take(n *node, words corpus.Span) {
	n.takes, n.placed = words, true
	n.target = corpus.Span{Start: f.target[words.Start].Start, End: f.target[words.End-1].End}
	for i := words.Start; i < words.End; i++ {
		f.taken[i] = true
	}
}

// gain is what a span wins by taking a target word. Punctuation counts for little.
func (f *family) gain(n *node, i int) float64 {
	const punctuationShare, slight = 0.2, 0.01
	w := f.target[i]
	switch holds := n.holds(w.source); {
	case w.isPunctuation() && holds && f.source[w.source].isPunctuation():
		return punctuationShare * w.weight
	case w.isPunctuation():
		return -slight
	case holds:
		return w.weight
	default:
		return -w.weight
	}
}

// placePinned gives a span the best run of words at the edge where it goes on.
func (f *family) placePinned(n *node) {
	room, bytes := f.room(n)
	best, bestGain, gain := 0, 0.0, 0.0
	for size := 1; size <= room.End-room.Start; size++ {
		i := room.End - size
		if !n.opened {
			i = room.Start + size - 1
		}
		if gain += f.gain(n, i); gain > bestGain || n.covers == f.parent.covers {
			best, bestGain = size, gain
		}
	}
	n.placed = true
	if n.opened {
		n.takes, n.target = corpus.Span{Start: room.End - best, End: room.End}, corpus.Span{Start: bytes.End, End: bytes.End}
	} else {
		n.takes, n.target = corpus.Span{Start: room.Start, End: room.Start + best}, corpus.Span{Start: bytes.Start, End: bytes.Start}
	}
	if best == 0 {
		return
	}
	if f.take(n, n.takes); n.opened {
		n.target.End = bytes.End
	} else {
		n.target.Start = bytes.Start
	}
}

// placeOnWords leaves a span unplaced if it finds no word.
func (f *family) placeOnWords(n *node) {
	room, _ := f.room(n)
	if n.kind() == format.Verbatim {
		for i := room.Start; i < room.End && !n.placed; i++ {
			if f.target[i].text == n.tag.placeholder && !f.taken[i] {
				f.take(n, corpus.Span{Start: i, End: i + 1})
				f.kept[i] = true
			}
		}
		return
	}
	gain := func(i int) float64 { return f.gain(n, i) }
	if f.fillsItsStretch(n) {
		gain = func(int) float64 { return 1 }
	}
	if words, found := f.bestRun(room, gain); found {
		f.take(n, words)
	} else if i, found := f.nearestWord(n, room); found && !f.startsInsideWord(n) {
		f.take(n, corpus.Span{Start: i, End: i + 1})
	}
}

// bestRun returns the run of free words with the greatest gain, if any gains.
func (f *family) bestRun(room corpus.Span, gain func(int) float64) (best corpus.Span, found bool) {
	start, sum, bestSum := room.Start, 0.0, 0.0
	for i := room.Start; i < room.End; i++ {
		if f.taken[i] {
			sum = 0
			continue
		}
		if sum <= 0 || f.cutBefore[i] {
			start, sum = i, 0
		}
		if sum += gain(i); sum > bestSum {
			best, bestSum = corpus.Span{Start: start, End: i + 1}, sum
		}
	}
	return best, bestSum > 0
}

// nearestWord finds a word for a span that no free word is linked to, since a hyperlink with no
// text is lost to its reader. It prefers a word whose source is close and whose link is unsure.
func (f *family) nearestWord(n *node, room corpus.Span) (nearest int, found bool) {
	least := math.Inf(1)
	for i := room.Start; i < room.End; i++ {
		w := f.target[i]
		if f.taken[i] || w.isPlaceholder || w.isPunctuation() {
			continue
		}
		cost := float64(max(n.covers.Start-w.source, w.source-n.covers.End+1)) + w.weight
		if slices.ContainsFunc(f.parent.children, func(other *node) bool { return !other.placed && other.holds(w.source) }) {
			cost += float64(len(f.source))
		}
		if cost < least {
			nearest, least, found = i, cost, true
		}
	}
	return nearest, found
}

// startsInsideWord recognises an ending, such as that of 19ᵗʰ, which a translation may not have.
func (f *family) startsInsideWord(n *node) bool {
	i := n.covers.Start
	return i > 0 && f.source[i-1].End == f.source[i].Start && !f.source[i-1].isPunctuation() && !f.source[i].isPunctuation() &&
		!format.JoinsWithoutSpace(f.source[i-1].text)
}
