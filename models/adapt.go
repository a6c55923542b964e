package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"docmt/internal/atomicfile"
	"docmt/models/catalog"
)

// CachedChecksum is Checksum, read from docmt's cache after the first time.
func (c *Checkpoint) CachedChecksum() (string, error) {
	dir, err := c.CacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "checksum")
	if known, err := os.ReadFile(path); err == nil && len(known) == 2*sha256.Size {
		return string(known), nil
	}
	checksum, err := c.Checksum()
	if err != nil {
		return "", err
	}
	return checksum, atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, checksum)
		return err
	})
}

// Adapt opens an adapter over this checkpoint, wherever the adapter says that its base lies.
// Closing the result closes both.
func (c *Checkpoint) Adapt(ctx context.Context, adapter string) (*Checkpoint, error) {
	origin, err := catalog.Resolve(ctx, adapter, "", "")
	if err != nil {
		return nil, err
	}
	adapted, err := OpenCheckpoint(origin.Dir)
	if err != nil {
		return nil, err
	}
	adapted.Origin = origin
	if err := adapted.standOn(c); err != nil {
		return nil, errors.Join(err, adapted.Close())
	}
	return adapted, nil
}

func (c *Checkpoint) standOn(base *Checkpoint) error {
	if c.Config.Adapter == nil {
		return fmt.Errorf("%s is a whole model, not an adapter", c.Origin.ID)
	}
	checksum, err := base.CachedChecksum()
	if err != nil {
		return err
	}
	if checksum != c.Config.Adapter.Checksum {
		return fmt.Errorf("the adapter %s was trained on other weights than %s has", c.Origin.ID, base.Origin.ID)
	}
	c.base, err = asBase(base)
	return err
}
