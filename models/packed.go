package models

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"docmt/internal/atomicfile"
	"docmt/internal/graph"
	"docmt/models/catalog"
	"docmt/models/tensorfile"
)

// Precision is the number format of a model's large matrices during inference.
type Precision string

// Int8 is about three times as fast as Float32, and a quarter of the size.
const (
	Int8    Precision = "int8"
	Float32 Precision = "float32"
	// BFloat16 is for a GPU only.
	BFloat16 Precision = "bfloat16"
)

var packedTypes = map[Precision]graph.Type{Int8: graph.PackedInt8, Float32: graph.PackedFloat32, BFloat16: graph.PackedBFloat16}

// Loaded is a model that is ready for inference.
type Loaded struct {
	*Transformer
	file *tensorfile.File
}

// Close releases the weights.
func (l *Loaded) Close() error {
	l.Free()
	return l.file.Close()
}

// conversionVersion rises whenever the same checkpoint would be converted to other values.
const conversionVersion = 1

// CacheDir returns the folder for what is converted from the checkpoint.
func (c *Checkpoint) CacheDir() (string, error) {
	dir, err := catalog.ConvertedDir(c.Origin.Dir)
	if err != nil {
		return "", err
	}
	// That folder stands for the files as they are now, and training may have replaced them.
	if now, err := os.Stat(c.path); err != nil || !os.SameFile(now, c.opened) {
		return "", fmt.Errorf("%s changed while it was being opened; try again", c.path)
	}
	return dir, nil
}

// Load maps the checkpoint's weights in the form that device computes with. That form is kept in
// cacheDir, which belongs to this checkpoint alone, and made again when it is missing or cut short.
func (c *Checkpoint) Load(device graph.Device, precision Precision, cacheDir string) (*Loaded, error) {
	packedType, ok := packedTypes[precision]
	if !ok {
		return nil, fmt.Errorf("the precision %q is not %s, %s or %s", precision, Int8, BFloat16, Float32)
	}
	model, err := NewTransformer(c.Config)
	if err != nil {
		return nil, err
	}
	for _, w := range model.Weights {
		if w.Role == Projection || w.Role == Embedding {
			w.Type = packedType
		}
	}
	path := filepath.Join(cacheDir, fmt.Sprintf("%d-%s-%s.safetensors", conversionVersion, device.PackedLayout(), precision))
	if loaded, err := c.mapPacked(model, device, path); err == nil {
		return loaded, nil
	}
	if err := atomicfile.Write(path, func(w io.Writer) error { return c.writePacked(w, model, device) }); err != nil {
		return nil, fmt.Errorf("converting the model: %w", err)
	}
	return c.mapPacked(model, device, path)
}

func (w *Weight) packed() bool { return w.Type.Packed() }

// storedBytes is the size of a weight in a packed file, where each starts on a cache line.
func (w *Weight) storedBytes(device graph.Device) int {
	size := w.Rows * w.Width * 4
	if w.packed() {
		size = device.PackedBytes(w.Type, w.Rows, w.Width)
	}
	return (size + tensorfile.Alignment - 1) / tensorfile.Alignment * tensorfile.Alignment
}

func (c *Checkpoint) writePacked(out io.Writer, model *Transformer, device graph.Device) error {
	var entries []tensorfile.Entry
	for _, w := range model.Weights {
		size := w.storedBytes(device)
		entries = append(entries, tensorfile.Entry{Name: w.Name, DType: tensorfile.U8, Shape: []int{size}, Data: func() ([]byte, error) {
			data, err := c.pack(w, device)
			if err != nil {
				return nil, err
			}
			return append(slices.Clip(data), make([]byte, size-len(data))...), nil
		}})
	}
	return tensorfile.Write(out, nil, entries)
}

func (c *Checkpoint) pack(w *Weight, device graph.Device) ([]byte, error) {
	if w.Role == Constant {
		return w.compute(), nil
	}
	values, err := c.Values(w)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) }):
		return nil, fmt.Errorf("%s: tensor %s holds values that are not finite", c.path, c.names(w.Name)[0])
	case w.packed():
		return device.Pack(w.Type, values, w.Rows, w.Width), nil
	}
	return graph.Bytes(values), nil
}

func (c *Checkpoint) mapPacked(model *Transformer, device graph.Device, path string) (*Loaded, error) {
	file, err := tensorfile.Open(path)
	if err != nil {
		return nil, err
	}
	loaded := &Loaded{model, file}
	for _, w := range model.Weights {
		tensor, _ := file.Tensor(w.Name)
		if len(tensor.Data) != w.storedBytes(device) {
			err = fmt.Errorf("%s was not made from %s", path, c.path)
		} else {
			w.Data, err = device.Load(tensor.Data)
		}
		if err != nil {
			return nil, errors.Join(err, loaded.Close())
		}
	}
	return loaded, nil
}
