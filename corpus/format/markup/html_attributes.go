package markup

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/language"

	"docmt/corpus/format"
)

// attribute is the value of one, in the scanned text. The tokenizer does not say where they are.
type attribute struct {
	start, end int
	raw, quote string
}

type attributes map[string]attribute

var attributePattern = regexp.MustCompile(`([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?`)

func findAttributes(text string, tag token) attributes {
	from := tag.start + len("<") + strings.IndexAny(text[tag.start+1:tag.end], whiteSpace+"/>")
	found := attributes{}
	for _, m := range attributePattern.FindAllStringSubmatchIndex(text[from:tag.end], -1) {
		name, a := strings.ToLower(text[from+m[2]:from+m[3]]), attribute{}
		for i, quote := range []string{`"`, "'", ""} {
			if start, end := m[4+2*i], m[5+2*i]; start >= 0 {
				a = attribute{start: from + start, end: from + end, raw: text[from+start : from+end], quote: quote}
			}
		}
		if _, repeated := found[name]; !repeated {
			found[name] = a
		}
	}
	return found
}

func (all attributes) keyword(name string) string { return strings.ToLower(all[name].raw) }

// isMarked reports whether an element is not to be translated: it or its parent says so, or it is a
// quotation in a third language.
func (s *scanner) isMarked(name string, all attributes) bool {
	translate, hasTranslate := all["translate"]
	lang := all.keyword("lang")
	if name == "html" || name == "body" && lang != "" {
		s.pageLanguage = lang
	}
	switch {
	case all.keyword("translate") == "no" || slices.Contains(strings.Fields(all["class"].raw), "notranslate"):
		return true
	case hasTranslate && (translate.raw == "" || all.keyword("translate") == "yes"):
		return false
	default:
		return s.current().marked || lang != "" && s.in.Language != "" && !sameLanguage(lang, s.in.Language) && !sameLanguage(lang, s.pageLanguage)
	}
}

func sameLanguage(a, b string) bool {
	baseA, _, _ := language.Make(a).Raw()
	baseB, _, _ := language.Make(b).Raw()
	return baseA == baseB
}

var (
	readAttributes = []string{"alt", "title", "placeholder", "aria-label", "aria-description"}
	readMetadata   = setOf(`description og:title og:description twitter:title twitter:description`)
	buttonTypes    = setOf(`button reset submit`)
)

// addAttributes adds a run for each attribute that people read, and sets the language.
func (s *scanner) addAttributes(tag token, all attributes) {
	names := slices.Clip(readAttributes)
	switch _, isSent := all["name"]; {
	case tag.name == "meta" && (readMetadata[all.keyword("name")] || readMetadata[all.keyword("property")]):
		names = append(names, "content")
	case tag.name == "input" && buttonTypes[all.keyword("type")] && !isSent:
		names = append(names, "value")
	case tag.name == "option" || tag.name == "optgroup" || tag.name == "track":
		names = append(names, "label")
	}
	for _, name := range names {
		if a := all[name]; a.raw != "" {
			s.addRun(appendText(nil, s.text, a.start, a.end, html.UnescapeString), s.attributeWriter(a.quote))
		}
	}
	if s.in.TargetLanguage != "" {
		s.setLanguage(tag, all)
		s.setDirection(tag, all)
	}
}

func (s *scanner) attributeWriter(quote string) writer {
	if quote != "" {
		return s.htmlWriter(quote)
	}
	return func(r *run, text format.Marked) string { return `"` + s.htmlWriter(`"`)(r, text) + `"` }
}

func (s *scanner) setLanguage(tag token, all attributes) {
	code := language.Make(s.in.TargetLanguage).String()
	for _, name := range []string{"lang", "xml:lang"} {
		if a := all[name]; a.raw != "" || a.quote != "" && tag.name == "html" {
			s.replace(a.start, a.end, code)
		}
	}
	if _, has := all["lang"]; !has && tag.name == "html" {
		s.addAttribute(tag, "lang", code)
	}
}

var rightToLeftScripts = setOf(`Adlm Arab Hebr Nkoo Rohg Syrc Thaa`)

func direction(lang string) string {
	if script, _ := language.Make(lang).Script(); rightToLeftScripts[script.String()] {
		return "rtl"
	}
	return "ltr"
}

// setDirection turns a page round if its new language is written the other way. An inline element
// or code that names a direction does so for a reason of its own.
func (s *scanner) setDirection(tag token, all attributes) {
	from, to := direction(s.in.Language), direction(s.in.TargetLanguage)
	switch a, has := all["dir"]; {
	case from == to || isInline(tag.name) || literalElements[tag.name]:
	case all.keyword("dir") == from:
		s.replace(a.start, a.end, to)
	case !has && tag.name == "html" && to == "rtl":
		s.addAttribute(tag, "dir", to)
	}
}

func (s *scanner) addAttribute(tag token, name, value string) {
	after := tag.start + len("<") + len(tag.name)
	s.replace(after, after, " "+name+`="`+value+`"`)
}
