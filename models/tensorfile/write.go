package tensorfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
)

// Alignment divides the file offset at which Write starts the first tensor.
const Alignment = 64

// Entry is a tensor to write. Data is called once, at the tensor's turn, and may reuse its buffer.
type Entry struct {
	Name  string
	DType DType
	Shape []int
	Data  func() ([]byte, error)
}

// Write streams a safetensors file with the tensors in the order given. The format allows no
// padding between them, so a tensor is aligned as far as the sizes of those before it are.
func Write(w io.Writer, metadata map[string]string, entries []Entry) error {
	header, sizes, err := encodeHeader(metadata, entries)
	if err != nil {
		return err
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	for i, entry := range entries {
		data, err := entry.Data()
		if err != nil {
			return fmt.Errorf("tensor %q: %w", entry.Name, err)
		}
		if len(data) != sizes[i] {
			return fmt.Errorf("tensor %q: %s%v takes %d bytes, not %d", entry.Name, entry.DType, entry.Shape, sizes[i], len(data))
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// encodeHeader returns all that comes before the data, and the size of each entry.
func encodeHeader(metadata map[string]string, entries []Entry) (header []byte, sizes []int, err error) {
	fields := map[string]any{}
	if len(metadata) > 0 {
		fields[metadataKey] = metadata
	}
	offset := 0
	for _, entry := range entries {
		if _, taken := fields[entry.Name]; taken || entry.Name == metadataKey {
			return nil, nil, fmt.Errorf("tensor %q: the name is taken", entry.Name)
		}
		size, err := byteSize(entry.DType, entry.Shape)
		if err != nil {
			return nil, nil, fmt.Errorf("tensor %q: %w", entry.Name, err)
		}
		shape := append([]int{}, entry.Shape...) // a scalar's shape is [], never null
		fields[entry.Name] = headerEntry{DType: entry.DType, Shape: shape, Offsets: []int{offset, offset + size}}
		sizes = append(sizes, size)
		offset += size
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, nil, err
	}
	for (lengthBytes+len(text))%Alignment != 0 {
		text = append(text, ' ')
	}
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), sizes, nil
}
