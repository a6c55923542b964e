package format

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"docmt/corpus"
)

// Limits on the documents that are read whole.
const (
	// MaxDocumentBytes is the size of the largest one.
	MaxDocumentBytes = 64 << 20
	// MaxDepth is how deeply its elements may be nested.
	MaxDepth = 256
)

// ErrTooDeep reports a document that is nested more deeply than MaxDepth.
var ErrTooDeep = fmt.Errorf("is nested more deeply than the limit of %d levels", MaxDepth)

const byteOrderMark = "\uFEFF"

// byteOrderMarks are those of UTF-8 and UTF-16.
var byteOrderMarks = []string{byteOrderMark, "\xFF\xFE", "\xFE\xFF"}

// ReadAll returns the document's bytes, and refuses more than MaxDocumentBytes.
func (in Input) ReadAll() ([]byte, error) {
	stored, err := io.ReadAll(io.LimitReader(in.Bytes, MaxDocumentBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	if len(stored) > MaxDocumentBytes {
		return nil, fmt.Errorf("%s: is larger than the limit of %d MiB", in.Name, MaxDocumentBytes>>20)
	}
	return stored, nil
}

// Whole is the body of a format that parses all of a text at once. parse gets it as UTF-8, and
// its errors get the document's name. If the input has a byte order mark, the output has that of
// UTF-8, since some programs know the encoding by nothing else.
func Whole(in Input, parse func(text string) ([]Block, error)) iter.Seq2[Block, error] {
	return AtOnce(func() ([]Block, error) { return parseWhole(in, parse) })
}

// AtOnce is the body of a format that makes all its blocks before it yields one.
func AtOnce(read func() ([]Block, error)) iter.Seq2[Block, error] {
	return func(yield func(Block, error) bool) {
		blocks, err := read()
		if err != nil {
			yield(Block{}, err)
			return
		}
		for _, block := range blocks {
			if !yield(block, nil) {
				return
			}
		}
	}
}

func parseWhole(in Input, parse func(text string) ([]Block, error)) ([]Block, error) {
	stored, err := in.ReadAll()
	if err != nil {
		return nil, err
	}
	decoded, err := corpus.DecodeText(bytes.NewReader(stored), in.Name, in.Encoding)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if _, err := io.Copy(&text, decoded); err != nil {
		return nil, err
	}
	blocks, err := parse(text.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	if slices.ContainsFunc(byteOrderMarks, func(mark string) bool { return bytes.HasPrefix(stored, []byte(mark)) }) {
		blocks = slices.Insert(blocks, 0, Frame(byteOrderMark))
	}
	return blocks, nil
}
