package dataset

import (
	"bufio"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"docmt/corpus"
)

// Format is the way a file holds its segments.
type Format string

// The formats that are read.
const (
	Lines     Format = "lines"
	TSV       Format = "tsv"
	JSONLines Format = "jsonl"
	TMX       Format = "tmx"
	// SGML is NIST's mteval markup: WMT's .sgm files and IWSLT's XML test sets.
	SGML Format = "sgml"
	// WMTXML is WMT's format since 2021, with source, references and outputs in one file.
	WMTXML Format = "wmt-xml"
	// IWSLTTags is IWSLT's train.tags files: lines of text between each talk's tags.
	IWSLTTags Format = "iwslt-tags"
)

// headBytes is how much of a file is searched for its first element.
const headBytes = 16 << 10

var (
	firstElement = regexp.MustCompile(`(?is)^(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*<(\w+)[\s>]`)
	talkOpening  = regexp.MustCompile(`^\s*(<doc[^>]*>\s*)?<url>`)
	rootFormats  = map[string]Format{
		"mteval": SGML, "srcset": SGML, "refset": SGML, "tstset": SGML, "dataset": WMTXML, "tmx": TMX,
	}
	extensionFormats = map[string]Format{
		"tsv": TSV, "jsonl": JSONLines, "ndjson": JSONLines, "tmx": TMX, "sgm": SGML, "sgml": SGML, "xml": SGML,
	}
)

// textFile is an open file whose format is known.
type textFile struct {
	*bufio.Reader
	path   string
	format Format
	head   string
}

// withFile opens a file once, so that a pipe will do, and passes it to read.
func withFile(path, encoding string, read func(textFile) error) error {
	text, err := corpus.OpenText(path, encoding)
	if err != nil {
		return err
	}
	file := textFile{Reader: bufio.NewReaderSize(text, headBytes), path: path}
	head, err := file.Peek(headBytes)
	if err == nil || errors.Is(err, io.EOF) {
		file.head = string(head)
		file.format = formatOf(path, file.head)
		err = read(file)
	}
	if closeErr := text.Close(); err == nil {
		return closeErr
	}
	return err
}

// formatOf trusts a known first element over the name, since three formats share ".xml".
func formatOf(path, head string) Format {
	if match := firstElement.FindStringSubmatch(head); match != nil {
		if format, ok := rootFormats[strings.ToLower(match[1])]; ok {
			return format
		}
	}
	if talkOpening.MatchString(head) {
		return IWSLTTags
	}
	if format, ok := extensionFormats[extension(path)]; ok {
		return format
	}
	return Lines
}

// extension returns a name's last part in lower case, not counting ".gz".
func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(uncompressedName(path)), "."))
}

func uncompressedName(path string) string {
	if corpus.IsCompressed(path) {
		return strings.TrimSuffix(path, filepath.Ext(path))
	}
	return path
}

// eachLine passes every line, with its number from 1, to visit.
func (f textFile) eachLine(visit func(line string, number int) error) error {
	lines := corpus.NewLineScanner(f, f.path)
	for lines.Scan() {
		if err := visit(lines.Text(), lines.Number()); err != nil {
			return err
		}
	}
	return lines.Err()
}

// errorf reports a fault at a line of the file.
func (f textFile) errorf(line int, format string, args ...any) error {
	return lineError(f.path, line, format, args...)
}
