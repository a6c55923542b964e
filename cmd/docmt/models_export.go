package main

import (
	"errors"

	"github.com/spf13/cobra"

	"docmt/models"
)

func newModelsExportCommand() *cobra.Command {
	return writesFolder((*models.Checkpoint).ExportMarian, &cobra.Command{
		Use:   "export MODEL -o DIR",
		Short: "Write a trained model in the Hugging Face Marian layout",
		Long: `Write a post-norm sentence model as a folder that transformers loads as a MarianMTModel,
and that CTranslate2 converts. An adapter is merged into its base.`,
		Example: "  docmt models export my-model -o my-marian",
	})
}

func newModelsQuantizeCommand() *cobra.Command {
	return writesFolder((*models.Checkpoint).Quantize, &cobra.Command{
		Use:   "quantize MODEL -o DIR",
		Short: "Write a trained model in int8, at a quarter of the size",
		Long: `Write a copy of a trained model with its matrices in int8, and without the state of its training.
The copy translates and fine-tunes like the original.`,
		Example: "  docmt models quantize my-model -o my-small-model",
	})
}

// writesFolder completes a command that writes a model in another form.
func writesFolder(write func(*models.Checkpoint, string) error, cmd *cobra.Command) *cobra.Command {
	output := cmd.Flags().StringP("output", "o", "", "new `folder` to write")
	_ = cmd.MarkFlagRequired("output") // fails only for a flag that does not exist
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		checkpoint, err := models.Open(cmd.Context(), args[0], "", "")
		if err != nil {
			return err
		}
		return errors.Join(write(checkpoint, *output), checkpoint.Close())
	}
	return cmd
}
