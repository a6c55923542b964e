package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/eval/suite"
	"docmt/eval/tune"
)

const evalTuneHelp = `Fit a reranker's weights to development data, and write a system file.

A SUITE is a contrastive suite, as for docmt eval suite. It shows what the weights gain. Parallel
--documents show what they cost, so give both. Never tune on what you will report.`

const evalTuneExamples = `  docmt eval tune deixis_dev.json lex_cohesion_dev.json --documents dev.tsv -o ru.yaml
  docmt eval tune pronouns.jsonl --documents dev.tsv --model my-model --lm my-lm -o mine.yaml
  docmt translate --system mine.yaml story.txt`

// evalTune holds the flags of docmt eval tune.
type evalTune struct {
	system  *systemFlags
	options docmt.TuneOptions
	output  string
	json    bool
}

func newEvalTuneCommand() *cobra.Command {
	var e evalTune
	cmd := &cobra.Command{
		Use:     "tune [SUITE...] -o FILE.yaml",
		Short:   "Fit a reranker's weights to development data",
		Long:    evalTuneHelp,
		Example: evalTuneExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.run(cmd.Context(), args, cmd.OutOrStdout())
		},
	}
	e.system = addSystemFlags(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&e.options.Documents, "documents", nil, "parallel documents at this `path`; may be repeated")
	flags.IntVar(&e.options.Sentences, "sentences", docmt.DefaultTuningSentences, "use this many sentences of the documents")
	flags.BoolVar(&e.options.NoisyChannel, "noisy-channel", false, "also weigh the reverse model, the language model's own score and length")
	flags.StringVarP(&e.output, "output", "o", "", "write the system to this `file`")
	flags.BoolVar(&e.json, "json", false, "print the results as JSON")
	_ = cmd.MarkFlagRequired("output") // it fails only for a flag that is not defined
	return cmd
}

func (e *evalTune) run(ctx context.Context, paths []string, stdout io.Writer) (err error) {
	if e.options.System, err = e.system.describeOne(false); err != nil {
		return err
	}
	inputs := slices.Concat(e.options.Documents, e.system.systems)
	for _, path := range paths {
		suites, err := suite.Load(path, "")
		if err != nil {
			return err
		}
		for _, s := range suites {
			system := &e.options.System
			system.From, system.To = cmp.Or(system.From, s.From), cmp.Or(system.To, s.To)
			e.options.Suites, inputs = append(e.options.Suites, s), append(inputs, s.Files...)
		}
	}
	if err := refuseToOverwrite(e.output, inputs); err != nil {
		return err
	}
	tuned, results, err := docmt.Tune(ctx, e.options)
	if err != nil {
		return err
	}
	if err := writeSystemFile(e.output, tuned); err != nil {
		return err
	}
	if e.json {
		return writeJSON(stdout, results)
	}
	return printTuning(stdout, results)
}

func printTuning(stdout io.Writer, results []tune.Result) error {
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "data\tmetric\titems\tbase\ttuned\tchanged")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%s\t%d\t%.2f\t%.2f\t%d\n", r.Name, r.Metric, r.Items, r.Base, r.Tuned, r.Changed)
	}
	return table.Flush()
}
