package format

import (
	"bytes"
	"io"
	"regexp"
	"unicode/utf8"

	"docmt/corpus"
)

// DeclarationBytes is how far into a document its encoding is looked for.
const DeclarationBytes = 64 << 10

// WithDeclaredEncoding is for a document that is read whole and names its own encoding, as group 1
// of declaration. The name counts unless the user gave one, or the file was saved again as UTF-8.
func (in Input) WithDeclaredEncoding(declaration *regexp.Regexp) Input {
	stored, err := io.ReadAll(io.LimitReader(in.Bytes, MaxDocumentBytes))
	if err != nil {
		in.Bytes = failedReader{err}
		return in
	}
	in.Bytes = io.MultiReader(bytes.NewReader(stored), in.Bytes)
	m := declaration.FindSubmatch(stored[:min(len(stored), DeclarationBytes)])
	if m != nil && in.Encoding == "" && !utf8.Valid(stored) && corpus.CheckEncoding(string(m[1])) == nil {
		in.Encoding = string(m[1])
	}
	return in
}

// failedReader keeps an error for whoever reads the document.
type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }
