package tokens

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"docmt/corpus/dataset"
)

// Corpus gives the token ids of any sentence of a corpus. It is safe for concurrent use.
type Corpus struct {
	mapped mmap.MMap
	ids    []int32
	index  []byte
	footer footer
}

// Sentence is a sentence or a pair of them. The slices are read-only views of the file, valid
// until Close; appending to one copies it.
type Sentence struct {
	// Target is empty for monolingual text.
	Source, Target []int32
	// Preceding is the number of sentences before this one in its document.
	Preceding int
}

func open(path string) (*Corpus, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	tokens, err := mapFile(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return tokens, nil
}

func mapFile(file *os.File) (*Corpus, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	f, err := check(file, info.Size())
	if err != nil {
		return nil, err
	}
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return view(mapped, f), nil
}

// view reads a checked file in place.
func view(mapped mmap.MMap, f footer) *Corpus {
	// Every supported processor is little-endian, and a map starts on a page.
	ids := unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(mapped))), f.ids())
	return &Corpus{mapped: mapped, ids: ids, index: mapped[len(ids)*idBytes:][:f.Sentences*entryBytes], footer: f}
}

// Len returns the number of sentences.
func (c *Corpus) Len() int { return len(c.index) / entryBytes }

// Sentence returns sentence i, for i below Len. Those before it in its document are
// i-Preceding to i-1.
func (c *Corpus) Sentence(i int) Sentence {
	var start uint64
	if i > 0 {
		start = parseEntry(c.index[(i-1)*entryBytes:]).end
	}
	entry := parseEntry(c.index[i*entryBytes:])
	middle := start + uint64(entry.sourceLength)
	return Sentence{c.ids[start:middle:middle], c.ids[middle:entry.end:entry.end], int(entry.preceding)}
}

// HasContext reports whether any sentence follows another in its document.
func (c *Corpus) HasContext() bool {
	for entry := range slices.Chunk(c.index, entryBytes) {
		if parseEntry(entry).preceding > 0 {
			return true
		}
	}
	return false
}

// Summary returns what was met when the text was read.
func (c *Corpus) Summary() dataset.Summary {
	f := c.footer
	return dataset.Summary{Lines: int(f.Lines), Documents: int(f.Documents), Independent: int(f.Independent), Skipped: int(f.Skipped)}
}

// Close unmaps the file.
func (c *Corpus) Close() error {
	c.ids, c.index = nil, nil
	return c.mapped.Unmap()
}
