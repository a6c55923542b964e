// Package corpus reads text and the documents that it holds.
package corpus

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TerminalCode is a regular expression for the codes that set colours and styles in a terminal.
const TerminalCode = `\x1b(?:\[[0-?]*[@-~]|\(B)`

// OpenText opens a text file as UTF-8: it is Open, then DecodeText.
func OpenText(path, encodingName string) (io.ReadCloser, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	text, err := DecodeText(file, path, encodingName)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return readCloser{text, file}, nil
}

// Open opens a file's bytes, decompressed if its name ends in .gz.
func Open(path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if !IsCompressed(path) {
		return file, nil
	}
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: not a gzip file: %w", path, err), file.Close())
	}
	return readCloser{unpacked, file}, nil
}

type readCloser struct {
	io.Reader
	io.Closer
}

// IsCompressed reports whether Open decompresses a file of this name.
func IsCompressed(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".gz")
}

// DecodeText turns bytes into UTF-8 text. A byte order mark decides the encoding and is dropped;
// without one, encodingName does: a WHATWG label such as "windows-1251", or "" for UTF-8.
// Bytes that are not text fail the read, with an error that gives name and the line.
func DecodeText(r io.Reader, name, encodingName string) (io.Reader, error) {
	decoder, err := newDecoder(encodingName)
	if err != nil {
		return nil, err
	}
	return &checkedText{text: transform.NewReader(r, transform.Chain(decoder, encoding.UTF8Validator)), name: name}, nil
}

// CheckEncoding fails if DecodeText does not know an encoding of this name.
func CheckEncoding(name string) error {
	_, err := newDecoder(name)
	return err
}

func newDecoder(name string) (transform.Transformer, error) {
	if name == "" {
		return unicode.BOMOverride(transform.Nop), nil
	}
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement { // which would turn the whole text into one U+FFFD
		return nil, fmt.Errorf("unknown --encoding %q: try windows-1252, windows-1251, koi8-r, utf-16le or another WHATWG label", name)
	}
	if named == unicode.UTF8 {
		return newDecoder("") // the library's decoder would replace bad bytes silently
	}
	return unicode.BOMOverride(named.NewDecoder()), nil
}

// checkedText counts lines so that its errors can say where the text went wrong.
type checkedText struct {
	text     io.Reader
	name     string
	lineEnds int
	last     byte
}

func (c *checkedText) Read(p []byte) (int, error) {
	n, err := c.text.Read(p)
	for i, b := range p[:n] {
		if b == 0 { // valid UTF-8, but found only in binary files and unmarked UTF-16
			return i, c.notText("it has a NUL byte")
		}
		if b == '\r' || b == '\n' && c.last != '\r' {
			c.lineEnds++
		}
		c.last = b
	}
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return n, c.notText("it has an invalid byte")
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	default:
		return n, fmt.Errorf("%s: %w", c.name, err)
	}
}

func (c *checkedText) notText(cause string) error {
	const advice = "if it is text in another encoding, name that with --encoding, such as windows-1252 or utf-16le"
	return fmt.Errorf("%s: line %d: %w (%s): %s", c.name, c.lineEnds+1, ErrNotText, cause, advice)
}

// ErrNotText reports bytes that are not text in the expected encoding.
var ErrNotText = errors.New("not UTF-8 text")
