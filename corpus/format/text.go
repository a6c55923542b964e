package format

import (
	"iter"
	"time"
)

const (
	// A run of lines with no blank line in it is held until its paragraphs are known. Past these
	// sizes it is let go at the next end of a sentence, and past twice these sizes at once.
	runLines = 500
	runBytes = 1 << 20

	// A live input that pauses this long has finished its paragraph. In the middle of a
	// sentence it is more likely to be a slow program than a person, so it gets longer.
	pauseAfterSentence = 100 * time.Millisecond
	pauseInSentence    = time.Second
)

// Text reads plain text as one document. A block is a paragraph, even if it is wrapped over
// several lines; new text is then wrapped at the same width. Blank lines, indentation, bullets,
// quote marks, the gaps between columns and line ends are frame.
func Text(in Input) iter.Seq2[Block, error] {
	return func(yield func(Block, error) bool) {
		page := layout{language: in.Language}
		for lines, err := range readRuns(in) {
			if err != nil {
				yield(Block{}, err)
				return
			}
			for _, block := range page.blocks(lines) {
				if !yield(block, nil) {
					return
				}
			}
		}
	}
}

// layout remembers the last wrapped paragraph, so that a short one that grows is wrapped like it.
type layout struct {
	language string
	wrapped  shape
}

func (l *layout) blocks(lines []line) []Block {
	var blocks []Block
	standsAlone := len(lines) == 1 || len(lines) == 2 && lines[1].text == ""
	for _, p := range findParagraphs(lines, l.language) {
		switch {
		case len(p) > 1:
			l.wrapped = p.shape()
			blocks = append(blocks, p.block(l.wrapped))
		case standsAlone && l.wrapped.fits(p[0]):
			blocks = append(blocks, p.block(l.wrapped))
		default:
			blocks = append(blocks, cells(p[0].line)...)
		}
	}
	return blocks
}

// run is consecutive lines that no paragraph reaches out of.
type run struct {
	lines []line
	bytes int
}

func (r *run) add(l line) {
	r.lines = append(r.lines, l)
	r.bytes += len(l.lead) + len(l.text) + len(l.trail)
}

func (r *run) isComplete() bool {
	last := r.lines[len(r.lines)-1].text
	exceeds := func(factor int) bool { return len(r.lines) >= factor*runLines || r.bytes >= factor*runBytes }
	return last == "" || exceeds(1) && LooksFinished(last) || exceeds(2)
}

// pause returns a channel that fires when the run has waited long enough for another line.
func (r *run) pause(live bool) <-chan time.Time {
	if !live || len(r.lines) == 0 {
		return nil
	}
	if last := r.lines[len(r.lines)-1].text; LooksFinished(last) || len(last) < narrowestWrap {
		return time.After(pauseAfterSentence)
	}
	return time.After(pauseInSentence)
}

func readRuns(in Input) iter.Seq2[[]line, error] {
	return func(yield func([]line, error) bool) {
		done := make(chan struct{})
		defer close(done)
		lines, failure := readInBackground(in, done)
		var held run
		for open := true; open; {
			var l line
			select {
			case l, open = <-lines:
				if open {
					if held.add(l); !held.isComplete() {
						continue
					}
				}
			case <-held.pause(in.Live):
			}
			if !yield(held.lines, nil) {
				return
			}
			held = run{}
		}
		if err := <-failure; err != nil {
			yield(nil, err)
		}
	}
}

// readInBackground lets the caller notice a pause. The outcome follows the last line.
func readInBackground(in Input, done <-chan struct{}) (<-chan line, <-chan error) {
	lines, failure := make(chan line), make(chan error, 1)
	go func() {
		defer close(failure)
		defer close(lines)
		for l, err := range readLines(in) {
			if err != nil {
				failure <- err
				return
			}
			select {
			case lines <- l:
			case <-done:
				return
			}
		}
	}()
	return lines, failure
}
