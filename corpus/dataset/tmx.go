package dataset

import (
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxTMXLanguages bounds the codes that one file may use.
const maxTMXLanguages = 1000

// tmxUnit is a <tu>. TMX 1.1's lang and the later xml:lang both match the tag.
type tmxUnit struct {
	Variants []struct {
		Language string     `xml:"lang,attr"`
		Segment  xmlSegment `xml:"seg"`
	} `xml:"tuv"`
}

// tmxReader picks two languages from a translation memory that may hold many.
type tmxReader struct {
	wanted languages
	// original is the header's source language, which settles a choice between en-US and en-GB.
	original string
	sides    map[string]side // of every code seen
}

func readTMX(file textFile, wanted languages, emit func(row) error) error {
	reader := tmxReader{wanted: wanted, sides: map[string]side{}}
	found := false
	err := eachElement(file, func(r *xmlReader, start xml.StartElement) error {
		if start.Name.Local == "header" {
			reader.original = attribute(start, "srclang")
		}
		if start.Name.Local != "tu" {
			return nil
		}
		line := r.line()
		var unit tmxUnit
		if err := r.decode(&unit, start); err != nil {
			return err
		}
		text, err := reader.choose(unit)
		if err != nil {
			return file.errorf(line, "%w", err)
		}
		if text == [2]string{} {
			return nil
		}
		found = found || !slices.Contains(text[:wanted.count()], "")
		return emit(row{text: text, line: line})
	})
	if err == nil && !found {
		return fmt.Errorf("%s: choose languages that its units share, with --from and --to, among: %s",
			file.path, strings.Join(slices.Sorted(maps.Keys(reader.sides)), ", "))
	}
	return err
}

// choose takes for each side the variant with exactly its code, or else the header's, or else
// the only one in its language.
func (t *tmxReader) choose(unit tmxUnit) (text [2]string, err error) {
	var best [2]int
	var chosen, rival [2]string
	for _, variant := range unit.Variants {
		code := strings.ToLower(variant.Language)
		s, known := t.sides[code]
		if !known {
			if len(t.sides) == maxTMXLanguages {
				return text, fmt.Errorf("more than the limit of %d languages", maxTMXLanguages)
			}
			s = t.wanted.sideOf(code)
			t.sides[code] = s
		}
		if s < 0 {
			continue
		}
		if rank := t.rank(code, s); rank > best[s] {
			text[s], best[s], chosen[s], rival[s] = variant.Segment.text, rank, code, ""
		} else if rank == best[s] && code != chosen[s] {
			rival[s] = code
		}
	}
	for s, code := range rival {
		if code != "" {
			return text, fmt.Errorf("%q could mean %s or %s: give the one you mean as the language", t.wanted[s], chosen[s], code)
		}
	}
	return text, nil
}

// rank is higher the better a code fits a side.
func (t *tmxReader) rank(code string, s side) int {
	switch {
	case sameCode(code, t.wanted[s]):
		return 3
	case sameCode(code, t.original):
		return 2
	}
	return 1
}
