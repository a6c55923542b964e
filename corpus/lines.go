package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// MaxLineBytes is the size of the longest line that is read: several novels without a line end.
const MaxLineBytes = 16 << 20

// LineScanner reads UTF-8 text a line at a time. LF, CRLF and a lone CR each end a line.
type LineScanner struct {
	scanner   *bufio.Scanner
	name      string
	number    int
	text, end string
	searched  int // bytes of the unfinished line that are known to hold no line end
}

// NewLineScanner scans text, which errors call name.
func NewLineScanner(text io.Reader, name string) *LineScanner {
	s := &LineScanner{scanner: bufio.NewScanner(text), name: name}
	s.scanner.Buffer(nil, MaxLineBytes+len("\r\n"))
	s.scanner.Split(s.splitLine)
	return s
}

func (s *LineScanner) splitLine(data []byte, atEOF bool) (int, []byte, error) {
	size := len(data)
	if i := bytes.IndexAny(data[s.searched:], "\r\n"); i >= 0 {
		s.searched += i
		size = s.searched + 1
		if bytes.HasPrefix(data[s.searched:], []byte("\r\n")) {
			size++
		} else if data[s.searched] == '\r' && size == len(data) && !atEOF {
			return 0, nil, nil // an LF may follow
		}
	} else if !atEOF || size == 0 {
		s.searched = size
		return 0, nil, nil
	}
	s.searched = 0
	return size, data[:size], nil
}

// Scan advances to the next line. It returns false at the end of the text or at an error.
func (s *LineScanner) Scan() bool {
	if !s.scanner.Scan() {
		return false
	}
	line := s.scanner.Text()
	text := strings.TrimRight(line, "\r\n")
	if text == line && s.scanner.Err() != nil {
		return false // the error cut this line short
	}
	s.text, s.end = text, line[len(text):]
	s.number++
	return true
}

// Text returns the current line without its line end.
func (s *LineScanner) Text() string { return s.text }

// End returns the current line's line end, which is empty if the text stops without one.
func (s *LineScanner) End() string { return s.end }

// Number returns the current line's number, from 1.
func (s *LineScanner) Number() int { return s.number }

// Err returns the error that stopped Scan, or nil at the end of the text.
func (s *LineScanner) Err() error {
	err := s.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s: line %d is longer than the limit of %d MiB", s.name, s.number+1, MaxLineBytes>>20)
	}
	return err
}

// ReadLines returns the lines of a file that OpenText can read, without their line ends.
func ReadLines(path, encodingName string) ([]string, error) {
	text, err := OpenText(path, encodingName)
	if err != nil {
		return nil, err
	}
	var lines []string
	scanner := NewLineScanner(text, path)
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
	}
	return lines, errors.Join(scanner.Err(), text.Close())
}

// IsBlank reports whether a line holds nothing but white space.
func IsBlank(line string) bool { return strings.TrimSpace(line) == "" }

// TrimBlankEnd drops blank lines from the end, but keeps at least keep lines.
func TrimBlankEnd(lines []string, keep int) []string {
	for len(lines) > keep && IsBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return slices.Clip(lines)
}
