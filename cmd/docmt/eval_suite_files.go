package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"docmt/corpus"
	"docmt/eval/report"
	"docmt/eval/suite"
	"docmt/internal/atomicfile"
)

// answerFiles lists the files in which other toolkits have answered the suite.
func (e *evalSuite) answerFiles() []string { return slices.Concat(e.scores, e.translations) }

// judgeFiles judges the answer files. Of a folder's suites it takes the one that they fit.
func (e *evalSuite) judgeFiles(ctx context.Context, suites []*suite.Suite) ([]report.SuiteResults, error) {
	var judges []func(*suite.Suite) (*suite.Result, error)
	for _, path := range e.answerFiles() {
		judge, err := e.readAnswers(ctx, path)
		if err != nil {
			return nil, err
		}
		judges = append(judges, judge)
	}
	s, err := onlyFitting(suites, judges[0])
	if err != nil {
		return nil, err
	}
	if err := e.applyLanguages(s); err != nil {
		return nil, err
	}
	one := report.SuiteResults{Suite: s}
	names := shortNames(e.answerFiles())
	for i, judge := range judges {
		result, err := judge(s)
		if err != nil {
			return nil, err
		}
		result.System = names[i]
		one.Results = append(one.Results, result)
	}
	return []report.SuiteResults{one}, nil
}

// readAnswers returns a function that judges the file's answers to a suite.
func (e *evalSuite) readAnswers(ctx context.Context, path string) (func(*suite.Suite) (*suite.Result, error), error) {
	if len(e.translations) > 0 {
		lines, err := corpus.ReadLines(path, e.encoding)
		return func(s *suite.Suite) (*suite.Result, error) { return s.JudgeTranslations(path, lines) }, err
	}
	scores, err := suite.ReadScores(path, e.encoding)
	if !e.maximize && len(scores) > 0 && slices.Max(scores) < 0 {
		zerolog.Ctx(ctx).Warn().Msgf("every score in %s is negative, and the lowest wins: log-probabilities need --maximize", path)
	}
	return func(s *suite.Suite) (*suite.Result, error) { return s.JudgeScores(path, scores, e.maximize) }, err
}

func onlyFitting(suites []*suite.Suite, judge func(*suite.Suite) (*suite.Result, error)) (*suite.Suite, error) {
	var fitting *suite.Suite
	var misfits []error
	for _, s := range suites {
		switch _, err := judge(s); {
		case err != nil:
			misfits = append(misfits, err)
		case fitting != nil:
			return nil, usageError("the answers fit both %s and %s: give a file of the one you mean", fitting.Name, s.Name)
		default:
			fitting = s
		}
	}
	if fitting == nil {
		return nil, errors.Join(misfits...)
	}
	return fitting, nil
}

func (e *evalSuite) exportLines(ctx context.Context, suites []*suite.Suite) error {
	var files []suite.ExportFile
	for _, s := range suites {
		for _, file := range s.Export(e.method(s)) {
			file.Name = filepath.Join(e.export, file.Name)
			if slices.ContainsFunc(files, func(other suite.ExportFile) bool { return other.Name == file.Name }) {
				return usageError("two suites are named %s: export them to different folders", s.Name)
			}
			if err := e.checkNotInput(file.Name, suites); err != nil {
				return err
			}
			files = append(files, file)
		}
	}
	if err := os.MkdirAll(e.export, 0o777); err != nil {
		return err
	}
	for _, file := range files {
		err := atomicfile.Write(file.Name, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, strings.Join(file.Lines, "\n"))
			return err
		})
		if err != nil {
			return err
		}
		zerolog.Ctx(ctx).Info().Msgf("wrote %d lines to %s", len(file.Lines), file.Name)
	}
	return nil
}

func (e *evalSuite) checkNotInput(output string, suites []*suite.Suite) error {
	inputs := e.answerFiles()
	for _, s := range suites {
		inputs = append(inputs, s.Files...)
	}
	return refuseToOverwrite(output, inputs)
}
