package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// The cache keeps each model in a folder models--OWNER--NAME:
//
//	blobs/HASH               a file's content
//	snapshots/COMMIT/FILE    a link to its blob
//	refs/main                the commit in use
const (
	repoPrefix = "models--"
	mainBranch = "main"
)

var (
	idPattern     = regexp.MustCompile(`^(\w([\w.-]*\w)?/)?\w([\w.-]{0,94}\w)?$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// IsID reports whether id has the form of a hub id, such as google-t5/t5-small.
func IsID(id string) bool {
	return idPattern.MatchString(id) && !strings.Contains(id, "--") && !strings.Contains(id, "..")
}

func checkID(id string) error {
	if !IsID(id) {
		return fmt.Errorf("%q is not a hub id, which looks like google-t5/t5-small", id)
	}
	return nil
}

// Snapshot is a whole model in the cache.
type Snapshot struct {
	ID       string
	Revision string // the hub's commit
	Dir      string
	Size     int64 // of the files that docmt reads, in bytes
}

func repoName(id string) string { return repoPrefix + strings.ReplaceAll(id, "/", "--") }

func (c *Client) repoPath(id string, parts ...string) string {
	return filepath.Join(c.cacheDir, repoName(id), filepath.Join(parts...))
}

// Cached returns the model if all of it is in the cache. It never uses the network.
func (c *Client) Cached(id string) (Snapshot, bool) {
	if !IsID(id) {
		return Snapshot{}, false
	}
	ref, err := os.ReadFile(c.repoPath(id, "refs", mainBranch))
	commit := strings.TrimSpace(string(ref))
	if err != nil || !commitPattern.MatchString(commit) {
		return Snapshot{}, false
	}
	snapshot, err := c.snapshot(id, commit)
	return snapshot, err == nil
}

func (c *Client) snapshot(id, commit string) (Snapshot, error) {
	snapshot := Snapshot{ID: id, Revision: commit, Dir: c.repoPath(id, "snapshots", commit)}
	files, err := chooseFiles(func(name string) (fs.FileInfo, error) {
		info, err := os.Stat(filepath.Join(snapshot.Dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errAbsent
		}
		return info, err
	})
	if err != nil {
		return Snapshot{}, err
	}
	for _, file := range files {
		snapshot.Size += file.Size()
	}
	return snapshot, nil
}

// List returns the cached models that have the files docmt reads, in order of their ids.
func (c *Client) List() ([]Snapshot, error) {
	entries, err := os.ReadDir(c.cacheDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var snapshots []Snapshot
	for _, entry := range entries {
		if name, isModel := strings.CutPrefix(entry.Name(), repoPrefix); isModel {
			if snapshot, ok := c.Cached(strings.ReplaceAll(name, "--", "/")); ok {
				snapshots = append(snapshots, snapshot)
			}
		}
	}
	return snapshots, nil
}

// Remove deletes every revision of a model from the cache, whole or not,
// and returns the folders that their snapshots were in.
func (c *Client) Remove(id string) ([]string, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	if _, err := os.Stat(c.repoPath(id)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not in the cache %s", id, c.cacheDir)
	}
	revisions, _ := os.ReadDir(c.repoPath(id, "snapshots")) // a download that was cut off may have none
	var dirs []string
	for _, revision := range revisions {
		dirs = append(dirs, c.repoPath(id, "snapshots", revision.Name()))
	}
	return dirs, os.RemoveAll(c.repoPath(id))
}
