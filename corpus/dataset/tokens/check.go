package tokens

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

var errDamaged = errors.New("the token cache is damaged")

// check reads a file of tokens through, so that no later access can go out of bounds or train
// on rotten ids. It does not use the memory map, which would keep every page resident.
func check(file io.ReaderAt, size int64) (footer, error) {
	tail := make([]byte, footerBytes+checksumBytes+len(magic))
	dataBytes := size - int64(len(tail))
	if dataBytes < 0 {
		return footer{}, errDamaged
	}
	if _, err := file.ReadAt(tail, dataBytes); err != nil {
		return footer{}, err
	}
	var f footer
	if _, err := binary.Decode(tail, byteOrder, &f); err != nil {
		return f, err
	}
	fits := max(f.SourceTokens, f.TargetTokens, f.Sentences) <= uint64(dataBytes) &&
		f.ids()*idBytes+f.Sentences*entryBytes == uint64(dataBytes)
	if !fits || string(tail[footerBytes+checksumBytes:]) != magic {
		return f, errDamaged
	}
	checksum := crc32.New(castagnoli)
	data := bufio.NewReaderSize(io.TeeReader(io.NewSectionReader(file, 0, dataBytes), checksum), 256<<10)
	if _, err := data.Discard(int(f.ids() * idBytes)); err != nil {
		return f, err
	}
	if err := checkIndex(data, f); err != nil {
		return f, err
	}
	if crc32.Update(checksum.Sum32(), castagnoli, tail[:footerBytes]) != byteOrder.Uint32(tail[footerBytes:]) {
		return f, errDamaged
	}
	return f, nil
}

func checkIndex(index io.Reader, f footer) error {
	var data [entryBytes]byte
	var last indexEntry
	for i := range f.Sentences {
		if _, err := io.ReadFull(index, data[:]); err != nil {
			return err
		}
		entry := parseEntry(data[:])
		follows := entry.preceding == 0 || i > 0 && entry.preceding == last.preceding+1
		if !follows || entry.end < last.end+uint64(entry.sourceLength) || entry.end > f.ids() {
			return errDamaged
		}
		last = entry
	}
	return nil
}
