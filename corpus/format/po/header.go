package po

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"docmt/corpus/format"
	"docmt/corpus/format/internal/bilingual"
)

var (
	declaredCharset = regexp.MustCompile(`(?im)^\s*"Content-Type:[^"]*charset=([\w.:-]+)`)
	utf8Charset     = regexp.MustCompile(`(?i)charset=utf-8\b`)
)

// header returns the entry that describes the file. If there is none it makes one, with no line.
func (c *catalog) header() *entry {
	if i := slices.IndexFunc(c.entries, (*entry).isHeader); i >= 0 {
		return c.entries[i]
	}
	return &entry{translations: []string{""}}
}

// field returns the value of a header field, and its place among the lines, or their number.
func (e *entry) field(name string) (value string, at int) {
	for line := range strings.Lines(e.translations[0]) {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.TrimSpace(value), at
		}
		at++
	}
	return "", at
}

func (e *entry) setField(name, value string) {
	_, at := e.field(name)
	lines := strings.FieldsFunc(e.translations[0], func(r rune) bool { return r == '\n' })
	lines = slices.Replace(lines, min(at, len(lines)), min(at+1, len(lines)), name+": "+value)
	e.translations[0], e.changed = strings.Join(lines, "\n")+"\n", true
}

// prepareHeader makes the header describe the translated file, and returns its plural forms. They
// are nil if the file needs none, or has none and no target language.
func (c *catalog) prepareHeader(in format.Input) ([]pluralForm, error) {
	header := c.header()
	label, _ := header.field("Language")
	relabel, err := bilingual.NeedsLabel(in, label, slices.ContainsFunc(c.entries, (*entry).isTranslated))
	if err != nil || len(c.entries) == 0 {
		return nil, err
	}
	if relabel {
		header.setField("Language", strings.ReplaceAll(in.TargetLanguage, "-", "_"))
	}
	// The output is UTF-8. A template says charset=CHARSET until it is given a language.
	if kind, _ := header.field("Content-Type"); !utf8Charset.MatchString(kind) && (in.TargetLanguage != "" || in.Encoding != "") {
		header.setField("Content-Type", "text/plain; charset=UTF-8")
	}
	forms, err := c.preparePlurals(in, header, relabel)
	if header.changed && header.line == 0 {
		header.source.WriteString(`msgid ""` + c.lineEnd)
		c.entries[0].comments = slices.Insert(c.entries[0].comments, 0, c.lineEnd)
		c.entries = slices.Insert(c.entries, 0, header)
	}
	return forms, err
}

// preparePlurals keeps the file's own rule, unless that is a template's or another language's.
func (c *catalog) preparePlurals(in format.Input, header *entry, relabel bool) ([]pluralForm, error) {
	hasPlurals := slices.ContainsFunc(c.entries, func(e *entry) bool { return e.isPlural })
	rule, _ := header.field("Plural-Forms")
	if in.Revise || in.TargetLanguage == "" || rule == "" && !hasPlurals {
		return nil, nil
	}
	isBlank := rule == "" || strings.Contains(rule, "INTEGER")
	keepsForms := !in.Overwrite && slices.ContainsFunc(c.entries, func(e *entry) bool { return e.isPlural && e.isTranslated() })
	usual := usualRule(in.TargetLanguage)
	switch {
	case usual != "" && (isBlank || relabel && !keepsForms):
		rule = usual
		header.setField("Plural-Forms", rule)
	case !hasPlurals:
		return nil, nil
	case isBlank:
		return nil, fmt.Errorf("has plural messages, and the plural forms of %s are not built in: add a Plural-Forms line to the header", in.TargetLanguage)
	}
	return parsePluralForms(rule)
}
