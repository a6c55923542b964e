package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"docmt/corpus/format"
	"docmt/corpus/format/formats"
)

// standardStream is the path that stands for standard input or output.
const standardStream = "-"

// fileTask is one input and where its translation goes.
type fileTask struct {
	source, target string
	// format is nil for plain text.
	format format.Format
	// inFolder says that the user named a folder for the target, not the file itself.
	inFolder bool
}

// planFiles finds the inputs and gives each its target. A chosen format, if not nil, applies to
// every file whatever its name.
func planFiles(ctx context.Context, paths []string, output string, chosen format.Format) ([]fileTask, error) {
	if len(paths) == 0 {
		paths = []string{standardStream}
	}
	if output == "" {
		output = standardStream
	}
	intoFolder := output != standardStream && (len(paths) > 1 || os.IsPathSeparator(output[len(output)-1]) || isFolder(output))
	var files []fileTask
	for _, path := range paths {
		if path != standardStream && isFolder(path) {
			found, err := planFolder(ctx, path, output, chosen)
			if err != nil {
				return nil, err
			}
			files = append(files, found...)
			continue
		}
		file, err := planFile(path, chosen)
		if err != nil {
			return nil, err
		}
		file.target = output
		if intoFolder && path == standardStream {
			return nil, usageError("standard input has no name to give its translation in the folder %s", output)
		} else if intoFolder {
			file.target, file.inFolder = filepath.Join(output, filepath.Base(path)), true
		}
		files = append(files, file)
	}
	return files, nil
}

func planFile(path string, chosen format.Format) (file fileTask, err error) {
	file = fileTask{source: path, format: chosen}
	if _, err = statStream(path, os.Stdin); err == nil && chosen == nil {
		file.format, err = formats.ByPath(path)
	}
	return file, err
}

// planFolder mirrors folder in output. It leaves out hidden files, and the folders of translations inside.
func planFolder(ctx context.Context, folder, output string, chosen format.Format) ([]fileTask, error) {
	if output == standardStream {
		return nil, usageError("%s is a folder: name one for its translations with -o", folder)
	}
	outputInfo, _ := os.Stat(output)
	var files []fileTask
	// Unlike filepath.WalkDir, this follows folder itself if it is a link.
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		path := filepath.Join(folder, name)
		info, statErr := os.Stat(path)
		ignored := isHidden(entry.Name()) || os.SameFile(info, outputInfo)
		switch file, _ := planFile(path, chosen); {
		case ignored && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() && hasLedger(path):
			zerolog.Ctx(ctx).Info().Msgf("skipped %s, which holds translations that docmt wrote", path)
			return fs.SkipDir
		case ignored || entry.IsDir():
		case statErr != nil || !info.Mode().IsRegular() || file.format == nil:
			zerolog.Ctx(ctx).Warn().Msgf("skipped %s: not a format that docmt reads", path)
		default:
			file.target, file.inFolder = filepath.Join(output, name), true
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no file in a format that docmt reads: with --format text or --lines, every file is translated", folder)
	}
	return files, nil
}

// isHidden also knows the lock that Word keeps beside an open document.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// checkTargets fails if a translation would replace an input or another translation.
func checkTargets(files []fileTask, otherInputs ...string) error {
	paths := slices.Clone(otherInputs)
	for _, file := range files {
		paths = append(paths, file.source)
	}
	inputs, sources := newInputSet(paths), map[string]string{}
	for _, file := range files {
		if err := inputs.refuse(file.target); err != nil {
			return err
		}
		// Letter case does not tell files apart on macOS and Windows.
		key := strings.ToLower(file.target)
		if other, taken := sources[key]; taken && file.target != standardStream {
			return usageError("%s and %s would both be written to %s", other, file.source, file.target)
		}
		sources[key] = file.source
	}
	return nil
}
