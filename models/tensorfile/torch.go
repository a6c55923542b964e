package tensorfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/nlpodyssey/gopickle/types"
)

// parseTorchZip reads what torch.save writes since PyTorch 1.6: an uncompressed archive with
// one folder, which holds the pickle data.pkl and a record data/KEY for each storage.
func parseTorchZip(data []byte) (*File, error) {
	records, err := zipRecords(data)
	if err != nil {
		return nil, err
	}
	if records["data.pkl"] == nil {
		return nil, errors.New("a zip archive, but not a PyTorch checkpoint")
	}
	if string(records["byteorder"]) == "big" {
		return nil, errors.New("saved on a big-endian machine, which is not supported")
	}
	stored := storages{}
	state, _, err := unpickle(records["data.pkl"], stored.load)
	if err != nil {
		return nil, err
	}
	for key, s := range stored {
		if s.data = records["data/"+key]; len(s.data) != s.size {
			return nil, fmt.Errorf("storage %q has %d bytes, not %d", key, len(s.data), s.size)
		}
	}
	return fromStateDict(state)
}

// zipRecords returns the archive's files, in place, by their names within its folder.
func zipRecords(data []byte) (map[string][]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("damaged or cut short: %w", err)
	}
	records := map[string][]byte{}
	for _, record := range archive.File {
		if record.Method != zip.Store {
			return nil, errors.New("a compressed archive, which torch.save does not write")
		}
		offset, err := record.DataOffset()
		if err != nil || offset < 0 || offset > int64(len(data)) || record.CompressedSize64 > uint64(len(data[offset:])) {
			return nil, fmt.Errorf("record %q is damaged", record.Name)
		}
		_, name, _ := strings.Cut(record.Name, "/")
		records[name] = data[offset:][:record.CompressedSize64]
	}
	return records, nil
}

// legacyMagic is the pickled number that opens the older format.
const legacyMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"

func isTorchLegacy(data []byte) bool {
	return bytes.Contains(data[:min(len(data), 32)], []byte(legacyMagic))
}

// parseTorchLegacy reads five pickles (the magic number, a version, facts about the machine,
// the state dict and the storages' keys), and then the storages in the order of those keys.
func parseTorchLegacy(data []byte) (*File, error) {
	stored := storages{}
	var pickles [5]any
	for i := range pickles {
		var err error
		if pickles[i], data, err = unpickle(data, stored.load); err != nil {
			return nil, err
		}
	}
	keys, ok := pickles[4].(*types.List)
	if !ok {
		return nil, errors.New("the list of storages is missing")
	}
	if err := stored.fillInOrder(*keys, data); err != nil {
		return nil, err
	}
	return fromStateDict(pickles[3])
}

// fillInOrder gives each storage its part of data, where an element count comes before each.
func (s storages) fillInOrder(keys []any, data []byte) error {
	const countBytes = 8
	for _, key := range keys {
		name, _ := key.(string)
		next := s[name]
		switch {
		case next == nil:
			return fmt.Errorf("storage %q belongs to no tensor", name)
		case len(data) < countBytes+next.size:
			return errCutShort
		case binary.LittleEndian.Uint64(data) != uint64(next.size/next.dtype.Size()):
			return fmt.Errorf("storage %q is not of the size that its tensors expect", name)
		}
		next.data, data = data[countBytes:][:next.size], data[countBytes+next.size:]
	}
	return nil
}

// fromStateDict takes the tensors of a dict. Other values, such as a step count, are passed over.
func fromStateDict(state any) (*File, error) {
	tensors := map[string]view{}
	for _, entry := range dictEntries(state) {
		name, isNamed := entry.Key.(string)
		t, isTensor := entry.Value.(*torchTensor)
		if !isNamed || !isTensor {
			continue
		}
		stored, err := stridedView(t.storage.dtype, t.storage.data, t.offset, t.shape, t.strides)
		if err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		tensors[name] = stored
	}
	if len(tensors) == 0 {
		return nil, errors.New("no named tensors at the top level: save the model's state_dict")
	}
	return &File{tensors: tensors}, nil
}
