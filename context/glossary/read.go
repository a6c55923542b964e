package glossary

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/rs/zerolog"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

// Limits of a glossary file.
const (
	MaxBytes     = 32 << 20
	MaxTermBytes = 500
	// headerRows is how far down a header is looked for, below a title and notes.
	headerRows = 20
)

// Read reads a CSV or TSV file of terms. A header may name the columns, by language or as source and
// target; without one they are the first two. It warns, in the logger of ctx, of rows that it leaves out.
func Read(ctx context.Context, path, from, to string) (*Glossary, error) {
	content, err := readText(path)
	if err != nil {
		return nil, err
	}
	terms, halfEmpty, err := parse(content, from, to)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(halfEmpty) > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("%s: left out %d rows that lack a term or its translation, the first on line %d", path, len(halfEmpty), halfEmpty[0])
	}
	return Of(terms, from, to), nil
}

func readText(path string) (string, error) {
	file, err := corpus.OpenText(path, "")
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	switch {
	case errors.Is(err, corpus.ErrNotText):
		return "", fmt.Errorf("%s: %w: save the glossary as CSV in UTF-8", path, corpus.ErrNotText)
	case len(content) > MaxBytes:
		return "", fmt.Errorf("%s: a glossary may have at most %d MiB", path, MaxBytes>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), err
}

// row is a record that is not blank.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// worded returns the columns whose cells have letters, which leaves out margins and row numbers.
func (r row) worded() (columns []int) {
	for i, cell := range r.cells {
		if strings.ContainsFunc(cell, unicode.IsLetter) {
			columns = append(columns, i)
		}
	}
	return columns
}

// parse returns the terms, and the lines of the rows that have only one side.
func parse(content, from, to string) (terms []Term, halfEmpty []int, err error) {
	rows, err := readRows(content, separator(content), -1)
	if err != nil {
		return nil, nil, err
	}
	rows, columns, err := findColumns(rows, from, to)
	if err != nil {
		return nil, nil, err
	}
	earlier := map[string]row{}
	for _, r := range rows {
		term := Term{r.cell(columns[0]), r.cell(columns[1])}
		first, repeated := earlier[term.Source]
		switch {
		case term.Source == "" || term.Target == "":
			halfEmpty = append(halfEmpty, r.line)
		case max(len(term.Source), len(term.Target)) > MaxTermBytes:
			return nil, nil, fmt.Errorf("line %d: a term may have at most %d bytes", r.line, MaxTermBytes)
		case !repeated:
			terms, earlier[term.Source] = append(terms, term), r
		case first.cell(columns[1]) != term.Target:
			return nil, nil, fmt.Errorf("line %d: %q is %q, but on line %d it is %q: keep one", r.line, term.Source, term.Target, first.line, first.cell(columns[1]))
		}
	}
	if len(terms) == 0 {
		return nil, nil, errNoTerms
	}
	return terms, halfEmpty, nil
}

var errNoTerms = errors.New("found no terms: each row needs a term and its translation, with a comma, a semicolon or a tab between them")

// separator returns the one that splits the most of the first rows. In a tie, it is the least likely to be text.
func separator(content string) (best rune) {
	most := -1
	for _, candidate := range "\t;|," {
		rows, _ := readRows(content, candidate, 10*headerRows)
		if split := len(slices.DeleteFunc(rows, func(r row) bool { return len(r.worded()) < 2 })); split > most {
			best, most = candidate, split
		}
	}
	return best
}

// readRows returns up to limit rows, or all if it is negative. With an error it returns those before it.
func readRows(content string, separator rune, limit int) ([]row, error) {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	var rows []row
	for len(rows) != limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		line, _ := reader.FieldPos(0)
		for i, cell := range cells {
			// Lazy quotes allow a 5" disk, but also let one stray mark swallow the rows after it.
			if strings.Contains(cell, "\n") && int(reader.InputOffset()) == len(content) && strings.Count(content, `"`)%2 == 1 {
				return rows, fmt.Errorf("line %d: a quotation mark is never closed", line)
			}
			cells[i] = strings.Join(strings.Fields(cell), " ")
		}
		if strings.Join(cells, "") != "" {
			rows = append(rows, row{line, cells})
		}
	}
	return rows, nil
}

// findColumns returns the rows below any title and header, and the columns of the source and the target.
func findColumns(rows []row, from, to string) (body []row, columns [2]int, err error) {
	for i, r := range rows[:min(len(rows), headerRows)] {
		if source, target, ok := headerColumns(r.cells, from, to); ok {
			return rows[i+1:], [2]int{source, target}, nil
		}
	}
	first := slices.IndexFunc(rows, func(r row) bool { return len(r.worded()) >= 2 })
	if first < 0 {
		return nil, columns, errNoTerms
	}
	r := rows[first]
	columns = [2]int(r.worded())
	if labels := []string{r.cell(columns[0]), r.cell(columns[1])}; dataset.NamesAnotherPair(labels, from, to) {
		return nil, columns, fmt.Errorf("line %d: the columns are named %s and %s, not %s and %s", r.line, labels[0], labels[1], from, to)
	}
	return rows[first:], columns, nil
}

// headerColumns also knows the labels that only glossaries have, such as "Source term".
func headerColumns(cells []string, from, to string) (source, target int, ok bool) {
	labels := make([]string, len(cells))
	for i, cell := range cells {
		switch label := strings.ToLower(cell); label {
		case "term":
			labels[i] = "source"
		case "translation":
			labels[i] = "target"
		default:
			labels[i] = strings.TrimRight(strings.TrimSuffix(label, "term"), " _")
		}
	}
	return dataset.HeaderColumns(labels, cmp.Or(from, "source"), cmp.Or(to, "target"))
}
