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
