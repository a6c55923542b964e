package main

import (
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// sentenceProgress shows a spinner and a count on a terminal. It has no total, as input is streamed.
type sentenceProgress struct {
	bar *progressbar.ProgressBar // nil when nothing is shown
}

func newProgress(cmd *cobra.Command, activity string, readsStdin bool) sentenceProgress {
	typing := readsStdin && isTerminalFile(os.Stdin)
	if typing || !isTerminalFile(cmd.ErrOrStderr()) || zerolog.Ctx(cmd.Context()).GetLevel() > zerolog.InfoLevel {
		return sentenceProgress{}
	}
	return sentenceProgress{progressbar.NewOptions(-1,
		progressbar.OptionSetWriter(cmd.ErrOrStderr()),
		progressbar.OptionSetDescription(activity),
		progressbar.OptionShowCount(),
		progressbar.OptionShowTotalBytes(false),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetSpinnerChangeInterval(200*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

func isTerminalFile(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p sentenceProgress) add(sentences int) {
	if p.bar != nil && !p.bar.IsFinished() {
		_ = p.bar.Add(sentences)
	}
}

func (p sentenceProgress) close() {
	if p.bar != nil && !p.bar.IsFinished() {
		_ = p.bar.Finish()
	}
}

// above returns stdout. Unless that is a file, its first write ends the spinner, which would
// otherwise draw over the results.
func (p sentenceProgress) above(stdout io.Writer) io.Writer {
	if file, ok := stdout.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return stdout
		}
	}
	return resultWriter{stdout, p}
}

type resultWriter struct {
	io.Writer
	progress sentenceProgress
}

func (w resultWriter) Write(p []byte) (int, error) {
	w.progress.close()
	return w.Writer.Write(p)
}
