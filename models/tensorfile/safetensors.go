package tensorfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// A safetensors file is the header's length, a JSON header, and the tensors' bytes with no gaps.
const (
	lengthBytes    = 8
	maxHeaderBytes = 100_000_000 // the reference implementation's limit
	metadataKey    = "__metadata__"
)

// headerEntry describes one tensor. Its offsets count from the end of the header.
type headerEntry struct {
	name    string
	DType   DType `json:"dtype"`
	Shape   []int `json:"shape"`
	Offsets []int `json:"data_offsets"`
}

func isSafetensors(data []byte) bool {
	return len(data) > lengthBytes && data[lengthBytes] == '{'
}

func parseSafetensors(data []byte) (*File, error) {
	length, rest := binary.LittleEndian.Uint64(data), data[lengthBytes:]
	if length > maxHeaderBytes {
		return nil, fmt.Errorf("a header of %d bytes is over the limit of %d", length, maxHeaderBytes)
	}
	if length > uint64(len(rest)) {
		return nil, errCutShort
	}
	entries, metadata, err := parseHeader(rest[:length])
	if err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	tensors, err := locate(entries, rest[length:])
	if err != nil {
		return nil, err
	}
	return &File{Metadata: metadata, tensors: tensors}, nil
}

// parseHeader goes key by key, since decoding into a map would hide a repeated name.
func parseHeader(header []byte) (entries []headerEntry, metadata map[string]string, err error) {
	if !utf8.Valid(header) || !json.Valid(header) {
		return nil, nil, errors.New("not valid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(header))
	if _, err := decoder.Token(); err != nil {
		return nil, nil, err
	}
	seen := map[string]bool{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, nil, err
		}
		entry := headerEntry{name: fmt.Sprint(key)}
		switch {
		case seen[entry.name]:
			err = errors.New("appears twice")
		case entry.name == metadataKey:
			err = decoder.Decode(&metadata)
		default:
			err = cmp.Or(decoder.Decode(&entry), entry.check())
			entries = append(entries, entry)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%q: %w", entry.name, err)
		}
		seen[entry.name] = true
	}
	return entries, metadata, nil
}

func (e *headerEntry) check() error {
	if e.Shape == nil || len(e.Offsets) != 2 {
		return errors.New("needs a shape and two data_offsets")
	}
	size, err := byteSize(e.DType, e.Shape)
	if err != nil {
		return err
	}
	if begin, end := e.Offsets[0], e.Offsets[1]; begin < 0 || end < begin || end-begin != size {
		return fmt.Errorf("%s%v takes %d bytes, but its offsets are %v", e.DType, e.Shape, size, e.Offsets)
	}
	return nil
}

// locate finds each entry's bytes, and checks that together they are exactly data.
func locate(entries []headerEntry, data []byte) (map[string]view, error) {
	slices.SortFunc(entries, func(a, b headerEntry) int { return slices.Compare(a.Offsets, b.Offsets) })
	tensors := make(map[string]view, len(entries))
	end := 0
	for _, entry := range entries {
		begin := entry.Offsets[0]
		if begin != end {
			return nil, fmt.Errorf("tensor %q overlaps another or follows a gap", entry.name)
		}
		if end = entry.Offsets[1]; end > len(data) {
			return nil, errCutShort
		}
		tensors[entry.name] = view{Tensor: Tensor{DType: entry.DType, Shape: entry.Shape, Data: data[begin:end]}}
	}
	if end != len(data) {
		return nil, fmt.Errorf("%d bytes follow the last tensor", len(data)-end)
	}
	return tensors, nil
}
