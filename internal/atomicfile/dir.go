package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteDir makes a folder that appears whole or not at all: fill writes into one beside it.
// If dir already holds files, the error is fs.ErrExist.
func WriteDir(dir string, fill func(partial string) error) (err error) {
	dir = filepath.Clean(dir)
	if err := refuseFilled(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	partial := fmt.Sprintf("%s.%s.partial", dir, rand.Text()[:8])
	if err := os.Mkdir(partial, 0o777); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(partial)) }()
	if err := fill(partial); err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
		_ = os.Remove(dir) // a rename cannot replace even an empty folder
	}
	if err := os.Rename(partial, dir); err != nil {
		return cmp.Or(refuseFilled(dir), err)
	}
	return nil
}

func refuseFilled(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: %w", dir, fs.ErrExist)
	}
	return nil
}
