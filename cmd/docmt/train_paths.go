package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"docmt/models/train/recipe"
)

// pathFlags are flags that take any number of paths, as a shell's wildcard gives them. The parser
// takes all but the first for arguments, so each use of a flag notes where among those it stood.
type pathFlags struct {
	set  *pflag.FlagSet
	uses []flagUse
}

type flagUse struct {
	flag, path      string
	argumentsBefore int
}

func (f *pathFlags) add(name, usage string) {
	f.set.StringArray(name, nil, usage)
	watchPaths(f.set.Lookup(name), func(path string) {
		f.uses = append(f.uses, flagUse{name, path, f.set.NArg()})
	})
}

// gather returns each flag's paths. The first of the arguments is the command's own.
func (f *pathFlags) gather(args []string) (map[string][]recipe.Path, error) {
	paths, owner, next := map[string][]recipe.Path{}, "", 1
	for _, use := range append(f.uses, flagUse{argumentsBefore: len(args)}) {
		for ; next < use.argumentsBefore; next++ {
			if owner == "" {
				return nil, fmt.Errorf("%q follows no flag that takes it: put corpora after --data", args[next])
			}
			paths[owner] = append(paths[owner], recipe.Path(args[next]))
		}
		if owner = use.flag; owner != "" {
			paths[owner] = append(paths[owner], recipe.Path(use.path))
		}
	}
	return paths, nil
}
