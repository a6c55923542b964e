package main

import (
	"errors"

	"github.com/spf13/cobra"

	"docmt/models"
)

func newModelsExportCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "export MODEL -o DIR",
		Short: "Write a trained model in the Hugging Face Marian layout",
		Long: `Write a post-norm sentence model as a folder that transformers loads as a MarianMTModel,
and that CTranslate2 converts. An adapter is merged into its base.`,
		Example: "  docmt models export my-model -o my-marian",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			checkpoint, err := models.Open(cmd.Context(), args[0], "", "")
			if err != nil {
				return err
			}
			return errors.Join(checkpoint.ExportMarian(output), checkpoint.Close())
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "new `folder` to write")
	_ = cmd.MarkFlagRequired("output") // fails only for a flag that does not exist
	return cmd
}
