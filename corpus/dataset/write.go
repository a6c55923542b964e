package dataset

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"

	"docmt/corpus"
	"docmt/internal/atomicfile"
)

// Documents passes documents to add, in order, until either fails.
type Documents func(add func(corpus.Document) error) error

// Write saves a corpus that Find reads back as the same documents: TSV under a row that names the
// languages or, if to is empty, plain text, with a blank line between documents. A name that ends
// in .gz is compressed. The file appears whole or not at all.
//
// Tabs and line ends inside a sentence become spaces. A sentence with a blank side is left out,
// and ends its document.
func Write(path, from, to string, documents Documents) error {
	if err := checkOutputName(path, languages{from, to}); err != nil {
		return err
	}
	return atomicfile.Write(path, func(file io.Writer) error {
		if !corpus.IsCompressed(path) {
			return WriteTo(file, from, to, documents)
		}
		packed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
		return cmp.Or(WriteTo(packed, from, to, documents), packed.Close())
	})
}

// checkOutputName refuses a name under which the file would be read as something else.
func checkOutputName(path string, l languages) error {
	ext := extension(path)
	switch {
	case l.parallel() && !slices.Contains([]string{"tsv", "txt", ""}, ext):
		return fmt.Errorf("%s: a parallel corpus is written as TSV: end the name in .tsv or .tsv.gz", path)
	case !l.parallel() && ext != "txt" && isDataExtension(ext):
		return fmt.Errorf("%s: a monolingual corpus is written as plain text: end the name in .txt or .txt.gz", path)
	}
	return nil
}

// WriteTo is Write for a stream.
func WriteTo(out io.Writer, from, to string, documents Documents) error {
	w := writer{out: bufio.NewWriter(out), languages: languages{from, to}}
	if err := documents(w.add); err != nil {
		return err
	}
	w.writeFirst(w.count == 1)
	return w.out.Flush()
}

// writer holds back the first document, whose form depends on whether another follows.
type writer struct {
	out       *bufio.Writer // it keeps its first error
	languages languages
	first     *corpus.Document
	count     int
}

func (w *writer) add(d corpus.Document) error {
	sides := d.Sides()
	if len(sides) != w.languages.count() || len(sides[len(sides)-1]) != len(d.Source) {
		return fmt.Errorf("a document of %d sentences and %d translations does not fit a corpus in %s", len(d.Source), len(d.Target), w.languages)
	}
	complete := func(i int) bool { return !corpus.IsBlank(d.Source[i]) && !corpus.IsBlank(sides[len(sides)-1][i]) }
	for _, run := range d.Runs(complete) {
		if w.count++; w.count == 1 {
			w.first = &corpus.Document{Source: slices.Clone(run.Source), Target: slices.Clone(run.Target)}
			continue
		}
		w.writeFirst(false)
		if err := w.out.WriteByte('\n'); err != nil {
			return err
		}
		w.writeRows(run, "")
	}
	return nil
}

// writeFirst gives a lone document an id, since pairs with no blank line are read as independent.
func (w *writer) writeFirst(alone bool) {
	if w.first == nil {
		return
	}
	label, id := "", ""
	if w.languages.parallel() {
		if alone && len(w.first.Source) > 1 {
			label, id = "\tdoc_id", "\t1"
		}
		_, _ = w.out.WriteString(w.languages[sourceSide] + "\t" + w.languages[targetSide] + label + "\n")
	}
	w.writeRows(*w.first, id)
	w.first = nil
}

func (w *writer) writeRows(d corpus.Document, suffix string) {
	for i, source := range d.Source {
		if d.Target == nil {
			_, _ = w.out.WriteString(unbroken.Replace(source) + "\n")
		} else {
			_, _ = w.out.WriteString(tsvCell(source) + "\t" + tsvCell(d.Target[i]) + suffix + "\n")
		}
	}
}

var unbroken = strings.NewReplacer("\t", " ", "\r", " ", "\n", " ")

// tsvCell quotes only the text that splitCells would otherwise unquote.
func tsvCell(text string) string {
	text = strings.TrimSpace(unbroken.Replace(text))
	if inner, ok := unquote(text); ok && strings.Contains(inner, `"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
