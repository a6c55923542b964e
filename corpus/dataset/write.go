package dataset

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"docmt/corpus"
)

// Documents passes documents to add, in order, until either fails.
type Documents func(add func(corpus.Document) error) error

// Write saves a corpus that Find reads back as the same documents: TSV under a row that names the
// languages or, if to is empty, plain text, with a blank line between documents. A name that ends
// in .gz is compressed. The file appears whole or not at all.
//
// Tabs and line ends inside a sentence become spaces. A sentence with a blank side is left out,
// and ends its document. A name with {lang} in it gives a file of plain lines for each language.
func Write(path, from, to string, documents Documents) error {
	paths := OutputPaths(path, from, to)
	if len(paths) == 1 {
		return writeFile(paths[0], from, to, documents)
	}
	return writeFile(paths[sourceSide], from, "", func(addSource func(corpus.Document) error) error {
		return writeFile(paths[targetSide], to, "", func(addTarget func(corpus.Document) error) error {
			return documents(inRuns(languages{from, to}, func(d corpus.Document) error {
				return cmp.Or(addSource(corpus.Document{Source: d.Source}), addTarget(corpus.Document{Source: d.Target}))
			}))
		})
	})
}

// OutputPaths returns the files that Write makes.
func OutputPaths(path, from, to string) []string {
	const placeholder = "{lang}"
	paths := []string{strings.ReplaceAll(path, placeholder, from)}
	if to != "" && strings.Contains(path, placeholder) {
		paths = append(paths, strings.ReplaceAll(path, placeholder, to))
	}
	return paths
}

func writeFile(path, from, to string, documents Documents) error {
	if err := checkOutputName(path, languages{from, to}); err != nil {
		return err
	}
	return corpus.Create(path, func(file io.Writer) error { return WriteTo(file, from, to, documents) })
}

// checkOutputName refuses a name under which the file would be read as something else.
func checkOutputName(path string, l languages) error {
	ext := extension(path)
	switch {
	case l.parallel() && !slices.Contains([]string{"tsv", "txt", ""}, ext):
		return fmt.Errorf("%s: a parallel corpus is written as TSV: end the name in .tsv or .tsv.gz, or put {lang} in it for paired files", path)
	case !l.parallel() && ext != "txt" && isDataExtension(ext):
		return fmt.Errorf("%s: a monolingual corpus is written as plain text: end the name in .txt or .txt.gz", path)
	}
	return nil
}

// WriteTo is Write for a stream.
func WriteTo(out io.Writer, from, to string, documents Documents) error {
	w := writer{out: bufio.NewWriter(out), languages: languages{from, to}}
	if err := documents(inRuns(w.languages, w.add)); err != nil {
		return err
	}
	w.writeFirst(w.count == 1)
	return w.out.Flush()
}

// inRuns checks each document, and passes on its runs of sentences that have no blank side.
func inRuns(l languages, add func(corpus.Document) error) func(corpus.Document) error {
	return func(d corpus.Document) error {
		sides := d.Sides()
		last := sides[len(sides)-1]
		if len(d.Source) > 0 && len(sides) != l.count() || len(last) != len(d.Source) {
			return fmt.Errorf("a document of %d sentences and %d translations does not fit a corpus in %s", len(d.Source), len(d.Target), l)
		}
		for _, run := range d.Runs(func(i int) bool { return !corpus.IsBlank(d.Source[i]) && !corpus.IsBlank(last[i]) }) {
			if err := add(run); err != nil {
				return err
			}
		}
		return nil
	}
}

// writer holds back the first document, whose form depends on whether another follows.
type writer struct {
	out       *bufio.Writer // it keeps its first error
	languages languages
	first     *corpus.Document
	count     int
}

func (w *writer) add(d corpus.Document) error {
	if w.count++; w.count == 1 {
		w.first = &corpus.Document{Source: slices.Clone(d.Source), Target: slices.Clone(d.Target)}
		return nil
	}
	w.writeFirst(false)
	err := w.out.WriteByte('\n')
	w.writeRows(d, "")
	return err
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
