package segment

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus"
	"docmt/corpus/format"
)

// placePoint puts a span that takes no words beside the translation of its neighbour.
func (f *family) placePoint(n *node) {
	at := f.besideNeighbour(n)
	if strings.HasPrefix(f.text[at:], "  ") { // the system kept the spaces on both its sides
		at++
	}
	for _, sibling := range f.parent.children {
		if sibling.placed && sibling.target.Start < at && at < sibling.target.End {
			at = sibling.target.End
		}
	}
	_, room := f.room(n)
	f.putAt(n, max(room.Start, min(at, room.End)))
}

func (f *family) putAt(n *node, offset int) {
	n.target, n.placed = corpus.Span{Start: offset, End: offset}, true
	n.takes.Start, _ = overlapping(f.target, n.target)
	n.takes.End = n.takes.Start
}

func (f *family) besideNeighbour(n *node) int {
	words, next := f.parent.takes, n.covers.Start
	switch {
	case words.Start == words.End || next == f.parent.covers.Start:
		return f.parent.target.Start
	case next >= f.parent.covers.End:
		return f.parent.target.End
	case !slices.ContainsFunc(f.source[n.covers.End:f.parent.covers.End], isWord):
		for words.End > words.Start+1 && f.target[words.End-1].isPunctuation() {
			words.End--
		}
		return f.target[words.End-1].End // a mark before the full stop stays before it
	case !n.hasWords() && f.source[next].Start == n.source.End && f.source[next-1].End < n.source.Start:
		return f.target[f.translationOf(next)].Start
	default:
		return f.target[f.translationOf(next-1)].End
	}
}

func isWord(w word) bool { return !w.isPunctuation() }

// translationOf returns the parent's target word that best stands for a source word, or for one
// near it.
func (f *family) translationOf(source int) int {
	best, least := 0, math.Inf(1)
	for i := f.parent.takes.Start; i < f.parent.takes.End; i++ {
		w := f.target[i]
		if cost := 2*math.Abs(float64(w.source-source)) - min(w.weight, 1); cost <= least {
			best, least = i, cost
		}
	}
	return best
}

// placeBreaks cuts the parent's words at the same shares as in the source, or at pauses near them.
func (f *family) placeBreaks() {
	breaks := slices.DeleteFunc(slices.Clone(f.parent.children), func(n *node) bool { return n.kind() != format.Break })
	if len(breaks) == 0 {
		return
	}
	room, _ := f.room(breaks[0])
	places := f.breakPlaces(room)
	for k, n := range breaks {
		_, bytes := f.room(n)
		switch {
		case n.covers.Start == f.parent.covers.Start:
			f.putAt(n, bytes.Start)
		case n.covers.Start == f.parent.covers.End || len(places) == 0:
			f.putAt(n, bytes.End)
			places = nil
		default:
			choice := f.bestBreak(n, places[:max(1, len(places)-(len(breaks)-1-k))])
			f.putAt(n, f.target[places[choice]-1].End)
			f.cutBefore[places[choice]], places = true, places[choice+1:]
		}
	}
}

// breakPlaces returns the words of room, after its first, that could start a line.
func (f *family) breakPlaces(room corpus.Span) []int {
	var places []int
	for i, at := room.Start+1, 0; i < room.End; i++ {
		for end := f.target[i-1].End; at < end; {
			at += len(f.text[at:]) - len(strings.TrimLeft(f.text[at:], " "))
			at += len(format.FirstPiece(f.text[at:]))
		}
		if at == f.target[i-1].End {
			places = append(places, i)
		}
	}
	return places
}

// What a place for a Break is worth, in characters of distance from its share.
const (
	pauseWorth = 10
	// samePauseWorth is for a pause where the source has one too.
	samePauseWorth = 20
	// shortWordCost keeps articles and prepositions with what follows them.
	shortWordCost = 5
	markupCost    = 10
)

func (f *family) bestBreak(n *node, places []int) (best int) {
	length := func(text string, from, to int) float64 { return float64(utf8.RuneCountInString(text[from:to])) }
	source, target := f.parent.source, f.parent.target
	share := length(f.sourceText, source.Start, n.source.Start) / length(f.sourceText, source.Start, source.End)
	wanted := share * length(f.text, target.Start, target.End)
	least, at, position := math.Inf(1), target.Start, 0.0
	for k, i := range places {
		before := f.target[i-1]
		position, at = position+length(f.text, at, before.End), before.End
		cost := math.Abs(position - wanted)
		switch {
		case isPause(before) && isPause(f.source[n.covers.Start-1]):
			cost -= samePauseWorth
		case isPause(before):
			cost -= pauseWorth
		case utf8.RuneCountInString(before.text) <= len("the"):
			cost += shortWordCost
		}
		if slices.ContainsFunc(f.parent.children, func(other *node) bool {
			return other.holds(before.source) && other.holds(f.target[i].source) && !f.fillsItsStretch(other)
		}) {
			cost += markupCost
		}
		if cost < least {
			best, least = k, cost
		}
	}
	return best
}

func isPause(w word) bool {
	r, _ := utf8.DecodeRuneInString(w.text)
	return w.isPunctuation() && (unicode.In(r, unicode.Terminal_Punctuation, unicode.Dash) || r == '…')
}
