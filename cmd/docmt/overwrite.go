package main

import (
	"io/fs"
	"os"
)

// inputSet knows regular files under any name. They are grouped by size and time, so that a large
// folder is not compared pair by pair.
type inputSet map[[2]int64][]namedFile

type namedFile struct {
	path string
	info fs.FileInfo
}

func inputKey(info fs.FileInfo) [2]int64 { return [2]int64{info.Size(), info.ModTime().UnixNano()} }

func newInputSet(paths []string) inputSet {
	set := inputSet{}
	for _, path := range paths {
		if info, err := statStream(path, os.Stdin); err == nil && info.Mode().IsRegular() {
			set[inputKey(info)] = append(set[inputKey(info)], namedFile{path, info})
		}
	}
	return set
}

// refuse fails if output is one of the inputs, as standard output is after >> or >.
func (s inputSet) refuse(output string) error {
	if info, err := statStream(output, os.Stdout); err == nil {
		for _, input := range s[inputKey(info)] {
			if os.SameFile(input.info, info) {
				return usageError("writing %s would overwrite the input %s", streamName(output, "standard output"), inputName(input.path))
			}
		}
	}
	return nil
}

// refuseToOverwrite fails if output is one of the inputs, under any name.
func refuseToOverwrite(output string, inputs []string) error {
	return newInputSet(inputs).refuse(output)
}

// statStream describes a file, or standard if that is what path stands for.
func statStream(path string, standard *os.File) (fs.FileInfo, error) {
	if path == standardStream {
		return standard.Stat()
	}
	return os.Stat(path)
}

func streamName(path, standard string) string {
	if path == standardStream {
		return standard
	}
	return path
}
