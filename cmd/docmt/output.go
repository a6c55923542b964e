package main

import (
	"encoding/json"
	"io"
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
