package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/language"

	"docmt/eval/metrics"
	"docmt/eval/report"
	"docmt/internal/atomicfile"
)

const evalMetricsHelp = `Score translations against references.

Each HYP is one system's output; with none, or with -, standard input is read. Files are plain
lines, WMT's .sgm or XML, or IWSLT's XML. BLEU, chrF and TER equal sacreBLEU's.

The default metrics are bleu, chrf, ter and ratio; with --post-edit also hter; and where the
documents are known, doc-bleu and repetition. Documents come from --docs, from the markup, or
from blank lines in the references.`

const evalMetricsExamples = `  docmt eval metrics out.de --ref ref.de
  docmt eval metrics base.de new.de --ref refA.de refB.de --test bootstrap
  docmt eval metrics *.de.txt --ref ref.de --to de --docs test.docs --metrics all --report out.html
  docmt eval metrics wmttest2022.en-de.all.xml`

const (
	allMetrics = "all"
	maxSamples = 1_000_000
)

// evalMetrics holds the flags of docmt eval metrics.
type evalMetrics struct {
	files                      metricsFiles
	names                      []string
	settings                   metrics.Settings
	tokenizer, smoothing, test string
	options                    metrics.Options
	json, sentences            bool
	report                     string
}

func newEvalMetricsCommand() *cobra.Command {
	var e evalMetrics
	cmd := &cobra.Command{
		Use:     "metrics HYP... --ref REF...",
		Short:   "Score translations with BLEU, chrF, TER and more",
		Long:    evalMetricsHelp,
		Example: evalMetricsExamples,
		RunE:    e.run,
	}
	flags := cmd.Flags()
	e.files.addFlags(flags)
	flags.StringSliceVarP(&e.names, "metrics", "m", nil, "`names` of metrics, or all: "+strings.Join(metrics.Keys(), ","))
	flags.StringVar(&e.settings.Language, "to", "", "`language` of the translations, which picks the tokenizer and the stemmer")
	flags.StringVar(&e.tokenizer, "tokenize", "", "BLEU's `tokenizer`: 13a, intl, char, zh or none (default by language, mostly 13a)")
	flags.StringVar(&e.smoothing, "smooth", "exp", "BLEU's `smoothing`: exp, floor, add-k or none")
	flags.BoolVar(&e.settings.Lowercase, "lowercase", false, "ignore letter case in BLEU and chrF")
	flags.BoolVar(&e.settings.TER.CaseSensitive, "ter-case-sensitive", false, "heed letter case in TER")
	flags.BoolVar(&e.settings.TER.Normalized, "ter-normalized", false, "split punctuation off words in TER")
	flags.BoolVar(&e.settings.TER.NoPunctuation, "ter-no-punct", false, "ignore punctuation in TER")
	flags.BoolVar(&e.settings.TER.Asian, "ter-asian-support", false, "extend --ter-normalized and --ter-no-punct to Chinese characters and punctuation")
	flags.StringVar(&e.test, "test", "", "compare each system with the first by this `test`: bootstrap, randomization or none (default bootstrap with --report)")
	flags.IntVar(&e.options.Samples, "samples", 0, "the test's `number` of samples (default 1000 for bootstrap, 10000 for randomization)")
	flags.Uint64Var(&e.options.Seed, "seed", 12345, "`seed` of the test's samples")
	flags.BoolVar(&e.sentences, "sentences", false, "print each segment's scores, as TSV or within the JSON")
	flags.BoolVar(&e.json, "json", false, "print the results as JSON")
	flags.StringVar(&e.report, "report", "", "also write an HTML report to this `file`")
	return cmd
}

func (e *evalMetrics) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	if err := e.parseChoices(); err != nil {
		return asUsageError(err)
	}
	e.files.takeArguments(ctx, args)
	if err := refuseToOverwrite(e.report, e.files.all()); err != nil {
		return err
	}
	input, err := e.files.read(ctx, cmd.InOrStdin())
	if err != nil {
		return err
	}
	if err := e.chooseMetrics(ctx, input); err != nil {
		return asUsageError(err)
	}
	comparison, err := metrics.Compare(ctx, input.set, input.outputs, e.options)
	if err != nil {
		return err
	}
	// The scores are printed first, so that a bad path for the report cannot lose them.
	err = e.print(cmd.OutOrStdout(), comparison)
	if e.report == "" {
		return err
	}
	return errors.Join(err, atomicfile.Write(e.report, report.Metrics(comparison).Write))
}

// parseChoices checks the flags that do not depend on the files.
func (e *evalMetrics) parseChoices() (err error) {
	e.options.Version = "docmt-" + version()
	if e.options.Samples < 0 || e.options.Samples > maxSamples {
		return usageError("--samples must be from 1 to %d", maxSamples)
	}
	if _, err := language.Parse(e.settings.Language); err != nil && e.settings.Language != "" {
		return usageError("--to %q is not a language code such as de or pt-BR", e.settings.Language)
	}
	if e.test == "" && e.report != "" {
		e.options.Test = metrics.Bootstrap
	} else if e.test != "" {
		if e.options.Test, err = metrics.ParseTest(e.test); err != nil {
			return err
		}
	}
	if e.tokenizer != "" {
		if e.settings.Tokenizer, err = metrics.ParseTokenizer(e.tokenizer); err != nil {
			return err
		}
	}
	for _, name := range slices.DeleteFunc(slices.Clone(e.names), isAllMetrics) {
		if _, err := e.settings.Metric(name); err != nil {
			return err
		}
	}
	e.settings.Smoothing, err = metrics.ParseSmoothing(e.smoothing)
	return err
}
