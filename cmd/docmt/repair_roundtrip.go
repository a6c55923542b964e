package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/corpus/dataset"
)

func newRepairRoundTripCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "roundtrip TEXT... --lang LANG --via LANG -o DIR",
		Short: "Translate text into another language and back, a sentence at a time",
		Long: `Translate each sentence alone into another language, sample translations back, and say how much
consistency that loses. The same command resumes, even after a kill; run it several times at once
to share the work.

The folder serves "repair train --roundtrips", and is a corpus of back-translated documents for
"train --data".`,
		Example: `  docmt repair roundtrip novels/ --lang ru --via en -o trips
  docmt train concat-2to2 --data trips --from en --to ru --base builtin/en-ru -o context-model`,
		Args: cobra.MinimumNArgs(1),
	}
	var options docmt.RoundTripOptions
	addRoundTripFlags(cmd, &options)
	output := cmd.Flags().StringP("output", "o", "", "`folder` for the round trips")
	asJSON := cmd.Flags().Bool("json", false, "print the measurements as JSON")
	cmd.RunE = func(cmd *cobra.Command, text []string) error {
		if options.Text = text; *output == "" {
			return usageError("name a folder for the round trips with -o")
		}
		loss, err := docmt.MakeRoundTrips(cmd.Context(), *output, options)
		if err != nil {
			return err
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), loss)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %v\n", *output, loss)
		return err
	}
	return sharedAmongRanks(cmd)
}

func addRoundTripFlags(cmd *cobra.Command, o *docmt.RoundTripOptions) {
	flags := cmd.Flags()
	flags.StringVar(&o.Language, "lang", "", "`language` of the text, such as ru")
	flags.StringVar(&o.Via, "via", "", "`language` to translate it through, such as en")
	flags.StringVar(&o.Forward, "forward", "", "`model` from --lang into --via (default: the pair's)")
	flags.StringVar(&o.Backward, "backward", "", "`model` from --via back into --lang (default: the pair's)")
	flags.IntVar(&o.Samples, "samples", docmt.DefaultSamples, "translations back of each sentence")
	flags.Float64Var(&o.Temperature, "temperature", docmt.DefaultTemperature, "temperature at which they are drawn")
	flags.IntVar(&o.Every, "every", 1, "translate only one shard of the text in `N`; training shifts the rest as those were shifted")
	flags.Uint64Var(&o.Seed, "seed", 1, "seed of all that is drawn")
	flags.StringVar(&o.Reading.DocumentIDs, "docs", "", "`file` with a document id for each line")
	flags.StringVar((*string)(&o.Reading.Boundaries), "boundaries", string(dataset.Auto), "where documents end: auto or files")
	flags.BoolVar(&o.Reading.KeepLines, "keep-lines", false, "do not split lines into sentences")
	flags.StringVar(&o.Reading.Encoding, "encoding", "", "`encoding` of text that is not UTF-8")
	flags.StringVar(&o.Device, "device", "auto", "auto, cpu or cuda")
	flags.IntVar(&o.Threads, "threads", 0, "CPU threads (default: all)")
}
