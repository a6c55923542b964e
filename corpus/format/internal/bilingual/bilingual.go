// Package bilingual holds what is common to the formats that keep a program's messages beside
// their translations.
package bilingual

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/language"

	"docmt/corpus"
	"docmt/corpus/format"
)

// NeedsLabel reports whether a file that gives label as the language of its translations must be
// labelled with the target language. It refuses to mix two languages in one file.
func NeedsLabel(in format.Input, label string, hasTranslations bool) (bool, error) {
	if in.TargetLanguage == "" || in.Revise {
		return false, nil
	}
	held, known := baseOf(label)
	if wanted, _ := baseOf(in.TargetLanguage); known && held == wanted {
		return false, nil
	}
	if known && hasTranslations && !in.Overwrite {
		return false, fmt.Errorf("already holds translations into %s: add to them with --to %s, or replace them all with --overwrite", label, held)
	}
	return true, nil
}

func baseOf(label string) (base language.Base, known bool) {
	label, _, _ = strings.Cut(label, "@") // sr@latin
	base, confidence := language.Make(label).Base()
	return base, confidence == language.Exact
}

// Context returns a block for a translation that the file already has.
func Context(source, translation string, line int) format.Block {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	block := format.Block{Line: line, Splice: func(io.Writer, string) error { return nil }}
	if !corpus.IsBlank(translation) && !corpus.IsBlank(source) {
		block.Text, block.Translation = words(source), words(translation)
	}
	return block
}
