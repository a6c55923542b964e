// Package format reads a document as text in a frame. A format yields the blocks of translatable
// text, and each block can write its part of the document again around new text. Splicing every
// block's own text gives back the document.
package format

import (
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"docmt/corpus"
)

// Block is a stretch of a document: translatable text and the frame around it.
type Block struct {
	// Text is a paragraph, a heading or a line, with no line ends in it. It is empty where
	// there is only frame.
	Text string
	// Line is the line on which the block starts, from 1.
	Line int
	// StartsDocument says that the text before this block is no context for it.
	StartsDocument bool
	// Splice writes the stretch with text in place of Text. Every block must be spliced once,
	// in order, to the same writer.
	Splice func(w io.Writer, text string) error
}

// Input is a document to read, and what is known about it.
type Input struct {
	// Bytes is the document as it is stored.
	Bytes io.Reader
	// Name stands for the document in errors.
	Name string
	// Encoding is passed to corpus.DecodeText. Blocks, and what they write, are always UTF-8.
	Encoding string
	// Language is the language tag of the text.
	Language string
	// Live says that Bytes may pause, like a terminal or a pipe, and that what came before a
	// pause must not be held back.
	Live bool
	// DocumentIDs, for Lines, name the document of each line.
	DocumentIDs []string
}

// Format reads one kind of document in bounded memory. An error ends the sequence.
type Format func(Input) iter.Seq2[Block, error]

// kind is a format that has a name. It has no read function while it is only recognised.
type kind struct {
	name       string
	extensions []string
	read       Format
}

var kinds = []kind{
	{name: "text", extensions: []string{".txt", ".text"}, read: Text},
	{name: "lines", read: Lines},
	{name: "Markdown", extensions: []string{".md", ".markdown"}},
	{name: "HTML", extensions: []string{".html", ".htm", ".xhtml"}},
	{name: "subtitle", extensions: []string{".srt", ".vtt", ".ass", ".ssa"}},
	{name: "gettext", extensions: []string{".po", ".pot"}},
	{name: "XLIFF", extensions: []string{".xlf", ".xliff"}},
	{name: "XML", extensions: []string{".xml", ".sgm", ".tmx"}},
	{name: "data", extensions: []string{".json", ".jsonl", ".yaml", ".yml", ".csv", ".tsv"}},
	{name: "typesetting", extensions: []string{".tex", ".rst", ".rtf"}},
	{name: "office", extensions: []string{".docx", ".doc", ".odt", ".pptx", ".xlsx"}},
	{name: "PDF", extensions: []string{".pdf"}},
	{name: "EPUB", extensions: []string{".epub"}},
}

// Names lists the names that ByName knows.
func Names() []string {
	var names []string
	for _, k := range kinds {
		if k.read != nil {
			names = append(names, k.name)
		}
	}
	return names
}

// ByName returns the format of that name.
func ByName(name string) (Format, error) {
	for _, k := range kinds {
		if k.read != nil && strings.EqualFold(k.name, name) {
			return k.read, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q: choose from %s", name, strings.Join(Names(), ", "))
}

// ByPath returns the format that a file's name stands for, or nil if the name says nothing. It
// refuses the formats whose markup would be damaged if it were translated as text.
func ByPath(path string) (Format, error) {
	name := strings.ToLower(path)
	if corpus.IsCompressed(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	extension := filepath.Ext(name)
	for _, k := range kinds {
		switch {
		case !slices.Contains(k.extensions, extension):
		case k.read == nil:
			return nil, fmt.Errorf("%s: %s files (%s) are not supported: save it as plain text, or pass --format text to translate it markup and all", path, k.name, extension)
		default:
			return k.read, nil
		}
	}
	return nil, nil
}
