// Package builtin holds the weights that are part of the binary. Each model is a folder under
// weights, with its card. The build tag nobuiltin leaves them out.
package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docmt/internal/atomicfile"
)

// Prefix starts the id of every built-in model.
const Prefix = "builtin/"

const root = "weights"

// ErrAbsent marks an id that this build has no weights for.
var ErrAbsent = errors.New("no such built-in model")

// IDs lists the built-in models.
func IDs() []string {
	entries, _ := fs.ReadDir(weights, root) // a build without weights has no such folder
	var ids []string
	for _, entry := range entries {
		if entry.IsDir() {
			ids = append(ids, Prefix+entry.Name())
		}
	}
	return ids
}

// Model is the files of a built-in model.
type Model struct {
	ID string
	// Revision changes with the files, and Size is their bytes.
	Revision string
	Size     int64
	files    fs.FS
}

// Find returns the model with that id.
func Find(id string) (Model, error) {
	files, err := fs.Sub(weights, path.Join(root, strings.TrimPrefix(id, Prefix)))
	if err != nil || !slices.Contains(IDs(), id) {
		return Model{}, fmt.Errorf("%s: %w; this build has %s", id, ErrAbsent, cmp.Or(strings.Join(IDs(), ", "), "none"))
	}
	m, digest := Model{ID: id, files: files}, crc32.NewIEEE() // it runs at every start, so it must be quick
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) == ".md" {
			return err
		}
		data, err := fs.ReadFile(files, name)
		digest.Write(data)
		m.Size += int64(len(data))
		return err
	})
	m.Revision = fmt.Sprintf("%08x", digest.Sum32())
	return m, err
}

// Unpack returns a folder under parent that holds the model, and writes it the first time.
func (m Model) Unpack(parent string) (string, error) {
	dir := filepath.Join(parent, path.Base(m.ID)+"-"+m.Revision)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	err := atomicfile.WriteDir(dir, func(partial string) error { return os.CopyFS(partial, m.files) })
	if errors.Is(err, fs.ErrExist) { // another process was quicker
		err = nil
	}
	return dir, err
}
