package format

import (
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"docmt/corpus"
)

// Lines reads one block for each line. A document ends at a blank line or, if the input has
// DocumentIDs, where the id changes.
func Lines(in Input) iter.Seq2[Block, error] {
	return func(yield func(Block, error) bool) {
		count, afterBlank := 0, true
		for l, err := range readLines(in) {
			if err != nil {
				yield(Block{}, err)
				return
			}
			block := l.block()
			block.StartsDocument = afterBlank
			if ids := in.DocumentIDs; ids != nil && count < len(ids) {
				block.StartsDocument = count == 0 || ids[count] != ids[count-1]
			} else if ids != nil && l.text != "" {
				yield(Block{}, fmt.Errorf("%s: line %d has no document id: there are only %d", in.Name, l.number, len(ids)))
				return
			}
			if !yield(block, nil) {
				return
			}
			count, afterBlank = count+1, l.text == ""
		}
		if count < len(in.DocumentIDs) {
			yield(Block{}, fmt.Errorf("%s: has %d lines, but there are %d document ids", in.Name, count, len(in.DocumentIDs)))
		}
	}
}

// line is a line of the input: lead + text + trail + end.
type line struct {
	number int
	lead   string // indentation, and in plain text any marks that open the line
	text   string
	trail  string
	end    string
}

func readLines(in Input) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		text, err := corpus.DecodeText(in.Bytes, in.Name, in.Encoding)
		if err != nil {
			yield(line{}, err)
			return
		}
		scanner := corpus.NewLineScanner(text, in.Name)
		for scanner.Scan() {
			whole := scanner.Text()
			rest := strings.TrimLeftFunc(whole, unicode.IsSpace)
			body := strings.TrimRightFunc(rest, unicode.IsSpace)
			l := line{number: scanner.Number(), lead: whole[:len(whole)-len(rest)], text: body, trail: rest[len(body):], end: scanner.End()}
			if !yield(l, nil) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			yield(line{}, err)
		}
	}
}

func (l line) block() Block {
	return Block{Text: l.text, Line: l.number, Splice: func(w io.Writer, text string) error {
		_, err := io.WriteString(w, l.lead+OneLine(text)+l.trail+l.end)
		return err
	}}
}

var lineEnds = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// OneLine turns line ends into spaces, so that new text cannot add lines to its frame.
func OneLine(text string) string { return lineEnds.Replace(text) }
