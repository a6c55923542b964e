package main

import (
	"cmp"
	"context"
	"errors"

	"docmt"
	"docmt/context/system"
	"docmt/eval/report"
	"docmt/eval/suite"
	"docmt/models/catalog"
)

// suiteSetup is what the systems for a suite are opened with.
type suiteSetup struct {
	from, to string
	method   suite.Method
}

// askSystems puts each suite to each system. Suites with the same setup share the open systems.
func (e *evalSuite) askSystems(ctx context.Context, suites []*suite.Suite) ([]report.SuiteResults, error) {
	all := make([]report.SuiteResults, len(suites))
	var setups []suiteSetup
	sharing := map[suiteSetup][]*report.SuiteResults{}
	for i, s := range suites {
		setup, err := e.setUp(s)
		if err != nil {
			return nil, err
		}
		if sharing[setup] == nil {
			setups = append(setups, setup)
		}
		all[i].Suite = s
		sharing[setup] = append(sharing[setup], &all[i])
	}
	for _, setup := range setups {
		if err := e.askWith(ctx, setup, sharing[setup]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (e *evalSuite) setUp(s *suite.Suite) (suiteSetup, error) {
	if err := e.applyLanguages(s); err != nil {
		return suiteSetup{}, err
	}
	if (s.From == "" || s.To == "") && len(e.system.systems) == 0 {
		return suiteSetup{}, usageError("%s does not name its languages: give --from and --to", s.Name)
	}
	return suiteSetup{from: s.From, to: s.To, method: e.method(s)}, nil
}

// applyLanguages gives a suite the languages of --from and --to, which must not contradict its own.
func (e *evalSuite) applyLanguages(s *suite.Suite) error {
	from, to := cmp.Or(e.system.options.From, s.From), cmp.Or(e.system.options.To, s.To)
	if !catalog.Agree(from, s.From) || !catalog.Agree(to, s.To) {
		return usageError("%s is %s-%s, not %s-%s: leave out --from and --to", s.Name, s.From, s.To, from, to)
	}
	s.From, s.To = cmp.Or(s.From, from), cmp.Or(s.To, to)
	return nil
}

func (e *evalSuite) askWith(ctx context.Context, setup suiteSetup, suites []*report.SuiteResults) (err error) {
	flags := *e.system
	flags.options.From, flags.options.To = setup.from, setup.to
	names, err := nameSystems(&flags, suites[0].Suite)
	if err != nil {
		return err
	}
	translators, err := flags.openAll(ctx, setup.method == suite.Contrastive)
	if err != nil {
		return err
	}
	defer func() {
		for _, translator := range translators {
			err = errors.Join(err, translator.Close())
		}
	}()
	for _, one := range suites {
		for i, translator := range translators {
			result, err := askSystem(ctx, one.Suite, setup.method, translator)
			if err != nil {
				return err
			}
			result.System = names[i]
			one.Results = append(one.Results, result)
		}
	}
	return nil
}

// nameSystems names the systems for tables. It refuses a system file for another language pair.
func nameSystems(flags *systemFlags, s *suite.Suite) ([]string, error) {
	described, err := flags.describe(false)
	if err != nil {
		return nil, err
	}
	if len(flags.systems) == 0 {
		return []string{cmp.Or(described[0].Model, "default")}, nil
	}
	for i, options := range described {
		if !catalog.Agree(options.From, s.From) || !catalog.Agree(options.To, s.To) {
			return nil, usageError("%s is for %s-%s, but %s is %s-%s", flags.systems[i], options.From, options.To, s.Name, s.From, s.To)
		}
	}
	return shortNames(flags.systems), nil
}

func askSystem(ctx context.Context, s *suite.Suite, method suite.Method, translator *docmt.Translator) (*suite.Result, error) {
	if method == suite.Generative {
		return s.Generate(ctx, translator, system.Search{})
	}
	return s.Score(ctx, translator)
}
