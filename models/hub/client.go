// Package hub downloads translation models from the Hugging Face hub, into the cache that
// Python's huggingface_hub also reads and writes.
//
// It logs to the zerolog logger in the context. While that logger is at info level or below
// and stderr is a terminal, downloads show a progress bar.
package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	// ErrRefused means that the hub answered 401, 403 or 404 for the model.
	ErrRefused = errors.New("refused by the hub")
	// ErrUnreachable means that the hub gave no usable answer, or that the client is offline.
	ErrUnreachable = errors.New("cannot reach the hub")
)

// Client is a hub and a cache. Any number of goroutines and processes may share the cache.
type Client struct {
	endpoint *url.URL
	token    string
	cacheDir string
	offline  bool

	answerTimeout time.Duration // for a file's description
	stallTimeout  time.Duration // for the next bytes of a file
	retryPause    time.Duration
}

// FromEnvironment returns the client that the standard HF_* variables describe.
func FromEnvironment() (*Client, error) {
	address := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || (endpoint.Scheme != "https" && endpoint.Scheme != "http") {
		return nil, errors.New("HF_ENDPOINT must be an address such as https://huggingface.co")
	}
	home := pathVariable("HF_HOME", under(pathVariable("XDG_CACHE_HOME", expandHome("~/.cache")), "huggingface"))
	cacheDir := pathVariable("HF_HUB_CACHE", pathVariable("HUGGINGFACE_HUB_CACHE", under(home, "hub")))
	if cacheDir == "" {
		return nil, errors.New("there is no home folder to keep models in: set HF_HOME")
	}
	return &Client{
		endpoint:      endpoint,
		token:         readToken(pathVariable("HF_TOKEN_PATH", under(home, "token"))),
		cacheDir:      cacheDir,
		offline:       isTrue(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE"))),
		answerTimeout: secondsVariable("HF_HUB_ETAG_TIMEOUT", 10*time.Second),
		stallTimeout:  secondsVariable("HF_HUB_DOWNLOAD_TIMEOUT", 30*time.Second),
		retryPause:    time.Second,
	}, nil
}

// Offline reports whether the client may not use the network.
func (c *Client) Offline() bool { return c.offline }

func readToken(path string) string {
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		return token
	}
	saved, _ := os.ReadFile(path) // most people have no token
	return strings.TrimSpace(string(saved))
}

func pathVariable(name, fallback string) string {
	return cmp.Or(expandHome(os.Getenv(name)), fallback)
}

// expandHome replaces a leading ~, as huggingface_hub does. Without a home it gives "".
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		return under(home, rest)
	}
	return path
}

// under is filepath.Join, except that an unknown dir gives an unknown path and not a relative one.
func under(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}

func secondsVariable(name string, fallback time.Duration) time.Duration {
	if duration, err := time.ParseDuration(os.Getenv(name) + "s"); err == nil && duration > 0 {
		return duration
	}
	return fallback
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

func unreachable(cause error) error {
	// The address that url.Error adds may be a signed link, which is no use to the reader.
	if urlErr, ok := errors.AsType[*url.Error](cause); ok {
		cause = urlErr.Err
	}
	return fmt.Errorf("%w: %w", ErrUnreachable, cause)
}
