// Package markup reads HTML and Markdown, which may hold HTML.
//
// Both are scanned into tokens that point into the source. The tokens of a paragraph make a run,
// and a run whose text changes replaces its own bytes. All other bytes are copied.
package markup

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"docmt/corpus/format"
)

// document is a source and the parts of it that may change.
type document struct {
	source string
	edits  []*edit
	// runs are in the order of reading, but an attribute comes before the text around it.
	runs []*run
	// kept is the memory that the runs take, in tokens.
	kept int
}

const (
	// maxKept bounds the memory of a document, which may be hundreds of times its size.
	maxKept = 4_000_000
	// runCost is what a run takes beside its tokens.
	runCost = 5
)

var errTooMuchMarkup = fmt.Errorf("has more than the limit of %d tags and texts, of which a paragraph counts for %d: split it", maxKept, runCost)

// edit replaces bytes of the source, once it is made. Those of an attribute lie inside a run's.
type edit struct {
	start, end int
	text       string
	made       bool
}

func (d *document) replace(start, end int, text string) {
	d.edits = append(d.edits, &edit{start: start, end: end, text: text, made: true})
}

// render returns a stretch of the source with the edits made so far.
func (d *document) render(start, end int) string {
	var out strings.Builder
	first, _ := slices.BinarySearchFunc(d.edits, start, func(e *edit, offset int) int { return e.start - offset })
	for _, e := range d.edits[first:] {
		if e.start >= end {
			break
		}
		if e.made && e.start >= start {
			out.WriteString(d.source[start:e.start] + e.text)
			start = e.end
		}
	}
	out.WriteString(d.source[start:end])
	return out.String()
}

// blocks returns one for each run, which keeps its new text, and then one that writes everything.
func (d *document) blocks() []format.Block {
	slices.SortStableFunc(d.edits, func(a, b *edit) int { return a.start - b.start })
	lines, counter := make(map[*edit]int, len(d.edits)), lineCounter{source: d.source}
	for _, e := range d.edits {
		lines[e] = counter.lineAt(e.start)
	}
	blocks := make([]format.Block, 0, len(d.runs)+1)
	for _, r := range d.runs {
		blocks = append(blocks, r.block(lines[&r.edit]))
	}
	return append(blocks, format.Block{Splice: func(w io.Writer, _ string) error {
		_, err := io.WriteString(w, d.render(0, len(d.source)))
		return err
	}})
}

// lineCounter numbers the lines at offsets that never decrease.
type lineCounter struct {
	source       string
	at, lineEnds int
}

func (c *lineCounter) lineAt(offset int) int {
	for ; c.at < offset; c.at++ {
		if b := c.source[c.at]; b == '\n' || b == '\r' && !strings.HasPrefix(c.source[c.at:], "\r\n") {
			c.lineEnds++
		}
	}
	return c.lineEnds + 1
}

func lineAt(source string, offset int) int {
	return (&lineCounter{source: source}).lineAt(offset)
}
