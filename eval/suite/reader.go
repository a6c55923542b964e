package suite

import (
	"bytes"
	"fmt"
	"io"

	"docmt/corpus"
)

// MaxFileBytes is the size of the largest file that is read, after decompression.
const MaxFileBytes = 256 << 20

// reader reads the files of one suite, and remembers which they were.
type reader struct {
	encoding string
	opened   []string
}

func (r *reader) text(path string) ([]byte, error) {
	file, err := corpus.OpenText(path, r.encoding)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r.opened = append(r.opened, path)
	text, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(text) > MaxFileBytes {
		return nil, fmt.Errorf("%s holds more than %d MiB of text, the limit for a suite's file", path, MaxFileBytes>>20)
	}
	return text, err
}

func (r *reader) lines(path string) ([]string, error) {
	text, err := r.text(path)
	if err != nil {
		return nil, err
	}
	var lines []string
	scanner := corpus.NewLineScanner(bytes.NewReader(text), path)
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
	}
	return lines, scanner.Err()
}

// aligned reads files that have a line for each line of the first. Blank lines after that are
// an editor's, and are dropped.
func (r *reader) aligned(paths ...string) ([][]string, error) {
	files := make([][]string, len(paths))
	for i, path := range paths {
		lines, err := r.lines(path)
		if err != nil {
			return nil, err
		}
		files[i] = corpus.TrimBlankEnd(lines, len(files[0]))
		if len(files[i]) != len(files[0]) {
			return nil, fmt.Errorf("%s has %d lines, but %s has %d", path, len(files[i]), paths[0], len(files[0]))
		}
	}
	return files, nil
}

// atLine places an error at the line of a file with the given index.
func atLine(path string, index int, err error) error {
	return fmt.Errorf("%s:%d: %w", path, index+1, err)
}
