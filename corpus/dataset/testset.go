package dataset

import (
	"fmt"
	"slices"
)

// maxTexts bounds the references and systems of one file. WMT's largest have a few dozen.
const maxTexts = 500

var errTooManyTexts = fmt.Errorf("more than the limit of %d references and systems", maxTexts)

// Text is a test set's source, one of its references, or one system's output.
type Text struct {
	Origin
	// Path is the file that holds the text.
	Path     string
	Segments []string
	// DocumentIDs names the document of each segment. It is nil for plain lines.
	DocumentIDs []string

	segmentIDs []string
	partial    bool // segments that have no reference were left out
}

// ReadTexts returns the texts of a test-set file in the order in which they first appear.
//
// Plain lines are one text with no Role, blank lines included. WMT's .sgm and IWSLT's XML give a
// text for each set and system. WMT's XML gives its source, references and outputs, all of one
// length, with "" where one lacks a segment; as in sacreBLEU, test suites are left out, and so
// are the segments that no reference translates.
func ReadTexts(path, encoding string) ([]Text, error) {
	set := testSet{path: path}
	err := withFile(path, encoding, func(file textFile) error {
		switch file.format {
		case SGML:
			return readSGML(file, set.addVersion)
		case WMTXML:
			return set.readWMTXML(file)
		case TMX, JSONLines:
			return fmt.Errorf("%s: a test set is plain lines, .sgm, or WMT's or IWSLT's XML, not %s", path, file.format)
		default:
			return set.readLines(file)
		}
	})
	if err != nil {
		return nil, err
	}
	return set.texts, nil
}

// WithRole returns the texts that play the given role.
func WithRole(texts []Text, role Role) []Text {
	return slices.DeleteFunc(slices.Clone(texts), func(text Text) bool { return text.Role != role })
}

// AlignTo returns one segment of t for each of other's. If both have markup, segments are matched
// by their document and id, so the order of the documents is free; otherwise by position.
func (t Text) AlignTo(other Text) ([]string, error) {
	byPosition := t.DocumentIDs == nil || other.DocumentIDs == nil || slices.Equal(t.DocumentIDs, other.DocumentIDs)
	segments := t.Segments
	if !byPosition {
		var err error
		if segments, err = t.matchByID(other); err != nil || other.partial {
			return segments, err
		}
	}
	if len(t.Segments) != len(other.Segments) {
		return nil, fmt.Errorf("%s has %d segments, but %s has %d", t.Path, len(t.Segments), other.Path, len(other.Segments))
	}
	return segments, nil
}

func (t Text) matchByID(other Text) ([]string, error) {
	type key struct{ document, segment string }
	waiting := map[key][]string{}
	for i, text := range t.Segments {
		k := key{t.DocumentIDs[i], t.segmentIDs[i]}
		waiting[k] = append(waiting[k], text)
	}
	segments := make([]string, len(other.Segments))
	for i := range segments {
		k := key{other.DocumentIDs[i], other.segmentIDs[i]}
		if len(waiting[k]) == 0 {
			return nil, fmt.Errorf("%s lacks segment %q of document %q, which %s has", t.Path, k.segment, k.document, other.Path)
		}
		segments[i], waiting[k] = waiting[k][0], waiting[k][1:]
	}
	return segments, nil
}

// testSet gathers a file's documents into texts.
type testSet struct {
	path  string
	texts []Text
}

func (s *testSet) text(origin Origin) (*Text, error) {
	i := slices.IndexFunc(s.texts, func(text Text) bool { return text.Origin == origin })
	if i < 0 {
		if i = len(s.texts); i > maxTexts {
			return nil, fmt.Errorf("%s: %w", s.path, errTooManyTexts)
		}
		s.texts = append(s.texts, Text{Origin: origin, Path: s.path})
	}
	return &s.texts[i], nil
}

func (s *testSet) readLines(file textFile) error {
	s.texts = []Text{{Path: s.path}}
	return file.eachLine(func(line string, _ int) error {
		s.texts[0].Segments = append(s.texts[0].Segments, line)
		return nil
	})
}

func (s *testSet) addVersion(v version) error {
	text, err := s.text(v.Origin)
	if err != nil {
		return err
	}
	for _, seg := range v.segments {
		text.Segments = append(text.Segments, seg.text)
		text.DocumentIDs = append(text.DocumentIDs, v.documentID)
		text.segmentIDs = append(text.segmentIDs, seg.id)
	}
	return nil
}

func (s *testSet) readWMTXML(file textFile) error {
	var all Text // the ids that the texts share
	err := readWMTXML(file, func(versions []version) error {
		start := len(all.segmentIDs)
		for _, seg := range versions[0].segments {
			all.DocumentIDs = append(all.DocumentIDs, versions[0].documentID)
			all.segmentIDs = append(all.segmentIDs, seg.id)
		}
		for _, v := range versions {
			text, err := s.text(v.Origin)
			if err != nil {
				return err
			}
			text.padTo(start)
			for _, seg := range v.segments {
				text.Segments = append(text.Segments, seg.text)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(all.segmentIDs) == 0 {
		return fmt.Errorf("%s: no <doc> with a <src> in it, test suites aside", s.path)
	}
	for i := range s.texts {
		s.texts[i].padTo(len(all.segmentIDs))
		s.texts[i].DocumentIDs, s.texts[i].segmentIDs = all.DocumentIDs, all.segmentIDs
	}
	s.dropUntranslated()
	return nil
}

func (t *Text) padTo(length int) {
	t.Segments = append(t.Segments, make([]string, length-len(t.Segments))...)
}

// dropUntranslated keeps the segments that some reference translates, if any does.
func (s *testSet) dropUntranslated() {
	references := WithRole(s.texts, Reference)
	var kept []int
	for i := range s.texts[0].Segments {
		if slices.ContainsFunc(references, func(text Text) bool { return text.Segments[i] != "" }) {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 || len(kept) == len(s.texts[0].Segments) {
		return
	}
	for i := range s.texts {
		text := &s.texts[i]
		text.Segments, text.DocumentIDs = pick(text.Segments, kept), pick(text.DocumentIDs, kept)
		text.segmentIDs, text.partial = pick(text.segmentIDs, kept), true
	}
}

func pick(values []string, places []int) []string {
	picked := make([]string, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}
