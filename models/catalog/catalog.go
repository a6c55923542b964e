// Package catalog finds the folder of a model, given a path, a hub id or only a language pair,
// and looks after the models that are kept on this machine.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"docmt/models/hub"
)

// Model is a model whose files are on this machine.
type Model struct {
	ID       string // the hub or built-in id, or the folder as it was given
	Dir      string
	Revision string // the hub's commit or a built-in model's checksum; empty for a folder
}

func fromSnapshot(snapshot hub.Snapshot) Model {
	return Model{ID: snapshot.ID, Dir: snapshot.Dir, Revision: snapshot.Revision}
}

// Resolve returns the model to run, which it downloads if need be.
// model is a folder or a hub id, and then the languages play no part and nothing else is tried.
// If it is empty, the result is the default model for translating between from and to.
func Resolve(ctx context.Context, model, from, to string) (Model, error) {
	if model != "" {
		return resolveNamed(ctx, model)
	}
	pair, err := NewPair(from, to)
	if err != nil {
		return Model{}, err
	}
	catalog, err := Open()
	if err != nil {
		return Model{}, err
	}
	return catalog.Default(ctx, pair)
}

func resolveNamed(ctx context.Context, name string) (Model, error) {
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return Model{ID: name, Dir: filepath.Clean(name)}, nil
	case err == nil:
		return Model{}, fmt.Errorf("model %s is a file: name the folder that holds config.json and the weights", name)
	case !hub.IsID(name):
		return Model{}, fmt.Errorf("model folder %s: %w", name, errors.Unwrap(err))
	}
	client, err := hub.FromEnvironment()
	if err != nil {
		return Model{}, err
	}
	snapshot, err := orBuiltIn(client.Get)(ctx, name)
	if errors.Is(err, hub.ErrRefused) || errors.Is(err, hub.ErrUnreachable) {
		return Model{}, fmt.Errorf("no folder or downloaded model is named %w", err)
	}
	return fromSnapshot(snapshot), err
}

// Catalog is the hub's cache together with docmt's own.
type Catalog struct {
	hub      *hub.Client
	cacheDir string
}

// Open returns the catalog that DOCMT_CACHE and the HF_* variables describe.
func Open() (*Catalog, error) {
	client, err := hub.FromEnvironment()
	if err != nil {
		return nil, err
	}
	dir, err := CacheDir()
	if err != nil {
		return nil, err
	}
	return &Catalog{hub: client, cacheDir: dir}, nil
}

// CacheVariable names the environment variable that moves docmt's own cache.
const CacheVariable = "DOCMT_CACHE"

// CacheDir returns the folder for what docmt derives and remembers. It may not exist yet.
func CacheDir() (string, error) {
	if dir := os.Getenv(CacheVariable); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: set %s", err, CacheVariable)
	}
	return filepath.Join(dir, "docmt"), nil
}
