package main

import (
	"errors"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/corpus/format"
)

// linePairFlags belong to a command that reads a SOURCE and a TARGET line by line, with a system.
type linePairFlags struct {
	lineFlags
	system *systemFlags
}

func (f *linePairFlags) addLinePairFlags(cmd *cobra.Command) {
	f.system = addSystemFlags(cmd)
	f.addLineFlags(cmd)
}

// with opens the two files and the system for as long as work runs.
func (f *linePairFlags) with(cmd *cobra.Command, paths []string, work func(t *docmt.Translator, source, target format.Input) error) (err error) {
	if paths[0] == standardStream && paths[1] == standardStream {
		return usageError("only one of SOURCE and TARGET can be standard input")
	}
	var inputs [2]format.Input
	for i, path := range paths {
		bytes, err := openInput(path, cmd.InOrStdin())
		if err != nil {
			return err
		}
		defer bytes.Close()
		inputs[i] = format.Input{Bytes: bytes, Name: inputName(path), Encoding: f.encoding}
	}
	if inputs[0].DocumentIDs, err = f.documentIDs(); err != nil {
		return err
	}
	translator, err := f.system.open(cmd.Context(), false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, translator.Close()) }()
	return work(translator, inputs[0], inputs[1])
}
