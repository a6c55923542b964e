package catalog

import (
	"context"
	"fmt"
	"os"
	"slices"

	"docmt/models/builtin"
	"docmt/models/hub"
)

// Entry is a downloaded or built-in model.
type Entry struct {
	hub.Snapshot
	DefaultFor []Pair
}

// List returns the downloaded models.
func (c *Catalog) List() ([]Entry, error) {
	snapshots, err := c.hub.List()
	if err != nil {
		return nil, err
	}
	return c.entries(snapshots), nil
}

// ListBuiltIn returns the models that are part of this build.
func (c *Catalog) ListBuiltIn() ([]Entry, error) {
	var snapshots []hub.Snapshot
	for _, id := range builtin.IDs() {
		snapshot, err := unpack(id)
		if err != nil {
			return nil, err
		}
		snapshots = append(snapshots, snapshot)
	}
	return c.entries(snapshots), nil
}

func (c *Catalog) entries(snapshots []hub.Snapshot) []Entry {
	defaultFor := map[string][]Pair{}
	for _, pair := range c.ChosenPairs() {
		id := c.remembered(pair)
		defaultFor[id] = append(defaultFor[id], pair)
	}
	entries := make([]Entry, len(snapshots))
	for i, snapshot := range snapshots {
		entries[i] = Entry{Snapshot: snapshot, DefaultFor: defaultFor[snapshot.ID]}
	}
	return entries
}

// Pull downloads, updates or repairs a hub model.
// The pairs that had settled for a lesser model will choose again.
func (c *Catalog) Pull(ctx context.Context, id string) (Model, error) {
	snapshot, err := orBuiltIn(c.hub.Pull)(ctx, id)
	if err != nil {
		return Model{}, err
	}
	return fromSnapshot(snapshot), c.forget(func(pair Pair) bool {
		candidates, _ := pair.Candidates() // the list was read when the choice was made
		rank := slices.Index(candidates, id)
		return rank >= 0 && rank < slices.Index(candidates, c.remembered(pair))
	})
}

// Remove deletes a hub model and its converted weights.
// Given a folder, it deletes the converted weights and leaves the folder alone.
func (c *Catalog) Remove(model string) error {
	if info, err := os.Stat(model); err == nil && info.IsDir() {
		return c.removeConverted(model)
	}
	if isBuiltIn(model) {
		return fmt.Errorf("%s is part of docmt, and cannot be removed", model)
	}
	dirs, err := c.hub.Remove(model)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		if err := c.removeConverted(dir); err != nil {
			return err
		}
	}
	return c.forget(func(pair Pair) bool { return c.remembered(pair) == model })
}
