package dataset

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxDocumentBytes bounds what is held in memory as one document: twenty times War and Peace.
const maxDocumentBytes = 64 << 20

// maxDepth bounds the nesting of XML elements.
const maxDepth = 1000

var (
	errTooLarge = fmt.Errorf("one element is larger than the limit of %d MiB", maxDocumentBytes>>20)
	errTooDeep  = fmt.Errorf("elements are nested deeper than the limit of %d", maxDepth)
)

// xmlReader streams the elements of a large XML file.
type xmlReader struct {
	*xml.Decoder
	file   textFile
	budget *io.LimitedReader
	depth  int
}

// eachElement passes every start tag to visit, which may decode the element.
func eachElement(file textFile, visit func(*xmlReader, xml.StartElement) error) error {
	r := &xmlReader{file: file, budget: &io.LimitedReader{R: file}}
	r.Decoder = xml.NewDecoder(r.budget)
	r.Entity = xml.HTMLEntity
	// The text is UTF-8 by now, whatever its declaration says.
	r.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	for {
		r.budget.N = maxDocumentBytes
		token, err := r.Token()
		if errors.Is(err, io.EOF) && r.budget.N > 0 {
			return nil
		} else if err != nil {
			return r.explain(err)
		}
		switch token := token.(type) {
		case xml.EndElement:
			r.depth--
		case xml.StartElement:
			if r.depth++; r.depth > maxDepth {
				return r.explain(errTooDeep)
			}
			if err := visit(r, token); err != nil {
				return err
			}
		}
	}
}

func (r *xmlReader) line() int {
	line, _ := r.InputPos()
	return line
}

func (r *xmlReader) decode(element any, start xml.StartElement) error {
	r.depth-- // the end tag is consumed too
	return r.explain(r.DecodeElement(element, &start))
}

// explain adds the file and line to the errors that lack them.
func (r *xmlReader) explain(err error) error {
	var syntax *xml.SyntaxError
	switch {
	case err == nil:
		return nil
	case r.budget.N <= 0:
		return r.file.errorf(r.line(), "%w", errTooLarge)
	case errors.As(err, &syntax):
		return r.file.errorf(syntax.Line, "bad XML: %s", syntax.Msg)
	case strings.HasPrefix(err.Error(), r.file.path):
		return err
	default:
		return r.file.errorf(r.line(), "%w", err)
	}
}

// xmlSegment is a <seg> of WMT's XML or of TMX.
type xmlSegment segment

// codeElements hold, in TMX, the formatting codes of the original file rather than text.
var codeElements = map[string]bool{"bpt": true, "ept": true, "it": true, "ph": true, "ut": true}

// UnmarshalXML gathers the text at every depth, which the default decoding would not.
func (s *xmlSegment) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	s.id = strings.TrimSpace(attribute(start, "id"))
	s.line, _ = decoder.InputPos()
	var text strings.Builder
	for depth := 1; depth > 0; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if codeElements[token.Name.Local] {
				err = decoder.Skip()
			} else if depth++; depth > maxDepth {
				err = errTooDeep
			}
		}
		if err != nil {
			return err
		}
	}
	s.text = oneLine(text.String())
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}
