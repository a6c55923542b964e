package main

import (
	"cmp"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/made"
)

func newCorpusMakeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "make",
		Short: "Make training examples in which context decides a word",
	}
	cmd.AddCommand(
		makesExamples(made.Pronouns, 20, "most examples for one noun", &cobra.Command{
			Use:   "pronouns PATH...",
			Short: "Make examples in which the sentence before tells a pronoun's gender",
			Long: `Find two sentences that name the same noun, and put a pronoun in its place in the second.
The text is German or French, alone (--lang) or translated from English, and need not be in documents.`,
			Example: "  docmt corpus make pronouns news.tsv --from en --to de -o pronouns.tsv",
		}),
		makesExamples(made.Address, 10_000, "most examples for one form of address", &cobra.Command{
			Use:   "address PATH...",
			Short: "Make examples in which the sentence before tells formal from informal address",
			Long: `Join two sentences that address someone in the same way, as often formally as informally.
The text is monolingual (--lang) or parallel, and need not be in documents.`,
			Example: "  docmt corpus make address chats.tsv --from en --to de -o address.tsv",
		}))
	return cmd
}

// makesExamples completes a command that writes what a maker makes of corpora.
func makesExamples(maker made.Maker, most int, mostUsage string, cmd *cobra.Command) *cobra.Command {
	var options made.Options
	var output corpusOutput
	flags := addCorpusFlags(cmd)
	cmd.Flags().StringVarP(&output.path, "output", "o", "", corpusOutputUsage)
	cmd.Flags().IntVar(&options.Most, "most", most, mostUsage)
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "seed of the choice of sentences")
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if options.Most < 1 {
			return usageError("--most must be at least 1")
		}
		corpora, err := flags.find(cmd.Context(), paths)
		if err != nil {
			return err
		}
		if err := output.check(corpora, ""); err != nil {
			return err
		}
		languages := corpora[0].Options
		if options.To = cmp.Or(languages.To, languages.From); languages.To != "" {
			options.From = languages.From
		}
		documents, err := maker(func(visit func(corpus.Document) error) error {
			return dataset.ReadAll(cmd.Context(), corpora, visit)
		}, options)
		if err != nil {
			return err
		}
		zerolog.Ctx(cmd.Context()).Info().Msgf("made %d examples", len(documents))
		return output.write(cmd.OutOrStdout(), corpora[0], dataset.Documents(func(add func(corpus.Document) error) (err error) {
			for i := 0; i < len(documents) && err == nil; i++ {
				err = add(documents[i])
			}
			return err
		}))
	}
	return cmd
}
