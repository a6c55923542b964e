package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := newBareRootCommand()
	root.AddCommand(
		newTranslateCommand(),
		newScoreCommand(),
		newAlignCommand(),
		newServeCommand(),
		newModelsCommand(),
		newEvalCommand(),
		newTrainCommand(),
		newRepairCommand(),
		newCorpusCommand(),
	)
	return root
}

// newBareRootCommand holds what all commands share: settings and logging.
func newBareRootCommand() *cobra.Command {
	var quiet, verbose bool
	root := &cobra.Command{
		Use:           "docmt",
		Short:         "Translate whole documents, and measure translations",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := applySettings(cmd); err != nil {
				return asUsageError(err)
			}
			cmd.SetContext(newLogger(cmd.ErrOrStderr(), quiet, verbose).WithContext(cmd.Context()))
			return asUsageError(errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()))
		},
	}
	flags := root.PersistentFlags()
	flags.String(configFlag, "", "read settings from this YAML, TOML or JSON `file`")
	flags.BoolVarP(&quiet, "quiet", "q", false, "log only warnings, and show no progress")
	flags.BoolVarP(&verbose, "verbose", "v", false, "log details too")
	root.MarkFlagsMutuallyExclusive("quiet", "verbose")
	return root
}
