package main

import (
	"io"
	"os"
	"path/filepath"

	"docmt"
	"docmt/corpus"
)

func jobsFor(files []fileTask, stdin io.Reader, stdout io.Writer) []docmt.Job {
	shared := &sharedOutput{Writer: stdout}
	jobs := make([]docmt.Job, len(files))
	for i, file := range files {
		info, err := statStream(file.source, os.Stdin)
		jobs[i] = docmt.Job{
			Name:   inputName(file.source),
			Format: file.format,
			Live:   err != nil || !info.Mode().IsRegular(),
			Open:   func() (io.ReadCloser, error) { return openInput(file.source, stdin) },
			Write:  func(fill func(io.Writer) error) error { return writeTranslation(file.target, fill) },
		}
		if file.target == standardStream {
			jobs[i].Write = shared.writeDocument
		}
	}
	return jobs
}

func inputName(path string) string { return streamName(path, "standard input") }

func openInput(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == standardStream {
		return io.NopCloser(stdin), nil
	}
	return corpus.Open(path)
}

func writeTranslation(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return corpus.Create(path, fill)
}

// sharedOutput takes several documents, and starts each on a new line.
type sharedOutput struct {
	io.Writer
	inLine bool
}

func (s *sharedOutput) Write(p []byte) (int, error) {
	if len(p) > 0 {
		s.inLine = p[len(p)-1] != '\n'
	}
	return s.Writer.Write(p)
}

func (s *sharedOutput) writeDocument(fill func(io.Writer) error) error {
	if s.inLine {
		if _, err := io.WriteString(s, "\n"); err != nil {
			return err
		}
	}
	return fill(s)
}
