// Package formats finds a document format by its name, or by the name of a file.
package formats

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/docx"
	"docmt/corpus/format/markup"
	"docmt/corpus/format/po"
	"docmt/corpus/format/subtitle"
	"docmt/corpus/format/xliff"
)

// Kind is a format that has a name.
type Kind struct {
	Name string
	// Extensions are in lower case, with their dots.
	Extensions []string
	Read       format.Format
}

var kinds = []Kind{
	{Name: "text", Extensions: []string{".txt", ".text"}, Read: format.Text},
	{Name: "lines", Read: format.Lines},
	{Name: "markdown", Extensions: []string{".md", ".markdown"}, Read: markup.Markdown},
	{Name: "html", Extensions: []string{".html", ".htm", ".xhtml"}, Read: markup.HTML},
	{Name: "srt", Extensions: []string{".srt"}, Read: subtitle.SRT},
	{Name: "vtt", Extensions: []string{".vtt"}, Read: subtitle.WebVTT},
	{Name: "docx", Extensions: []string{".docx"}, Read: docx.Read},
	{Name: "po", Extensions: []string{".po", ".pot"}, Read: po.Read},
	{Name: "xliff", Extensions: []string{".xlf", ".xliff"}, Read: xliff.Read},
}

// unsupported lists the formats whose markup would be damaged if it were translated as text.
var unsupported = []Kind{
	{Name: "subtitle", Extensions: []string{".ass", ".ssa"}},
	{Name: "XML", Extensions: []string{".xml", ".sgm", ".tmx"}},
	{Name: "data", Extensions: []string{".json", ".jsonl", ".yaml", ".yml", ".csv", ".tsv"}},
	{Name: "typesetting", Extensions: []string{".tex", ".rst", ".rtf"}},
	{Name: "office", Extensions: []string{".doc", ".odt", ".pptx", ".xlsx"}},
	{Name: "PDF", Extensions: []string{".pdf"}},
	{Name: "EPUB", Extensions: []string{".epub"}},
}

// All lists the formats that can be read.
func All() []Kind { return slices.Clone(kinds) }

// Names lists the names that ByName knows.
func Names() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Name
	}
	return names
}

// ByName returns the format of that name.
func ByName(name string) (format.Format, error) {
	for _, kind := range kinds {
		if strings.EqualFold(kind.Name, name) {
			return kind.Read, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q: choose from %s", name, strings.Join(Names(), ", "))
}

// ByPath returns the format that a file's name stands for, or nil if the name says nothing. It
// refuses the formats that it knows and cannot read.
func ByPath(path string) (format.Format, error) {
	name := strings.ToLower(path)
	if corpus.IsCompressed(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	extension := filepath.Ext(name)
	for _, kind := range slices.Concat(kinds, unsupported) {
		switch {
		case !slices.Contains(kind.Extensions, extension):
		case kind.Read == nil:
			return nil, fmt.Errorf("%s: %s files (%s) are not supported: save it as plain text, or pass --format text to translate it markup and all", path, kind.Name, extension)
		default:
			return kind.Read, nil
		}
	}
	return nil, nil
}
