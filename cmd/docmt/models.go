package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/models/catalog"
)

func newModelsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "models", Short: "List, download, remove, export and shrink models"}
	cmd.AddCommand(newModelsListCommand(), newModelsPullCommand(), newModelsRemoveCommand(), newModelsExportCommand(), newModelsQuantizeCommand())
	return cmd
}

// withCatalog makes a command's RunE of a function that needs the catalog.
func withCatalog(do func(*cobra.Command, *catalog.Catalog, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		models, err := catalog.Open()
		if err != nil {
			return err
		}
		return do(cmd, models, args)
	}
}

func newModelsListCommand() *cobra.Command {
	var asJSON, builtIn bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the downloaded models",
		Args:  cobra.NoArgs,
		RunE: withCatalog(func(cmd *cobra.Command, models *catalog.Catalog, _ []string) error {
			list := models.List
			if builtIn {
				list = models.ListBuiltIn
			}
			entries, err := list()
			switch {
			case err != nil:
				return err
			case asJSON:
				return writeModelsJSON(cmd.OutOrStdout(), entries)
			case len(entries) == 0:
				zerolog.Ctx(cmd.Context()).Info().Msg("no models yet; try: docmt models pull --from en --to de")
				return nil
			default:
				return writeModelsTable(cmd.OutOrStdout(), entries)
			}
		}),
	}
	cmd.Flags().BoolVar(&builtIn, "builtin", false, "list the built-in models instead")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each model's folder")
	return cmd
}

func writeModelsTable(w io.Writer, entries []catalog.Entry) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MODEL\tREVISION\tSIZE\tDEFAULT FOR")
	for _, entry := range entries {
		pairs := strings.Join(pairNames(entry.DefaultFor), " ")
		fmt.Fprintf(table, "%s\t%.7s\t%s\t%s\n", entry.ID, entry.Revision, humanize.Bytes(uint64(entry.Size)), pairs)
	}
	return table.Flush()
}

func writeModelsJSON(w io.Writer, entries []catalog.Entry) error {
	type row struct {
		ID         string   `json:"id"`
		Revision   string   `json:"revision"`
		Dir        string   `json:"dir"`
		Bytes      int64    `json:"bytes"`
		DefaultFor []string `json:"default_for"`
	}
	rows := make([]row, len(entries))
	for i, entry := range entries {
		rows[i] = row{entry.ID, entry.Revision, entry.Dir, entry.Size, pairNames(entry.DefaultFor)}
	}
	return writeJSON(w, rows)
}

func pairNames(pairs []catalog.Pair) []string {
	names := make([]string, len(pairs))
	for i, pair := range pairs {
		names[i] = pair.String()
	}
	return names
}

func newModelsPullCommand() *cobra.Command {
	var from, to string
	cmd := &cobra.Command{
		Use:   "pull [HUB_ID...]",
		Short: "Download, update or repair models",
		Long: `Download, update or repair models, and print the folder of each.

With --from and --to in place of ids, choose that pair's default model afresh.
With neither, do so for every pair that has been used.`,
		Example: "  docmt models pull --from en --to de\n  docmt models pull google/flan-t5-base",
		RunE: withCatalog(func(cmd *cobra.Command, models *catalog.Catalog, ids []string) error {
			if len(ids) > 0 {
				return pullEach(cmd, ids, models.Pull)
			}
			pairs, err := pairsToPull(models, from, to)
			if err != nil {
				return asUsageError(err)
			}
			return pullEach(cmd, pairs, models.PullDefault)
		}),
	}
	cmd.Flags().StringVar(&from, "from", "", "source language, such as en")
	cmd.Flags().StringVar(&to, "to", "", "target language, such as de")
	return cmd
}

func pairsToPull(models *catalog.Catalog, from, to string) ([]catalog.Pair, error) {
	if from != "" || to != "" {
		pair, err := catalog.NewPair(from, to)
		return []catalog.Pair{pair}, err
	}
	if pairs := models.ChosenPairs(); len(pairs) > 0 {
		return pairs, nil
	}
	return nil, errors.New("name a model, or a language pair with --from and --to")
}

func pullEach[T any](cmd *cobra.Command, wanted []T, pull func(context.Context, T) (catalog.Model, error)) error {
	for _, one := range wanted {
		model, err := pull(cmd.Context(), one)
		if err != nil {
			return err
		}
		zerolog.Ctx(cmd.Context()).Info().Msgf("%s is up to date", model.ID)
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), model.Dir); err != nil {
			return err
		}
	}
	return nil
}

func newModelsRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove HUB_ID|DIR...",
		Short: "Delete downloaded models and their converted weights",
		Long: `Delete downloaded models and their converted weights.

The download cache is shared with other Hugging Face tools, which lose the model too.
For a folder, only the converted weights are deleted, never the folder.`,
		Args: cobra.MinimumNArgs(1),
		RunE: withCatalog(func(cmd *cobra.Command, models *catalog.Catalog, names []string) error {
			for _, name := range names {
				if err := models.Remove(name); err != nil {
					return err
				}
				zerolog.Ctx(cmd.Context()).Info().Msgf("removed %s from the cache", name)
			}
			return nil
		}),
	}
}
