package catalog

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"docmt/models/builtin"
	"docmt/models/hub"
)

func isBuiltIn(id string) bool { return strings.HasPrefix(id, builtin.Prefix) }

// unpack gives a built-in model a folder in the cache, so that it opens like any other.
func unpack(id string) (hub.Snapshot, error) {
	model, err := builtin.Find(id)
	if err != nil {
		return hub.Snapshot{}, err
	}
	cache, err := CacheDir()
	if err != nil {
		return hub.Snapshot{}, err
	}
	dir, err := model.Unpack(filepath.Join(cache, "builtin"))
	if err != nil {
		return hub.Snapshot{}, fmt.Errorf("unpacking %s: %w: set %s to a folder that can be written", id, err, CacheVariable)
	}
	return hub.Snapshot{ID: id, Dir: dir, Revision: model.Revision, Size: model.Size}, nil
}

// orBuiltIn extends a way to fetch from the hub to the built-in models.
func orBuiltIn(fetch fetchFunc) fetchFunc {
	return func(ctx context.Context, id string) (hub.Snapshot, error) {
		if isBuiltIn(id) {
			return unpack(id)
		}
		return fetch(ctx, id)
	}
}

// atHand returns a model that needs no network.
func (c *Catalog) atHand(id string) (hub.Snapshot, bool) {
	if isBuiltIn(id) {
		snapshot, err := unpack(id)
		return snapshot, err == nil
	}
	return c.hub.Cached(id)
}
