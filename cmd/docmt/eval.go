package main

import "github.com/spf13/cobra"

func newEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Measure translations and the systems that make them",
	}
	cmd.AddCommand(newEvalSuiteCommand(), newEvalMetricsCommand(), newEvalConsistencyCommand(), newEvalTuneCommand(), newEvalCombineCommand())
	return cmd
}
