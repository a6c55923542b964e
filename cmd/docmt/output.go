package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// writeJSON prints the result of --json.
func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// refuseToOverwrite fails if output is one of the inputs, under any name.
func refuseToOverwrite(output string, inputs []string) error {
	target, _ := os.Stat(output)
	for _, input := range inputs {
		if source, err := os.Stat(input); err == nil && os.SameFile(source, target) {
			return usageError("writing %s would overwrite the input %s", output, input)
		}
	}
	return nil
}

// shortNames names files for a table: without their folders, unless two would then be alike.
func shortNames(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
		if slices.Contains(names[:i], names[i]) {
			return paths
		}
	}
	return names
}
