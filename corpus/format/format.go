// Package format reads a document as text in a frame. A format yields the blocks of translatable
// text, and each block can write its part of the document again around new text. Splicing every
// block's own text gives back the document.
//
// Plain text is read here, and each other format in a package below this one. Package formats
// finds them by name.
package format

import (
	"fmt"
	"io"
	"iter"
)

// Format reads one kind of document. An error ends the sequence.
type Format func(Input) iter.Seq2[Block, error]

// Input is a document to read, and what is known about it.
type Input struct {
	// Bytes is the document as it is stored.
	Bytes io.Reader
	// Name stands for the document in errors.
	Name string
	// Encoding is passed to corpus.DecodeText. Blocks, and the text they write, are always UTF-8.
	Encoding string
	// Language is the language tag of the text.
	Language string
	// TargetLanguage is that of the new text. If it is empty, the document's labels stay.
	TargetLanguage string
	// Overwrite asks a format that holds translations to have them all made again.
	Overwrite bool
	// Revise asks a format that holds translations to yield those as its text, not their sources.
	Revise bool
	// Live says that Bytes may pause, like a terminal or a pipe, and that what came before a
	// pause must not be held back.
	Live bool
	// DocumentIDs, for Lines, name the document of each line.
	DocumentIDs []string
	// Notes, if set, is told what the user should check. Formats call it through Notef.
	Notes func(Note)
}

// Note is something about a document that its user should check, such as an over-long subtitle.
type Note struct {
	// Name is that of the document.
	Name string
	// Line is the place in the source, from 1, or 0 if there is none.
	Line    int
	Message string
}

func (n Note) String() string {
	if n.Line == 0 {
		return n.Name + ": " + n.Message
	}
	return fmt.Sprintf("%s: line %d: %s", n.Name, n.Line, n.Message)
}

// Notef makes a note. A format may call it while it reads and while it splices.
func (in Input) Notef(line int, message string, args ...any) {
	if in.Notes != nil {
		in.Notes(Note{Name: in.Name, Line: line, Message: fmt.Sprintf(message, args...)})
	}
}

// Block is a stretch of a document: translatable text and the frame around it.
//
// Every block is spliced once, in order, to the same writer, and perhaps on another goroutine
// while later blocks are read. A block may keep its new text for a later one to write.
type Block struct {
	// Text is a paragraph, a heading or a line, with no line ends in it. It is empty where
	// there is only frame.
	Text string
	// Spans is the inline markup of Text, as a Builder makes it.
	Spans []Span
	// Translation, if not empty, is one that the document already has and keeps. The block is
	// then context for later ones, and is spliced with its own Text.
	Translation string
	// Line is the line on which the block starts, from 1.
	Line int
	// StartsDocument says that the text before this block is no context for it.
	StartsDocument bool
	// Splice writes the stretch with text in place of Text. It is for blocks with no Spans.
	Splice func(w io.Writer, text string) error
	// SpliceMarked, if set, is called in place of Splice, with the spans moved onto the new text.
	SpliceMarked func(w io.Writer, text Marked) error
}

// Frame returns a block with no text, which writes frame.
func Frame(frame string) Block {
	return Block{Splice: func(w io.Writer, _ string) error {
		_, err := io.WriteString(w, frame)
		return err
	}}
}

// Marked returns the block's own text with its spans.
func (b Block) Marked() Marked { return Marked{Text: b.Text, Spans: b.Spans} }

// Write splices text into the block.
func (b Block) Write(w io.Writer, text Marked) error {
	if b.SpliceMarked != nil {
		return b.SpliceMarked(w, text)
	}
	return b.Splice(w, text.Text)
}
