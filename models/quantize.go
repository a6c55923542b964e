package models

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"docmt/internal/atomicfile"
	"docmt/models/tensorfile"
)

// A matrix that is stored in int8 has a scale for each row, in a tensor named after it.
const scaleSuffix = ".scale"

// Quantize writes a copy of a model that docmt has trained, with its matrices in int8: a quarter
// of the size. The copy opens and fine-tunes like the original. An adapter stays an adapter.
func (c *Checkpoint) Quantize(dir string) error {
	if c.Config.Family != Native {
		return fmt.Errorf("%s was not trained by docmt, and only such models can be quantised", c.Origin.ID)
	}
	var entries []tensorfile.Entry
	for _, name := range c.tensors.Names() {
		tensor, _ := c.tensors.Tensor(name)
		// Narrow matrices, such as position biases, are small and need their precision.
		if tensor.DType != tensorfile.F32 || len(tensor.Shape) != 2 || slices.Min(tensor.Shape) < 8 || strings.HasSuffix(name, "bias") {
			entries = append(entries, entry(name, tensor.DType, tensor.Shape, tensor.Data))
			continue
		}
		values, _ := tensor.Float32() // it is F32
		quantized, scales := quantizeRows(values, tensor.Shape[1])
		entries = append(entries, entry(name, tensorfile.I8, tensor.Shape, tensorfile.Bytes(quantized)),
			entry(name+scaleSuffix, tensorfile.F32, []int{len(scales)}, tensorfile.Bytes(scales)))
	}
	config := c.Config
	if config.Adapter != nil && config.Adapter.Revision == "" {
		var err error
		if config.Adapter, err = c.base.adapter(config.Adapter.Rank); err != nil {
			return err
		}
		config.Adapter.Checksum = c.Config.Adapter.Checksum
	}
	return atomicfile.WriteDir(dir, func(partial string) error {
		if err := copyJSON(c.Origin.Dir, partial); err != nil {
			return err
		}
		return saveFolder(partial, config, c.Tokenizer, entries)
	})
}

// copyJSON brings along what others keep beside a model, such as a repair model's margins.
func copyJSON(from, to string) error {
	names, err := fs.Glob(os.DirFS(from), "*.json")
	for i := 0; i < len(names) && err == nil; i++ {
		var data []byte
		if data, err = os.ReadFile(filepath.Join(from, names[i])); err == nil {
			err = os.WriteFile(filepath.Join(to, names[i]), data, 0o666)
		}
	}
	return err
}

func entry(name string, dtype tensorfile.DType, shape []int, data []byte) tensorfile.Entry {
	return tensorfile.Entry{Name: name, DType: dtype, Shape: shape, Data: func() ([]byte, error) { return data, nil }}
}

func quantizeRows(values []float32, width int) (quantized []int8, scales []float32) {
	for row := range slices.Chunk(values, width) {
		scale := max(slices.Max(row), -slices.Min(row), math.SmallestNonzeroFloat32*math.MaxInt8) / math.MaxInt8
		for _, v := range row {
			quantized = append(quantized, int8(math.Round(float64(v/scale))))
		}
		scales = append(scales, scale)
	}
	return quantized, scales
}

// floats returns the values of a stored tensor, whatever its type.
func (c *Checkpoint) floats(name string, tensor tensorfile.Tensor) ([]float32, error) {
	if tensor.DType != tensorfile.I8 {
		return tensor.Float32()
	}
	stored, _ := c.tensors.Tensor(name + scaleSuffix)
	scales, err := stored.Float32()
	if err != nil || len(tensor.Shape) != 2 || len(scales) != tensor.Shape[0] {
		return nil, fmt.Errorf("it is in int8, and %s%s does not hold a scale for each row", name, scaleSuffix)
	}
	values := make([]float32, len(tensor.Data))
	for i, b := range tensor.Data {
		values[i] = float32(int8(b)) * scales[i/tensor.Shape[1]]
	}
	return values, nil
}
