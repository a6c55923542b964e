package main

import (
	"github.com/spf13/cobra"
)

func newRepairCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repair",
		Short: "Make finished translations consistent, with a model trained on text in one language",
	}
	cmd.AddCommand(newRepairApplyCommand(), newRepairTrainCommand(), newRepairRoundTripCommand())
	return cmd
}
