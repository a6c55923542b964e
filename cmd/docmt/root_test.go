package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strings"
	"syscall"
	"testing"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

type probeResult struct {
	code           int
	stdout, stderr string
}

// runProbe runs a program whose one command, "group probe", prints its flags, logs and returns result.
func runProbe(ctx context.Context, result error, args string) probeResult {
	probe := &cobra.Command{Use: "probe", Args: cobra.NoArgs}
	beam := probe.Flags().Int("beam-size", 4, "")
	models := probe.Flags().StringArray("model", nil, "")
	system := probe.Flags().String("system", "", "")
	probe.MarkFlagsMutuallyExclusive("model", "system")
	probe.RunE = func(cmd *cobra.Command, _ []string) error {
		fmt.Fprintf(cmd.OutOrStdout(), "%d %v %s", *beam, *models, *system)
		log := zerolog.Ctx(cmd.Context())
		log.Debug().Msg("detail")
		log.Info().Int("lines", 2).Msg("news")
		log.Warn().Msg("care")
		return result
	}
	group, root := &cobra.Command{Use: "group"}, newBareRootCommand()
	group.AddCommand(probe)
	root.AddCommand(group)

	var stdout, stderr strings.Builder
	root.SetArgs(strings.Fields(args))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	code := execute(ctx, root)
	return probeResult{code, strings.TrimSpace(stdout.String()), stderr.String()}
}

func TestExitCodesAndMessages(t *testing.T) {
	tests := []struct {
		args   string
		result error
		code   int
		stderr string
	}{
		{"group probe", nil, exitSuccess, "^news lines=2\nwarning: care\n$"},
		{"group probe -q", nil, exitSuccess, "^warning: care\n$"},
		{"group probe -v", nil, exitSuccess, "^detail\n"},
		{"--version", nil, exitSuccess, "^$"},
		{"group probe", &fs.PathError{Err: syscall.EPIPE}, exitSuccess, "care\n$"},
		{"group probe", &net.OpError{Err: syscall.EPIPE}, exitFailure, "broken pipe"},
		{"group probe", errors.New("no luck"), exitFailure, "docmt: no luck\n$"},
		{"group probe", fmt.Errorf("a: %w", usageError("b")), exitUsage, "docmt group probe --help"},
		{"group probe spare", nil, exitUsage, "spare"},
		{"group probe --nope", nil, exitUsage, "--nope"},
		{"group probe -q -v", nil, exitUsage, "quiet"},
		{"group prob", nil, exitUsage, `nearest is "probe"`},
		{"gruop", nil, exitUsage, `nearest is "group"`},
		{"gruop --beam-size 2", nil, exitUsage, `nearest is "group"`},
	}
	for _, test := range tests {
		got := runProbe(t.Context(), test.result, test.args)
		assert.Equal(t, test.code, got.code, test.args)
		assert.Regexp(t, test.stderr, got.stderr, test.args)
	}
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	silent, feed := io.Pipe()
	defer feed.Close()
	go cancel()
	_, err := io.ReadAll(interruptible(ctx, silent))
	assert.ErrorIs(t, err, context.Canceled)

	got := runProbe(ctx, err, "group probe")
	assert.Equal(t, exitFailure, got.code)
	assert.Contains(t, got.stderr, "interrupted")
}
