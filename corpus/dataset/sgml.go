package dataset

import (
	"cmp"
	"html"
	"regexp"
	"strings"
)

// maxTagBytes bounds a tag that is spread over several lines.
const maxTagBytes = 4 << 10

var (
	sgmlTag       = regexp.MustCompile(`<(?:!--|(/?)((?i:srcset|refset|tstset|doc|seg))(\s[^>]*|/)?(>|$))`)
	sgmlSegTag    = regexp.MustCompile(`<(/?)(?i:seg)(?:\s[^>]*)?>`)
	sgmlAttribute = regexp.MustCompile(`(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))`)
	sgmlEscape    = regexp.MustCompile(`<!\[CDATA\[.*?\]\]>|&(?:amp|lt|gt|quot|apos|#[0-9]+|#[xX][0-9a-fA-F]+);`)
	setRoles      = map[string]Role{"srcset": Source, "refset": Reference, "tstset": Hypothesis}
)

// sgmlReader reads mteval markup. No XML parser can: the published files hold bare "&" and "<".
type sgmlReader struct {
	file textFile
	emit func(version) error
	line int

	set       Origin
	document  *version // nil outside <doc>
	segment   *segment // nil outside <seg>
	text      strings.Builder
	openTag   string // the start of a tag that the last line did not finish
	inComment bool
	size      int // of the open document
	found     bool
}

// readSGML passes each <doc> to emit.
func readSGML(file textFile, emit func(version) error) error {
	r := &sgmlReader{file: file, emit: emit}
	if err := file.eachLine(r.readLine); err != nil {
		return err
	}
	switch {
	case r.document != nil || r.openTag != "" || r.inComment:
		return file.errorf(r.line, "the file is cut short: it ends inside a document, a tag or a comment")
	case !r.found:
		return file.errorf(1, "no <doc> with a <seg> in it: this is not WMT's .sgm or XML, IWSLT's XML or TMX")
	}
	return nil
}

func (r *sgmlReader) readLine(line string, number int) (err error) {
	r.line = number
	if r.size += len(line) + 1; r.size > maxDocumentBytes {
		return r.file.errorf(number, "%w", errTooLarge)
	}
	rest := r.openTag + line + "\n"
	r.openTag = ""
	for rest != "" && err == nil {
		switch {
		case r.inComment:
			var closed bool
			_, rest, closed = strings.Cut(rest, "-->")
			r.inComment = !closed
		case r.segment != nil:
			rest, err = r.readSegmentText(rest)
		default:
			rest, err = r.readTag(rest)
		}
	}
	return err
}

func (r *sgmlReader) readSegmentText(text string) (rest string, err error) {
	at := sgmlSegTag.FindStringSubmatchIndex(text)
	if at == nil {
		r.text.WriteString(text)
		return "", nil
	}
	if isOpening := at[2] == at[3]; isOpening {
		return "", r.file.errorf(r.segment.line, "<seg> has no </seg>")
	}
	r.text.WriteString(text[:at[0]])
	r.closeSegment()
	return text[at[1]:], nil
}

func (r *sgmlReader) closeSegment() {
	r.segment.text = oneLine(unescapeSGML(r.text.String()))
	r.document.segments = append(r.document.segments, *r.segment)
	r.segment, r.found = nil, true
	r.text.Reset()
}

func (r *sgmlReader) readTag(text string) (rest string, err error) {
	at := sgmlTag.FindStringIndex(text)
	if at == nil {
		return "", nil
	}
	tag, rest := sgmlTag.FindStringSubmatch(text[at[0]:at[1]]), text[at[1]:]
	closing, name, attributes, finished := tag[1] != "", strings.ToLower(tag[2]), tag[3], tag[4] != ""
	switch {
	case name == "":
		r.inComment = true
	case len(tag[0]) > maxTagBytes:
		err = r.file.errorf(r.line, "<%s has no closing >", name)
	case !finished:
		r.openTag = tag[0]
	case name == "seg" && !closing:
		err = r.openSegment(attributes)
	case name == "seg":
		err = r.file.errorf(r.line, "</seg> has no <seg>")
	default:
		if err = r.closeDocument(); !closing {
			r.openContainer(name, parseAttributes(attributes))
		}
	}
	return rest, err
}

func (r *sgmlReader) openSegment(attributes string) error {
	if r.document == nil {
		return r.file.errorf(r.line, "<seg> stands outside any <doc>")
	}
	r.segment = &segment{id: parseAttributes(attributes)["id"], line: r.line}
	if strings.HasSuffix(attributes, "/") {
		r.closeSegment()
	}
	return nil
}

func (r *sgmlReader) openContainer(name string, attributes map[string]string) {
	if name == "doc" {
		r.document = &version{Origin: r.set, documentID: attributes["docid"]}
		if r.set.Role != Source {
			r.document.Name = cmp.Or(r.set.Name, attributes["sysid"])
		}
		return
	}
	r.set = Origin{Role: setRoles[name], Language: attributes["srclang"]}
	if r.set.Role != Source {
		r.set.Name, r.set.Language = cmp.Or(attributes["refid"], attributes["sysid"]), attributes["trglang"]
	}
}

func (r *sgmlReader) closeDocument() error {
	document := r.document
	r.document, r.size = nil, 0
	if document == nil || len(document.segments) == 0 {
		return nil
	}
	return r.emit(*document)
}

func parseAttributes(text string) map[string]string {
	attributes := map[string]string{}
	for _, match := range sgmlAttribute.FindAllStringSubmatch(text, -1) {
		attributes[strings.ToLower(match[1])] = unescapeSGML(match[2] + match[3] + match[4])
	}
	return attributes
}

// unescapeSGML knows XML's entities only, so that the "&copy" in a URL stays as it is.
func unescapeSGML(text string) string {
	if !strings.ContainsAny(text, "&<") {
		return text
	}
	return sgmlEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if data, ok := strings.CutPrefix(escape, "<![CDATA["); ok {
			return strings.TrimSuffix(data, "]]>")
		}
		return html.UnescapeString(escape)
	})
}
