// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives write a buffered file beside path and renames it into place when write succeeds.
// On failure, whatever was at path is untouched and write's error is returned as it is.
//
// An existing file keeps its permissions, and a symbolic link keeps pointing at the new content.
// A device or a pipe, such as /dev/null, is written to directly.
func Write(path string, write func(io.Writer) error) error {
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replace(path, nil, write)
	case err != nil:
		return cannotWrite(path, err)
	case !existing.Mode().IsRegular():
		return writeDirectly(path, write)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return replace(target, existing, write)
}

func replace(path string, existing fs.FileInfo, write func(io.Writer) error) (err error) {
	// os.CreateTemp would ignore the umask and leave every output private.
	name := filepath.Join(filepath.Dir(path), ".docmt-"+rand.Text()+".tmp")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer func() {
		if err != nil {
			_ = file.Close()
			_ = os.Remove(name)
		}
	}()
	if existing != nil {
		if err := file.Chmod(existing.Mode().Perm()); err != nil {
			return cannotWrite(path, err)
		}
	}
	if err := fill(file, path, write); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return cannotWrite(path, err)
	}
	return cannotWrite(path, os.Rename(name, path))
}

func writeDirectly(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(fill(file, path, write), file.Close())
}

func fill(file *os.File, path string, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	return cannotWrite(path, buffered.Flush())
}

// cannotWrite names the file that the user asked for, not the temporary one. It keeps nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
