package main

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/overlap"
)

// corpusOverlap holds the flags of docmt corpus overlap.
type corpusOverlap struct {
	input  *corpusFlags
	test   trailingPaths
	output string
	asJSON bool
}

func newCorpusOverlapCommand() *cobra.Command {
	var o corpusOverlap
	cmd := &cobra.Command{
		Use:   "overlap TRAINING... --test PATH... [-o FILE]",
		Short: "Find a test set's sentences in training data",
		Long: `List the segments of a test set that training data contains, ignoring case, punctuation,
digits and where lines end. -o writes the test set without them.

Short lines such as "Yes." are in any corpus: they are counted, but neither listed nor removed.
--docs gives the documents of the test set.`,
		Example: `  docmt corpus overlap crawl/ news.tsv.gz --test test.en test.de --from en --to de -o 'clean.{lang}'
  docmt corpus overlap novels/ --test held-out.txt --lang ru --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: o.run,
	}
	o.input = addCorpusFlags(cmd)
	flags := cmd.Flags()
	_ = flags.MarkHidden("keep-lines") // segments are never split here
	o.test.add(flags, "test", "the test set")
	flags.StringVarP(&o.output, "output", "o", "", corpusOutputUsage)
	flags.BoolVar(&o.asJSON, "json", false, "print the counts and the segments as JSON")
	return cmd
}

func (o *corpusOverlap) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	test, training, err := o.find(ctx, o.test.take(args))
	if err != nil {
		return err
	}
	if err := checkCorpusOutputs(slices.Concat(test, training), o.output, ""); err != nil {
		return err
	}
	var documents []corpus.Document
	for _, c := range test {
		if _, err := c.Read(ctx, func(d corpus.Document) error { documents = append(documents, d); return nil }); err != nil {
			return err
		}
	}
	var report overlapReport
	from, to := test[0].Options.From, test[0].Options.To
	search := func(add func(corpus.Document) error) error {
		matches, err := overlap.Find(ctx, documents, training)
		if err != nil {
			return err
		}
		report = newOverlapReport(documents, matches, []string{from, to})
		for _, d := range overlap.Without(documents, matches) {
			err = cmp.Or(err, add(d))
		}
		return err
	}
	// The search runs inside the write, so that a bad output path fails first.
	if o.output != "" {
		err = dataset.Write(o.output, from, to, search)
	} else {
		err = search(func(corpus.Document) error { return nil })
	}
	if err != nil {
		return err
	}
	if o.asJSON {
		return writeJSON(cmd.OutOrStdout(), report)
	}
	zerolog.Ctx(ctx).Info().Msgf("%d of %d segments are in the training data; %d more are too short to count", report.Leaked, report.Segments, report.Short)
	return report.print(cmd.OutOrStdout())
}

func (o *corpusOverlap) find(ctx context.Context, paths []string) (test, training []*dataset.Corpus, err error) {
	if len(o.test.paths) == 0 {
		return nil, nil, usageError("give the test set with --test")
	}
	o.input.options.KeepLines = true
	if test, err = o.input.find(ctx, o.test.paths); err != nil {
		return nil, nil, err
	}
	options := test[0].Options
	options.DocumentIDs = ""
	training, err = dataset.Find(ctx, paths, options)
	return test, training, err
}

// overlapReport counts test segments, and lists each side that leaked.
type overlapReport struct {
	Segments int    `json:"segments"`
	Leaked   int    `json:"leaked"`
	Short    int    `json:"short"`
	Leaks    []leak `json:"leaks"`
}

type leak struct {
	Segment  int    `json:"segment"`
	Language string `json:"language"`
	Corpus   string `json:"corpus"`
	Text     string `json:"text"`
}

func newOverlapReport(test []corpus.Document, matches [][]overlap.Match, languages []string) overlapReport {
	r := overlapReport{Leaks: []leak{}}
	for _, d := range test {
		for i := range d.Source {
			sides := matches[r.Segments]
			r.Segments++
			for s, match := range sides {
				if match.Leaked() {
					r.Leaks = append(r.Leaks, leak{r.Segments, languages[s], match.Corpus, d.Sides()[s][i]})
				}
			}
			if slices.ContainsFunc(sides, overlap.Match.Leaked) {
				r.Leaked++
			} else if slices.ContainsFunc(sides, func(m overlap.Match) bool { return m.Short }) {
				r.Short++
			}
		}
	}
	return r
}

func (r overlapReport) print(out io.Writer) error {
	if len(r.Leaks) == 0 {
		return nil
	}
	return writeTable(out, []string{"segment", "language", "corpus", "text"}, func(row addRow) (err error) {
		for _, l := range r.Leaks {
			err = cmp.Or(err, row(strconv.Itoa(l.Segment), l.Language, l.Corpus, l.Text))
		}
		return err
	})
}
