package main

import (
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

const corpusOutputUsage = "write to this `file`: .tsv, or .txt if monolingual; with {lang} in the name, paired files; add .gz to compress"

// corpusOutput is where a command that makes a corpus puts it.
type corpusOutput struct {
	path   string
	asJSON bool
}

func addCorpusOutput(cmd *cobra.Command) *corpusOutput {
	o := &corpusOutput{}
	cmd.Flags().StringVarP(&o.path, "output", "o", "", corpusOutputUsage)
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print the counts as a JSON list; needs -o")
	return o
}

// check fails before any work is done. table is the path of a second output, if there is one.
func (o *corpusOutput) check(inputs []*dataset.Corpus, table string) error {
	if o.asJSON && o.path == "" {
		return usageError("--json needs -o, since the corpus would go to standard output too")
	}
	return checkCorpusOutputs(inputs, o.path, table)
}

func checkCorpusOutputs(inputs []*dataset.Corpus, path, table string) error {
	outputs := dataset.OutputPaths(path, inputs[0].Options.From, inputs[0].Options.To)
	if table != "" && slices.ContainsFunc(outputs, func(output string) bool { return filepath.Clean(output) == filepath.Clean(table) }) {
		return usageError("%s is given for two outputs", table)
	}
	for _, output := range append(outputs, table) {
		for _, c := range inputs {
			if err := refuseToOverwrite(output, c.Paths()); err != nil {
				return err
			}
		}
	}
	return nil
}

// write saves documents in the languages of a corpus.
func (o *corpusOutput) write(stdout io.Writer, like *dataset.Corpus, documents dataset.Documents) error {
	if o.path == "" {
		return dataset.WriteTo(stdout, like.Options.From, like.Options.To, documents)
	}
	return dataset.Write(o.path, like.Options.From, like.Options.To, documents)
}

// addRow adds a row to a table.
type addRow func(cells ...string) error

func writeTable(out io.Writer, header []string, fill func(addRow) error) error {
	table := csv.NewWriter(out)
	table.Comma = '\t'
	err := cmp.Or(table.Write(header), fill(func(cells ...string) error { return table.Write(cells) }))
	table.Flush()
	return cmp.Or(err, table.Error())
}

// withTableFile runs fill while it saves a TSV file, or discards the rows if path is empty.
func withTableFile(path string, header []string, fill func(addRow) error) error {
	if path == "" {
		return fill(func(...string) error { return nil })
	}
	return corpus.Create(path, func(out io.Writer) error { return writeTable(out, header, fill) })
}
