package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/eval/combine"
	"docmt/eval/metrics"
)

// evalCombine holds the flags of docmt eval combine.
type evalCombine struct {
	references           trailingPaths
	method               string
	weights, saveWeights string
	language, encoding   string
	output               string
}

func newEvalCombineCommand() *cobra.Command {
	var e evalCombine
	cmd := &cobra.Command{
		Use:   "combine HYP... [-o FILE]",
		Short: "Make one translation from several systems' outputs",
		Long: `Combine several systems' translations of one text, and write a line for each segment.

The network method votes word by word; mbr picks one system's sentence whole. Both work as they
are, and better with weights that were tuned on BLEU: give --ref and --save-weights on a
development set, then --weights on new text. Files are as for eval metrics.`,
		Example: `  docmt eval combine a.de b.de c.de -o combined.de
  docmt eval combine dev/{a,b,c}.de --ref dev/ref.de --save-weights weights.json
  docmt eval combine test/{a,b,c}.de --weights weights.json -o combined.de`,
		Args: cobra.MinimumNArgs(1),
		RunE: e.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&e.method, "method", "", "`method`: network or mbr (default that of --weights, or network)")
	flags.StringVar(&e.weights, "weights", "", "use the weights in this `file`")
	flags.StringVar(&e.saveWeights, "save-weights", "", "tune the weights and save them in this `file`; the translation is then written only with -o")
	e.references.add(flags, "ref", "references to tune on")
	flags.StringVar(&e.language, "to", "", "`language` of the translations, which picks BLEU's tokenizer for tuning")
	flags.StringVar(&e.encoding, "encoding", "", "`encoding` of files that are not UTF-8 and have no byte order mark")
	flags.StringVarP(&e.output, "output", "o", "", "write the translation to this `file`")
	return cmd
}

func (e *evalCombine) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	hypotheses := e.references.take(args)
	if err := e.checkFlags(slices.Concat(hypotheses, e.references.paths, []string{e.weights})); err != nil {
		return err
	}
	input, err := e.read(cmd.InOrStdin(), hypotheses)
	if err != nil {
		return err
	}
	weights, err := e.firstWeights(ctx, input.outputs)
	if err != nil {
		return err
	}
	var segments []string
	if e.saveWeights == "" {
		segments, err = combine.Combine(ctx, input.outputs, weights)
	} else {
		segments, err = e.tune(ctx, input, weights)
	}
	write := func(out io.Writer) error {
		_, err := io.WriteString(out, strings.Join(segments, "\n")+"\n")
		return err
	}
	switch {
	case err != nil:
		return err
	case e.output != "":
		return corpus.Create(e.output, write)
	case e.saveWeights != "":
		return nil
	}
	return write(cmd.OutOrStdout())
}

func (e *evalCombine) checkFlags(inputs []string) error {
	switch {
	case len(e.references.paths) > 0 && e.saveWeights == "":
		return usageError("--ref is for tuning: say where the weights go with --save-weights")
	case e.output != "" && filepath.Clean(e.output) == filepath.Clean(e.saveWeights):
		return usageError("%s is given for two outputs", e.output)
	}
	method := combine.Method(cmp.Or(e.method, string(combine.Network)))
	return cmp.Or(asUsageError(method.Validate()), refuseToOverwrite(e.output, inputs), refuseToOverwrite(e.saveWeights, inputs))
}

func (e *evalCombine) read(stdin io.Reader, hypotheses []string) (metricsInput, error) {
	files := textFiles{stdin: stdin, encoding: e.encoding, read: map[string][]dataset.Text{}}
	texts := metricsTexts{hypotheses: files.texts(hypotheses, dataset.Hypothesis), references: files.texts(e.references.paths, dataset.Reference)}
	if e.saveWeights != "" && len(texts.references) == 0 {
		texts.references = files.marked(hypotheses, dataset.Reference)
	}
	switch {
	case files.err != nil:
		return metricsInput{}, files.err
	case len(texts.hypotheses) < 2:
		return metricsInput{}, usageError("give the outputs of at least two systems")
	case e.saveWeights != "" && len(texts.references) == 0:
		return metricsInput{}, usageError("give the references to tune on with --ref")
	}
	return texts.align()
}

func (e *evalCombine) firstWeights(ctx context.Context, outputs []metrics.Output) (combine.Weights, error) {
	if e.weights == "" {
		return combine.Untuned(cmp.Or(combine.Method(e.method), combine.Network), outputs), nil
	}
	weights, err := combine.LoadWeights(e.weights)
	if err != nil {
		return weights, err
	}
	if e.method != "" && combine.Method(e.method) != weights.Method {
		return weights, usageError("%s is for --method %s, not %s", e.weights, weights.Method, e.method)
	}
	if weights, err = weights.For(outputs); err != nil {
		return weights, fmt.Errorf("%s: %w", e.weights, err)
	}
	for s, output := range outputs {
		if saved := &weights.Systems[s].Name; *saved != output.Name {
			zerolog.Ctx(ctx).Info().Msgf("%s gets the weights of %s", output.Name, *saved)
			*saved = output.Name
		}
	}
	return weights, nil
}

func (e *evalCombine) tune(ctx context.Context, input metricsInput, start combine.Weights) ([]string, error) {
	bleu := metrics.BLEU{Tokenizer: metrics.TokenizerFor(cmp.Or(e.language, input.language))}
	if bleu.Tokenizer == metrics.Tokenizer13a && input.set.Unspaced() {
		return nil, usageError("the references are in a script without spaces: give their language with --to")
	}
	var tuning combine.Tuning
	err := corpus.Create(e.saveWeights, func(out io.Writer) (err error) {
		if tuning, err = combine.Tune(ctx, input.outputs, input.set, bleu, start); err != nil {
			return err
		}
		zerolog.Ctx(ctx).Info().Msgf("BLEU on the tuning set went from %.2f to %.2f", tuning.Before, tuning.After)
		return writeJSON(out, tuning.Weights)
	})
	return tuning.Segments, err
}
