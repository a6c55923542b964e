package main

import "github.com/spf13/pflag"

// watchPaths has a repeatable flag pass each path to reached before it takes it. A flag that is
// followed by several paths can so tell where among the arguments it stood.
func watchPaths(flag *pflag.Flag, reached func(path string)) {
	flag.Value = pathList{flag.Value, flag.Value.(pflag.SliceValue), reached}
	flag.DefValue = "" // help hides an empty list only for pflag's own types
}

type pathList struct {
	pflag.Value
	pflag.SliceValue
	reached func(path string)
}

func (pathList) Type() string { return "PATH..." }

func (p pathList) Set(path string) error {
	p.reached(path)
	return p.Value.Set(path)
}

// trailingPaths is a flag that reads "A --flag B C" as two paths of its own, and "--flag B A" as one.
type trailingPaths struct {
	paths  []string
	before int // the number of arguments before its first use
}

func (t *trailingPaths) add(flags *pflag.FlagSet, name, usage string) {
	flags.StringArrayVar(&t.paths, name, nil, usage)
	watchPaths(flags.Lookup(name), func(string) {
		if len(t.paths) == 0 {
			t.before = flags.NArg()
		}
	})
}

// take adds the arguments that are the flag's to its paths, and returns the command's own.
func (t *trailingPaths) take(args []string) []string {
	if t.before == 0 {
		return args
	}
	t.paths = append(t.paths, args[t.before:]...)
	return args[:t.before]
}
