package tokens

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

// batch is the tokens of some documents. Its entries count from its own first id.
type batch struct {
	ids     []byte
	entries []indexEntry
}

func (t Tokenizer) encode(documents []corpus.Document) batch {
	var b batch
	for _, document := range documents {
		for i := range document.Source {
			source, target := t.encodePair(document, i)
			entry := indexEntry{preceding: uint32(i), sourceLength: b.add(source)}
			b.add(target)
			entry.end = uint64(len(b.ids) / idBytes)
			b.entries = append(b.entries, entry)
		}
	}
	return b
}

func (t Tokenizer) encodePair(d corpus.Document, i int) (source, target []int32) {
	switch {
	case t.Pair != nil:
		return t.Pair(d, i)
	case d.Target != nil:
		target = t.Target.Encode(d.Target[i])
	}
	return t.Source.Encode(d.Source[i]), target
}

func (b *batch) add(ids []int32) (count uint32) {
	for _, id := range ids {
		b.ids = byteOrder.AppendUint32(b.ids, uint32(id))
	}
	return uint32(len(ids))
}

// write tokenises text into w. The index waits in a file in scratchDir, as it grows with the corpus.
func write(ctx context.Context, w io.Writer, scratchDir string, text *dataset.Corpus, tokenizer Tokenizer) (err error) {
	scratch, err := os.CreateTemp(scratchDir, "index")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close(), os.Remove(scratch.Name())) }()

	checksum := crc32.New(castagnoli)
	out := writer{body: io.MultiWriter(w, checksum), index: bufio.NewWriter(scratch)}
	summary, err := dataset.Map(ctx, text, tokenizer.encode, out.add)
	if err != nil {
		return err
	}
	if err := out.finish(scratch, summary); err != nil {
		return err
	}
	_, err = w.Write(append(byteOrder.AppendUint32(nil, checksum.Sum32()), magic...))
	return err
}

type writer struct {
	body   io.Writer
	index  *bufio.Writer
	footer footer
}

func (w *writer) add(b batch) error {
	start := w.footer.ids()
	for _, entry := range b.entries {
		entry.end += start
		w.footer.Sentences++
		w.footer.SourceTokens += uint64(entry.sourceLength)
		w.footer.TargetTokens = entry.end - w.footer.SourceTokens
		if _, err := w.index.Write(entry.appendTo(w.index.AvailableBuffer())); err != nil {
			return err
		}
	}
	_, err := w.body.Write(b.ids)
	return err
}

func (w *writer) finish(index io.ReaderAt, summary dataset.Summary) error {
	if err := w.index.Flush(); err != nil {
		return err
	}
	if _, err := io.Copy(w.body, io.NewSectionReader(index, 0, int64(w.footer.Sentences)*entryBytes)); err != nil {
		return err
	}
	w.footer.Lines, w.footer.Documents = uint64(summary.Lines), uint64(summary.Documents)
	w.footer.Independent, w.footer.Skipped = uint64(summary.Independent), uint64(summary.Skipped)
	return binary.Write(w.body, byteOrder, w.footer)
}
