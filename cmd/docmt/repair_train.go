package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/repair"
)

func newRepairTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train TEXT... --lang LANG --via LANG -o DIR",
		Short: "Train a repair model from text in one language",
		Long: `Make round trips of the text, and train a model to restore the consistency that they lose.
The folder is then what --repair takes. Ctrl-C saves, and the same command resumes, even after a kill.`,
		Example: `  docmt repair train novels/ plays.txt.gz --lang ru --via en -o my-repair
  docmt repair train romane/ --lang de --via en --forward google/flan-t5-small --steps 4000 -o repair-de`,
		Args: cobra.MinimumNArgs(1),
	}
	var options docmt.RepairTrainOptions
	var suites trailingPaths
	addRoundTripFlags(cmd, &options.RoundTripOptions)
	flags := cmd.Flags()
	flags.StringVarP(&options.Output, "output", "o", "", "`folder` for the model and the state of its training")
	flags.StringVar(&options.RoundTrips, "roundtrips", "", "`folder` in which to make or find the round trips (default: inside the model's)")
	flags.StringVar((*string)(&options.Method), "method", string(repair.Graft), "graft takes only variant words from round trips; plain takes them whole")
	flags.String("base", "", "`model` to start from (default: the backward one, if docmt trained it)")
	flags.String("size", "", "start from a new model of this `size`: tiny, small, base or big")
	flags.Int("steps", 0, "length of the run in steps, in place of --epochs")
	flags.Int("epochs", 0, "length of the run in passes over the text (default: 10)")
	settings := flags.StringArray("set", nil, "change a training setting: `key=value`")
	suites.add(flags, "valid-suite", "development suites, on which each checkpoint's accuracy is measured")
	cmd.MarkFlagsMutuallyExclusive("steps", "epochs")
	cmd.MarkFlagsMutuallyExclusive("base", "size")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Output == "" {
			return usageError("name a folder for the model with -o")
		}
		for _, name := range []string{"base", "size", "steps", "epochs", "seed"} {
			if flags.Changed(name) {
				options.Settings = append(options.Settings, name+"="+flags.Lookup(name).Value.String())
			}
		}
		options.Text = suites.take(args)
		options.Suites, options.Settings, options.Bar = suites.paths, append(options.Settings, *settings...), progressTerminal(cmd)
		result, err := docmt.TrainRepair(cmd.Context(), options)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: the %s weights, at %v\n", options.Output, result.Kept, result.Checkpoint)
		return err
	}
	return sharedAmongRanks(cmd)
}
