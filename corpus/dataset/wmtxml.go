package dataset

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
)

// wmtDocument is a <doc> as the schema of wmt-format-tools describes it.
type wmtDocument struct {
	ID         string    `xml:"id,attr"`
	TestSuite  *string   `xml:"testsuite,attr"`
	Source     wmtText   `xml:"src"`
	References []wmtText `xml:"ref"`
	Outputs    []wmtText `xml:"hyp"`
}

type wmtText struct {
	Language     string       `xml:"lang,attr"`
	Translator   string       `xml:"translator,attr"`
	System       string       `xml:"system,attr"`
	InParagraphs []xmlSegment `xml:"p>seg"`
	Loose        []xmlSegment `xml:"seg"`
}

// readWMTXML passes each document to emit: its source, then its references, then its system
// outputs, each with one segment for each of the source's. Test suites are left out, as they
// are from the official scores.
func readWMTXML(file textFile, emit func([]version) error) error {
	return eachElement(file, func(r *xmlReader, start xml.StartElement) error {
		if start.Name.Local != "doc" {
			return nil
		}
		line := r.line()
		var document wmtDocument
		if err := r.decode(&document, start); err != nil || document.TestSuite != nil {
			return err
		}
		versions, err := document.versions()
		if err != nil {
			return file.errorf(line, "document %q: %w", document.ID, err)
		}
		return emit(versions)
	})
}

func (d wmtDocument) versions() ([]version, error) {
	source := version{Origin: Origin{Role: Source, Language: d.Source.Language}, documentID: d.ID}
	places := map[string]int{}
	for i, seg := range slices.Concat(d.Source.InParagraphs, d.Source.Loose) {
		if _, taken := places[seg.id]; taken {
			return nil, fmt.Errorf("<src> has two segments with the id %q", seg.id)
		}
		places[seg.id] = i
		source.segments = append(source.segments, segment(seg))
	}
	versions := []version{source}
	for i, text := range slices.Concat(d.References, d.Outputs) {
		origin := Origin{Role: Reference, Name: cmp.Or(text.System, text.Translator), Language: text.Language}
		if i >= len(d.References) {
			origin.Role = Hypothesis
		}
		if slices.ContainsFunc(versions, func(v version) bool { return v.Origin == origin }) {
			return nil, fmt.Errorf("has the %s %q twice", origin.Role, origin.Name)
		}
		if len(versions) > maxTexts {
			return nil, errTooManyTexts
		}
		segments, err := text.arrange(places)
		if err != nil {
			return nil, fmt.Errorf("%s %q: %w", origin.Role, origin.Name, err)
		}
		versions = append(versions, version{Origin: origin, documentID: d.ID, segments: segments})
	}
	return versions, nil
}

// arrange puts each segment at the place of its id, and leaves the other places empty.
func (t wmtText) arrange(places map[string]int) ([]segment, error) {
	segments := make([]segment, len(places))
	for _, seg := range slices.Concat(t.InParagraphs, t.Loose) {
		place, ok := places[seg.id]
		if !ok || segments[place].line != 0 {
			return nil, fmt.Errorf("segment %q, on line %d, is repeated or has no source", seg.id, seg.line)
		}
		segments[place] = segment(seg)
	}
	return segments, nil
}
