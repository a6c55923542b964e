package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/eval/report"
	"docmt/eval/suite"
	"docmt/internal/atomicfile"
)

const evalSuiteHelp = `Measure consistency with contrastive test suites.

A system scores each item's true translation and its distractors, and is right only if the true
one is strictly best. With --generate it translates, and its words are judged.

A PATH is a folder of suites or any file of one, in its authors' format, plain or gzipped:
Voita's deixis, cohesion and ellipsis sets, DiscEvalMT, ContraPro, the large English-French
pronoun set, ContraCAT, LingEval97, distil-lingeval, ContraWSD and MuCoW. A suite of your own is
JSON Lines:

  {"context": [{"source": "I have a cat.", "target": "Ich habe eine Katze."}],
   "source": "It sleeps.", "correct": "Sie schläft.", "wrong": ["Er schläft."]}

A NAME is downloaded from its authors on first use; --list shows the names.`

const evalSuiteExamples = `  docmt eval suite deixis lex-cohesion
  docmt eval suite contrapro --every 8 --system a.yaml --system b.yaml --report out.html
  docmt eval suite contrapro --export lines/
  docmt eval suite contrapro --scores marian.scores --maximize`

// evalSuite holds the flags of docmt eval suite.
type evalSuite struct {
	system               *systemFlags
	scores, translations []string
	maximize, generate   bool
	every                int
	export, report       string
	json, list           bool
	mirror, encoding     string
}

func newEvalSuiteCommand() *cobra.Command {
	var e evalSuite
	cmd := &cobra.Command{
		Use:     "suite PATH|NAME...",
		Short:   "Measure consistency with contrastive test suites",
		Long:    evalSuiteHelp,
		Example: evalSuiteExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.run(cmd.Context(), args, cmd.OutOrStdout())
		},
	}
	e.system = addSystemFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&e.generate, "generate", false, "translate each item and judge the words, in place of scoring")
	flags.IntVar(&e.every, "every", 1, "take only every `N`th item")
	flags.StringVar(&e.export, "export", "", "write the lines for another toolkit to this `folder`, and stop")
	flags.StringArrayVar(&e.scores, "scores", nil, "judge another toolkit's scores in this `file`, lowest best; repeat to compare")
	flags.BoolVar(&e.maximize, "maximize", false, "the highest of --scores is best, as with log-probabilities")
	flags.StringArrayVar(&e.translations, "translations", nil, "judge another toolkit's translations in this `file`; repeat to compare")
	flags.BoolVar(&e.json, "json", false, "print the results as JSON")
	flags.StringVar(&e.report, "report", "", "also write an HTML report to this `file`")
	flags.BoolVar(&e.list, "list", false, "list the suites that a name downloads")
	flags.StringVar(&e.mirror, "mirror", suite.GitHub, "download named suites from this `URL`")
	flags.StringVar(&e.encoding, "encoding", "", "`encoding` of files that are not UTF-8 and have no byte order mark")
	cmd.MarkFlagsMutuallyExclusive("scores", "translations", "export", "model", "system")
	cmd.MarkFlagsMutuallyExclusive("scores", "generate")
	cmd.MarkFlagsMutuallyExclusive("export", "report")
	return cmd
}

func (e *evalSuite) run(ctx context.Context, args []string, stdout io.Writer) error {
	switch {
	case e.list:
		return listSuites(stdout)
	case len(args) == 0:
		return usageError("give a suite's path or name; --list shows the names")
	case e.every < 1:
		return usageError("--every must be at least 1")
	case len(args) > 1 && len(e.answerFiles()) > 0:
		return usageError("a file of scores or translations belongs to one suite, but %d were given", len(args))
	}
	suites, err := e.load(ctx, args)
	if err != nil {
		return err
	}
	if e.export != "" {
		return e.exportLines(ctx, suites)
	}
	if err := e.checkNotInput(e.report, suites); err != nil {
		return err
	}
	evaluate := e.askSystems
	if len(e.answerFiles()) > 0 {
		evaluate = e.judgeFiles
	}
	all, err := evaluate(ctx, suites)
	if err != nil {
		return err
	}
	return e.present(ctx, all, stdout)
}

// method is how a suite is put to a system. One without distractors can only be translated.
func (e *evalSuite) method(s *suite.Suite) suite.Method {
	if e.generate || !s.Contrastive() {
		return suite.Generative
	}
	return suite.Contrastive
}

// present prints the results before it writes the report, so that a bad path cannot lose them.
func (e *evalSuite) present(ctx context.Context, all []report.SuiteResults, stdout io.Writer) error {
	var results []*suite.Result
	for _, one := range all {
		for _, result := range one.Results[1:] {
			result.Versus = new(result.Compare(one.Results[0]))
		}
		for _, note := range one.Suite.Notes {
			zerolog.Ctx(ctx).Warn().Msgf("%s: %s", one.Suite.Name, note)
		}
		results = slices.Concat(results, one.Results)
	}
	var err error
	if e.json {
		err = writeJSON(stdout, results)
	} else {
		err = printSuiteResults(stdout, all)
	}
	if err != nil {
		err = fmt.Errorf("cannot print the results: %w", err)
	}
	if e.report == "" {
		return err
	}
	return errors.Join(err, atomicfile.Write(e.report, report.Suites(all).Write))
}
