package po

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"docmt/corpus/format/internal/textlines"
)

// entry is a message with its translations.
type entry struct {
	line int
	// comments are the lines before the first keyword, and source and target the lines after it.
	comments       []string
	source, target strings.Builder

	context, id, plural string
	hasContext, hasID   bool
	isPlural            bool
	translations        []string

	// changed says that translations is to be written in place of target.
	changed bool
}

func (e *entry) isHeader() bool { return e.id == "" && !e.hasContext }

func (e *entry) isTranslated() bool {
	return !e.isHeader() && slices.ContainsFunc(e.translations, func(text string) bool { return text != "" })
}

// catalog is a PO file.
type catalog struct {
	entries []*entry
	// tail is the comments and obsolete entries after the last message.
	tail    []string
	lineEnd string
}

var keyword = regexp.MustCompile(`^(msgctxt|msgid_plural|msgid|msgstr)(?:\s*\[\s*(\d+)\s*\])?\s*`)

// parser reads a catalog a line at a time.
type parser struct {
	catalog
	current *entry
	// field is where the strings go, and value those read for it so far.
	field *string
	value strings.Builder
}

func parse(text string) (*catalog, error) {
	lines, err := textlines.Split(text)
	if err != nil {
		return nil, err
	}
	p := &parser{}
	for _, line := range lines {
		p.lineEnd = cmp.Or(p.lineEnd, line.End)
		if err := p.add(line); err != nil {
			return nil, fmt.Errorf("line %d: %w", line.Number, err)
		}
	}
	if p.endField(); p.current != nil && p.current.translations == nil {
		return nil, fmt.Errorf("line %d: the message has no msgstr", p.current.line)
	}
	p.lineEnd = cmp.Or(p.lineEnd, "\n")
	return &p.catalog, nil
}

func (p *parser) add(line textlines.Line) error {
	rest := strings.TrimSpace(line.Text)
	if rest == "" || rest[0] == '#' {
		p.tail = append(p.tail, line.Text+line.End)
		return nil
	}
	if m := keyword.FindStringSubmatch(rest); m != nil {
		if err := p.startField(m[1], m[2], line.Number); err != nil {
			return err
		}
		rest = rest[len(m[0]):]
	} else if p.field == nil || rest[0] != '"' {
		return fmt.Errorf("expected msgid, msgstr, a quoted string or a comment, but found %.40q", rest)
	}
	written := &p.current.source
	if p.current.translations != nil {
		written = &p.current.target
	}
	written.WriteString(strings.Join(p.tail, "") + line.Text + line.End)
	p.tail = nil
	return unquote(&p.value, rest)
}

func (p *parser) endField() {
	if p.field != nil {
		*p.field = p.value.String()
	}
	p.value.Reset()
}

func (p *parser) startField(name, index string, line int) error {
	p.endField()
	e := p.current
	if (name == "msgctxt" || name == "msgid") && (e == nil || e.translations != nil) {
		e = &entry{line: line, comments: p.tail}
		p.current, p.entries, p.tail = e, append(p.entries, e), nil
	}
	switch {
	case name == "msgctxt" && !e.hasContext && !e.hasID:
		p.field, e.hasContext = &e.context, true
	case name == "msgid" && !e.hasID:
		p.field, e.hasID = &e.id, true
	case name == "msgid_plural" && e != nil && e.hasID && !e.isPlural && e.translations == nil:
		p.field, e.isPlural = &e.plural, true
	case name == "msgstr" && e != nil && e.hasID && e.expects(index):
		e.translations = append(e.translations, "")
		p.field = &e.translations[len(e.translations)-1]
	default:
		return fmt.Errorf("%s is out of place: a message is msgid and msgstr, or msgid, msgid_plural, msgstr[0], msgstr[1] and so on", name)
	}
	return nil
}

// expects reports whether the next msgstr may have this index.
func (e *entry) expects(index string) bool {
	if e.isPlural {
		return index == strconv.Itoa(len(e.translations))
	}
	return index == "" && e.translations == nil
}
