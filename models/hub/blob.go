package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/rs/zerolog"
)

// maxAttempts is how many requests in a row may fail without getting any further.
const maxAttempts = 3

var errChecksum = errors.New("the download does not match the hub's checksum")

// verify checks the content at path against the file's hash.
func (f remoteFile) verify(path string) error {
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	digest := sha256.New()
	if len(f.hash) == hex.EncodedLen(sha1.Size) {
		digest = sha1.New()
		fmt.Fprintf(digest, "blob %d\x00", fileSize(path))
	}
	if _, err := io.Copy(digest, content); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != f.hash {
		return errChecksum
	}
	return nil
}

// fileSize is 0 for a file that does not exist.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// fetchBlob downloads a file beside blob, going on from what an earlier run left there,
// and renames it once its checksum is right.
func (c *Client) fetchBlob(ctx context.Context, file remoteFile, blob string) error {
	partial := blob + ".incomplete"
	resumed := fileSize(partial) > 0
	if err := c.transferWithRetries(ctx, file, partial); err != nil {
		return err
	}
	err := file.verify(partial)
	if err == nil {
		return os.Rename(partial, blob)
	}
	if removeErr := os.Remove(partial); removeErr != nil || !resumed {
		return errors.Join(err, removeErr)
	}
	return c.fetchBlob(ctx, file, blob) // the fault may have been in the earlier part
}

func (c *Client) transferWithRetries(ctx context.Context, file remoteFile, path string) error {
	furthest := fileSize(path)
	progress := startProgress(ctx, file)
	defer progress.Clear() //nolint:errcheck // a bar that cannot be drawn harms nothing
	for failures := 0; ; {
		err := c.transfer(ctx, file, path, progress)
		if size := fileSize(path); size > furthest {
			furthest, failures = size, 0
		} else {
			failures++
		}
		if !errors.Is(err, ErrUnreachable) || failures == maxAttempts {
			return err
		}
		if err := c.pause(ctx, file.name, err, failures); err != nil {
			return err
		}
	}
}

// pause waits before another try, longer after each failure.
func (c *Client) pause(ctx context.Context, name string, cause error, failures int) error {
	zerolog.Ctx(ctx).Debug().Msgf("%s: %v; trying again", name, cause)
	select {
	case <-time.After(time.Duration(failures) * c.retryPause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// transfer makes one request for the rest of the file at path.
func (c *Client) transfer(ctx context.Context, file remoteFile, path string, progress progressBar) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.stallTimeout, func() { cancel(fmt.Errorf("no data for %s", c.stallTimeout)) })
	defer watchdog.Stop()

	have := fileSize(path)
	response, err := c.send(ctx, http.MethodGet, file, have)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	mode := os.O_APPEND
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the server starts from the beginning, whatever was asked
		have, mode = 0, os.O_TRUNC
	case http.StatusRequestedRangeNotSatisfiable: // nothing is left to fetch
		return nil
	default:
		return unreachable(errors.New(response.Status))
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	var body io.Reader = watchedBody{response.Body, func() { watchdog.Reset(c.stallTimeout) }}
	if file.size >= 0 {
		body = io.LimitReader(body, file.size-have) // a faulty server must not fill the disk
	}
	_ = progress.Set64(have)
	_, err = io.Copy(out, io.TeeReader(body, progress))
	return cmp.Or(err, out.Sync(), out.Close())
}

// watchedBody reports each read, and marks its errors as the network's and not the disk's.
type watchedBody struct {
	body  io.Reader
	alive func()
}

func (w watchedBody) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	w.alive()
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreachable(err)
	}
	return n, err
}
