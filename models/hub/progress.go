package hub

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressBar counts the bytes written to it.
type progressBar interface {
	io.Writer
	Set64(done int64) error
	Clear() error
}

// isLarge tells the files that take long enough to be worth a word.
func (f remoteFile) isLarge() bool { return f.size > 8<<20 }

// startProgress announces a large download, and draws a bar for it if a person is watching.
func startProgress(ctx context.Context, file remoteFile) progressBar {
	log := zerolog.Ctx(ctx)
	if !file.isLarge() {
		log.Debug().Msgf("downloading %s of %s", file.name, file.id)
		return noBar{}
	}
	log.Info().Msgf("downloading %s (%s)", file.id, humanize.Bytes(uint64(file.size)))
	if log.GetLevel() > zerolog.InfoLevel || !term.IsTerminal(int(os.Stderr.Fd())) {
		return noBar{}
	}
	return progressbar.NewOptions64(file.size,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionShowBytes(true),
		progressbar.OptionFullWidth(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

type noBar struct{}

func (noBar) Write(p []byte) (int, error) { return len(p), nil }
func (noBar) Set64(int64) error           { return nil }
func (noBar) Clear() error                { return nil }
