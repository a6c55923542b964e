package main

import (
	"errors"
	"fmt"
	"math"
	"net"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus"
	"docmt/internal/server"
)

type serveFlags struct {
	system          *systemFlags
	pairs           []string
	listen, keyFile string
	anonymous       bool
	config          server.Config
}

func newServeCommand() *cobra.Command {
	f := &serveFlags{config: server.Config{Limits: server.DefaultLimits}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve LibreTranslate's API, and a page for translating documents",
		Example: `  docmt serve --pair en-de,en-fr
  docmt serve --system medical.yaml --system legal-fr.yaml
  docmt serve --pair en-de --listen :5000 --api-key-file keys.txt`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.system = addSystemFlags(cmd)
	flags, limits := cmd.Flags(), &f.config.Limits
	flags.StringSliceVar(&f.pairs, "pair", nil, "language `pairs` to serve, such as en-de,en:pt-BR")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:5000", "`host:port` to listen on")
	flags.StringVar(&f.keyFile, "api-key-file", "", "ask every client for one of the keys in this `file`, one a line")
	flags.BoolVar(&f.anonymous, "allow-anonymous", false, "let other machines in with no key")
	flags.StringSliceVar(&f.config.Hosts, "allow-host", nil, "host `names`, besides localhost, that a server with no keys answers to")
	flags.StringSliceVar(&f.config.Origins, "allow-origin", nil, "`sites` whose scripts may call the server, such as https://app.example.org, or *")
	flags.Var((*byteSize)(&limits.MaxBody), "max-body", "largest request")
	flags.Var((*byteSize)(&limits.MaxStored), "max-stored", "memory for translated files that wait to be downloaded")
	flags.IntVar(&limits.MaxRequests, "max-requests", limits.MaxRequests, "most translations in progress at once")
	flags.DurationVar(&limits.Timeout, "timeout", limits.Timeout, "longest that a translation may take")
	for _, other := range []string{"from", "to", "system"} {
		cmd.MarkFlagsMutuallyExclusive("pair", other)
	}
	cmd.MarkFlagsMutuallyExclusive("api-key-file", "allow-anonymous")
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, _ []string) (err error) {
	ctx := cmd.Context()
	if f.config.MaxRequests < 1 || f.config.Timeout <= 0 {
		return usageError("--max-requests and --timeout must be above zero")
	}
	described, err := f.describePairs()
	if err != nil {
		return err
	}
	if f.config.Keys, err = readKeys(f.keyFile); err != nil {
		return err
	}
	address, err := f.address()
	if err != nil {
		return err
	}
	// The port is taken first, so that nobody waits for a download only to find it in use.
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	var opened openSystems
	defer func() { err = errors.Join(err, opened.close()) }()
	if f.config.Pairs, err = opened.openPairs(ctx, described); err != nil {
		return err
	}
	web, err := server.New(f.config)
	if err != nil {
		return asUsageError(err)
	}
	zerolog.Ctx(ctx).Info().Msgf("listening on http://%s", listener.Addr())
	return web.Serve(ctx, listener)
}

func (f *serveFlags) address() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	switch {
	case err != nil:
		return nil, usageError("--listen takes a host and a port, such as 127.0.0.1:5000: %w", err)
	case !address.IP.IsLoopback() && len(f.config.Keys) == 0 && !f.anonymous:
		return nil, usageError("other machines can reach %s: give --api-key-file, or --allow-anonymous to let anyone in", f.listen)
	}
	return address, nil
}

// readKeys takes keys from a file only, since a command line is there for every user to see.
func readKeys(path string) ([]string, error) {
	if path == "" {
		return nil, nil
	}
	lines, err := corpus.ReadLines(path, "")
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, line := range lines {
		if key := strings.TrimSpace(line); key != "" && !strings.HasPrefix(key, "#") {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s holds no API key", path)
	}
	return keys, nil
}

// byteSize is a flag such as 32MiB.
type byteSize int64

func (b *byteSize) String() string { return humanize.IBytes(uint64(*b)) }

func (*byteSize) Type() string { return "size" }

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64/2 {
		return errors.New("give a size such as 500kB or 32MiB")
	}
	*b = byteSize(size)
	return nil
}
