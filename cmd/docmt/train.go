package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"docmt"
	"docmt/models/train/recipe"
)

func newTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train RECIPE|FILE.yaml --data PATH... --from LANG --to LANG -o DIR",
		Short: "Train a model, or fine-tune one",
		Long: `Train a model on parallel documents, from scratch or from --base, and write it to a folder
that --model takes. Ctrl-C saves, and the same command resumes, even after a kill.

The recipes are ` + strings.Join(recipe.Names(), ", ") + `.
--show prints every setting that --set can change.`,
		Example: `  docmt train sentence --data train --valid dev --from en --to de --size tiny -o my-model
  docmt train concat-2to2 --base google-t5/t5-small --set adapter.rank=16 \
      --data talks.tsv news/ --from en --to de -o my-adapter`,
		Args: cobra.MinimumNArgs(1),
	}
	var options docmt.TrainOptions
	var show bool
	flags := addRecipeFlags(cmd)
	cmd.Flags().StringVarP(&options.Output, "output", "o", "", "`folder` for the model and the state of its training")
	cmd.Flags().StringVar(&options.Device, "device", "auto", "auto, cpu or cuda")
	cmd.Flags().IntVar(&options.Threads, "threads", 0, "CPU threads (default: all)")
	cmd.Flags().BoolVar(&show, "show", false, "print the settings as YAML, and train nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Recipe, err = flags.load(args); err != nil {
			return asUsageError(err)
		}
		if show {
			return options.Recipe.Write(cmd.OutOrStdout())
		}
		if options.Output == "" {
			return usageError("name a folder for the model with -o")
		}
		options.Bar = progressTerminal(cmd)
		result, err := docmt.Train(cmd.Context(), options)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: the %s weights, at %v\n", options.Output, result.Kept, result.Checkpoint)
		return err
	}
	return sharedAmongRanks(cmd)
}

// progressTerminal returns where to draw a bar, or nil unless a person is watching.
func progressTerminal(cmd *cobra.Command) io.Writer {
	file, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || zerolog.Ctx(cmd.Context()).GetLevel() > zerolog.InfoLevel {
		return nil
	}
	return file
}
