package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"docmt/internal/atomicfile"
)

// Get returns a model from the cache, and downloads it only if it is not there.
func (c *Client) Get(ctx context.Context, id string) (Snapshot, error) {
	if snapshot, ok := c.Cached(id); ok {
		return snapshot, nil
	}
	return c.Pull(ctx, id)
}

// Pull brings a model up to date with the hub. It downloads the files that are missing,
// have changed or fail their checksum. Until it succeeds, Get gives the earlier revision.
func (c *Client) Pull(ctx context.Context, id string) (Snapshot, error) {
	if err := checkID(id); err != nil {
		return Snapshot{}, err
	}
	snapshot, err := c.pull(ctx, id)
	switch {
	case err == nil:
		return snapshot, nil
	case ctx.Err() != nil:
		return Snapshot{}, ctx.Err() // giving up is not the hub's fault
	default:
		return Snapshot{}, fmt.Errorf("%s: %w", id, err)
	}
}

func (c *Client) pull(ctx context.Context, id string) (Snapshot, error) {
	if c.offline {
		return Snapshot{}, unreachable(errors.New("HF_HUB_OFFLINE is set"))
	}
	files, err := c.listFiles(ctx, id)
	if err != nil {
		return Snapshot{}, err
	}
	commit := files[0].commit
	for _, dir := range []string{c.repoPath(id, "blobs"), c.repoPath(id, "refs"), c.repoPath(id, "snapshots", commit), c.lockDir(id)} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return Snapshot{}, err
		}
	}
	for _, file := range files {
		if err := c.install(ctx, file); err != nil {
			return Snapshot{}, fmt.Errorf("%s: %w", file.name, err)
		}
	}
	err = atomicfile.Write(c.repoPath(id, "refs", mainBranch), func(w io.Writer) error {
		_, err := io.WriteString(w, commit)
		return err
	})
	if err != nil {
		return Snapshot{}, err
	}
	return c.snapshot(id, commit)
}

// install puts a verified file in its snapshot.
func (c *Client) install(ctx context.Context, file remoteFile) error {
	lock, err := c.lock(ctx, file)
	if err != nil {
		return err
	}
	defer lock.Close()

	link := c.repoPath(file.id, "snapshots", file.commit, file.name)
	if file.verify(link) == nil {
		return nil
	}
	blob := c.repoPath(file.id, "blobs", file.hash)
	if file.verify(blob) != nil {
		if err := c.fetchBlob(ctx, file, blob); err != nil {
			return err
		}
	}
	_ = os.Remove(link) // usually there is none
	if os.Symlink(filepath.Join("..", "..", "blobs", file.hash), link) != nil {
		// Windows allows links only in developer mode. huggingface_hub then moves the file too.
		return os.Rename(blob, link)
	}
	return nil
}

func (c *Client) lockDir(id string) string {
	return filepath.Join(c.cacheDir, ".locks", repoName(id))
}

// lock takes the lock that huggingface_hub takes for the same blob. A killed process frees it.
func (c *Client) lock(ctx context.Context, file remoteFile) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(c.lockDir(file.id), file.hash+".lock"), flock.SetPermissions(0o664))
	if locked, err := lock.TryLock(); locked || err != nil {
		return lock, err
	}
	if file.isLarge() {
		zerolog.Ctx(ctx).Info().Msgf("waiting for another download of %s", file.id)
	}
	_, err := lock.TryLockContext(ctx, 50*time.Millisecond)
	return lock, err
}
