// Command docmt translates whole documents and measures translations.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"docmt"

	"github.com/spf13/cobra"

	"docmt/models/catalog"
)

const (
	exitSuccess = 0
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	// With a listener, a closed pipe is an error from Write and not a kill, so clean-ups run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], interruptible(ctx, os.Stdin), os.Stdout, os.Stderr))
}

// run is the whole program but for the process around it. It returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	return execute(ctx, root)
}

func execute(ctx context.Context, root *cobra.Command) int {
	markUsageErrors(root)
	cmd, err := root.ExecuteContextC(ctx)
	stderr := root.ErrOrStderr()
	switch {
	case err == nil, isClosedPipe(err):
		return exitSuccess
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "docmt: interrupted")
		return exitFailure
	case errors.As(err, new(wrongUsageError)), errors.Is(err, catalog.ErrLanguage), errors.Is(err, docmt.ErrOption):
		fmt.Fprintf(stderr, "docmt: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	default:
		fmt.Fprintf(stderr, "docmt: %v\n", err)
		return exitFailure
	}
}

// isClosedPipe tells a reader that has had enough, such as head, from a broken connection.
func isClosedPipe(err error) bool {
	fileErr, ok := errors.AsType[*fs.PathError](err)
	return ok && errors.Is(fileErr, syscall.EPIPE)
}
