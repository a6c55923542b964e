package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"docmt/eval/suite"
	"docmt/internal/spelling"
	"docmt/models/catalog"
)

func (e *evalSuite) load(ctx context.Context, args []string) ([]*suite.Suite, error) {
	var all []*suite.Suite
	for _, arg := range args {
		suites, err := suite.Load(arg, e.encoding)
		if _, missing := os.Stat(arg); errors.Is(missing, fs.ErrNotExist) {
			suites, err = e.loadNamed(ctx, arg)
		}
		if err != nil {
			return nil, err
		}
		for _, s := range suites {
			all = append(all, s.Every(e.every))
		}
	}
	return all, nil
}

func (e *evalSuite) loadNamed(ctx context.Context, name string) ([]*suite.Suite, error) {
	if strings.ContainsAny(name, `./\`) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	all, err := suite.Catalog()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, published := range all {
		names = append(names, published.Name)
	}
	meant, edits := spelling.Nearest(strings.ReplaceAll(strings.ToLower(name), "_", "-"), names)
	if edits > 0 {
		return nil, usageError("%q is neither a file nor a suite's name; the nearest name is %q", name, meant)
	}
	cache, err := catalog.CacheDir()
	if err != nil {
		return nil, err
	}
	mirror := suite.Mirror{URL: e.mirror, Cache: filepath.Join(cache, "suites")}
	folder, err := mirror.Fetch(ctx, all[slices.Index(names, meant)])
	if err != nil {
		return nil, err
	}
	return suite.Load(folder, "")
}

func listSuites(stdout io.Writer) error {
	all, err := suite.Catalog()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	for _, published := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\n", published.Name, published.About, published.Repository)
	}
	return table.Flush()
}
