package tokens

import (
	"encoding/binary"
	"hash/crc32"
)

// A file of tokens is little-endian, and holds in order:
//
//	ids      int32: each sentence's source, then its target
//	index    one indexEntry for each sentence
//	footer
//	checksum CRC-32C of all the above
//	magic
//
// The counts come last so that it can be written in one pass.
const (
	// magic ends in the version of the layout.
	magic = "docmt-tokens-001"

	idBytes       = 4
	entryBytes    = 16
	checksumBytes = 4
)

var (
	byteOrder   = binary.LittleEndian
	castagnoli  = crc32.MakeTable(crc32.Castagnoli)
	footerBytes = binary.Size(footer{})
)

// indexEntry locates a sentence. Its source starts where the previous sentence's target ends.
type indexEntry struct {
	end          uint64 // in ids, of the target
	sourceLength uint32
	preceding    uint32
}

func (e indexEntry) appendTo(data []byte) []byte {
	data = byteOrder.AppendUint64(data, e.end)
	data = byteOrder.AppendUint32(data, e.sourceLength)
	return byteOrder.AppendUint32(data, e.preceding)
}

func parseEntry(data []byte) indexEntry {
	return indexEntry{byteOrder.Uint64(data), byteOrder.Uint32(data[8:]), byteOrder.Uint32(data[12:])}
}

type footer struct {
	Sentences, SourceTokens, TargetTokens  uint64
	Lines, Documents, Independent, Skipped uint64
}

func (f footer) ids() uint64 { return f.SourceTokens + f.TargetTokens }
