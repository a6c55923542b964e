// Package tensorfile reads named tensors from safetensors files and PyTorch checkpoints,
// and writes safetensors files.
package tensorfile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/edsrzf/mmap-go"
)

// File is a memory-mapped file of tensors. Its readers may run concurrently.
type File struct {
	// Metadata holds a safetensors file's free-form strings.
	Metadata map[string]string

	tensors map[string]view
	mapping mmap.MMap
}

// Open maps a safetensors file or a pytorch_model.bin, whichever its content is,
// and checks that every tensor lies within it. No code in a checkpoint is ever run.
func Open(path string) (*File, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	if info, err := handle.Stat(); err == nil && (info.IsDir() || info.Size() == 0) {
		return nil, fmt.Errorf("%s: empty, or not a file", path)
	}
	mapping, err := mmap.Map(handle, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file, err := parse(mapping)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), mapping.Unmap())
	}
	file.mapping = mapping
	return file, nil
}

var errCutShort = errors.New("the file is cut short")

func parse(data []byte) (*File, error) {
	switch {
	case isSafetensors(data):
		return parseSafetensors(data)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return parseTorchZip(data)
	case isTorchLegacy(data):
		return parseTorchLegacy(data)
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, errors.New("a Git LFS pointer, not the weights: run git lfs pull")
	default:
		return nil, errors.New("neither a safetensors file nor a PyTorch checkpoint")
	}
}

// Names returns the tensors' names, sorted.
func (f *File) Names() []string {
	return slices.Sorted(maps.Keys(f.tensors))
}

// Tensor returns the named tensor, and whether the file has it.
func (f *File) Tensor(name string) (Tensor, bool) {
	stored, ok := f.tensors[name]
	if !ok {
		return Tensor{}, false
	}
	return stored.rowMajor(), true
}

// Close unmaps the file. The tensors that came from it must not be used afterwards.
func (f *File) Close() error {
	f.tensors = nil
	if f.mapping == nil {
		return nil
	}
	return f.mapping.Unmap()
}
