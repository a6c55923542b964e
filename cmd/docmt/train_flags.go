package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"docmt/models/train/recipe"
)

// recipeFlags are the flags that change a recipe.
type recipeFlags struct {
	set               *pflag.FlagSet
	paths             *pathFlags
	settings, weights []string
	// reading says how to read the corpora that have no settings of their own.
	reading recipe.Corpus
}

// settingFlags each stand for the recipe's setting of the same name.
var settingFlags = []string{"from", "to", "base", "size", "steps", "epochs", "seed"}

func addRecipeFlags(cmd *cobra.Command) *recipeFlags {
	f := &recipeFlags{set: cmd.Flags()}
	f.paths = &pathFlags{set: f.set}
	f.paths.add("data", "training corpora: files, folders or prefixes")
	f.paths.add("valid", "held-out corpora, on which each checkpoint's loss and BLEU are measured")
	f.paths.add("valid-suite", "development suites, on which each checkpoint's accuracy is measured")
	f.set.String("from", "", "source `language`, such as en")
	f.set.String("to", "", "target `language`, such as de")
	f.set.String("lang", "", "`language` of the text, for document-lm")
	f.set.String("base", "", "`model` to fine-tune: a folder or a hub id")
	f.set.String("size", "", "`size` of a new model: tiny, small (the default), base or big")
	f.set.Int("steps", 0, "length of the run in steps, in place of --epochs")
	f.set.Int("epochs", 0, "length of the run in passes over the data (default: 30, or 2 with --base)")
	f.set.Uint64("seed", 1, "seed of the first weights, the order of the data and the noise")
	f.set.StringArrayVar(&f.settings, "set", nil, "change a setting: `key=value`, such as adapter.rank=16")
	f.set.StringArrayVar(&f.weights, "weight", nil, "train on a corpus N times an epoch: `PATH=N`")
	f.set.StringVar((*string)(&f.reading.Docs), "docs", "", "`file` with a document id for each line of --data")
	f.set.StringVar((*string)(&f.reading.Alignments), "alignments", "", "`file` with the word alignment of each line of --data, as 0-0 1-2 2-1, to guide attention by")
	f.set.StringVar((*string)(&f.reading.Boundaries), "boundaries", "auto", "where documents end: auto, files or none (independent pairs)")
	f.set.BoolVar(&f.reading.KeepLines, "keep-lines", false, "do not split lines into sentences")
	f.set.StringVar(&f.reading.Encoding, "encoding", "", "`encoding` of corpora that are not UTF-8")
	cmd.MarkFlagsMutuallyExclusive("steps", "epochs")
	cmd.MarkFlagsMutuallyExclusive("lang", "to")
	cmd.MarkFlagsMutuallyExclusive("base", "size")
	return f
}

// load returns the recipe that the first argument names, as the flags change it.
func (f *recipeFlags) load(args []string) (recipe.Recipe, error) {
	paths, err := f.paths.gather(args)
	if err != nil {
		return recipe.Recipe{}, err
	}
	var settings []string
	if f.set.Changed("epochs") {
		settings = []string{"steps=0"}
	}
	if lang := f.set.Lookup("lang"); lang.Changed {
		settings = append(settings, "to="+lang.Value.String())
	}
	for _, name := range settingFlags {
		if flag := f.set.Lookup(name); flag.Changed {
			settings = append(settings, name+"="+flag.Value.String())
		}
	}
	r, err := recipe.Load(args[0], append(settings, f.settings...)...)
	if err != nil {
		return r, err
	}
	if len(paths["valid-suite"]) > 0 {
		r.Valid.Suites = paths["valid-suite"]
	}
	if len(paths["valid"]) > 0 {
		r.Valid.Data = []recipe.Corpus{{Paths: paths["valid"]}}
	}
	if len(paths["data"]) > 0 {
		r.Data = []recipe.Corpus{{Paths: paths["data"]}}
	}
	for i := range r.Data {
		r.Data[i].Docs = cmp.Or(r.Data[i].Docs, f.reading.Docs)
		r.Data[i].Alignments = cmp.Or(r.Data[i].Alignments, f.reading.Alignments)
	}
	for _, weight := range f.weights {
		if r.Data, err = weigh(r.Data, weight); err != nil {
			return r, err
		}
	}
	f.fillReading(r.Data)
	f.fillReading(r.Valid.Data)
	return r, nil
}

// fillReading applies the flags on how to read a corpus wherever the recipe has not said.
func (f *recipeFlags) fillReading(corpora []recipe.Corpus) {
	for i := range corpora {
		c := &corpora[i]
		c.Boundaries, c.Encoding = cmp.Or(c.Boundaries, f.reading.Boundaries), cmp.Or(c.Encoding, f.reading.Encoding)
		c.KeepLines = c.KeepLines || f.reading.KeepLines
	}
}

// weigh applies PATH=N. The path becomes a corpus of its own, whether or not it was in data.
func weigh(data []recipe.Corpus, setting string) ([]recipe.Corpus, error) {
	at := strings.LastIndex(setting, "=")
	weight, err := strconv.ParseFloat(setting[at+1:], 64)
	if at < 1 || err != nil {
		return nil, fmt.Errorf("--weight %s is not of the form PATH=N", setting)
	}
	path, weighted := setting[:at], recipe.Corpus{}
	for i, c := range data {
		data[i].Paths = slices.DeleteFunc(slices.Clone(c.Paths), func(p recipe.Path) bool { return filepath.Clean(string(p)) == filepath.Clean(path) })
		if len(data[i].Paths) < len(c.Paths) {
			weighted = c
		}
	}
	weighted.Paths, weighted.Weight = []recipe.Path{recipe.Path(path)}, &weight
	return append(slices.DeleteFunc(data, func(c recipe.Corpus) bool { return len(c.Paths) == 0 }), weighted), nil
}
