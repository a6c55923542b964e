package dataset

import (
	"regexp"
	"strings"

	"docmt/corpus"
)

// row is one line or segment as a file holds it. A file of one language fills only text[0].
type row struct {
	text [2]string
	line int
	// opens says that markup or an id starts a document here.
	opens      bool
	documentID string
	links      []corpus.Link
}

func (r row) blank() bool { return r.text == [2]string{} }

// rows passes the rows of some files to emit, in order, until either fails.
type rows func(emit func(row) error) error

// rows returns the part's rows, with its two sides, its ids and its alignments joined.
func (p part) rows(options Options) rows {
	all := p.main.rows(options)
	if p.paired() {
		all = p.joinSides(all, p.target.rows(options), options)
	}
	if p.idPath != "" {
		all = p.joinIDs(all, input{path: p.idPath, format: Lines}.rows(options))
	}
	if p.alignmentPath != "" {
		all = p.joinAlignments(all)
	}
	return all
}

func (in input) rows(options Options) rows {
	return func(emit func(row) error) error {
		return withFile(in.path, options.Encoding, func(file textFile) error {
			return in.readRows(file, options.languages(), emit)
		})
	}
}

func (in input) readRows(file textFile, wanted languages, emit func(row) error) error {
	switch in.format {
	case TSV:
		return readTSV(file, wanted, in.column, emit)
	case JSONLines:
		return readJSONLines(file, wanted, in.column, emit)
	case TMX:
		return readTMX(file, wanted, emit)
	case WMTXML:
		return readWMTRows(file, wanted, emit)
	case SGML:
		return readSGMLRows(file, emit)
	case IWSLTTags:
		return readTalks(file, emit)
	default:
		return file.eachLine(func(line string, number int) error {
			return emit(row{text: [2]string{strings.TrimSpace(line)}, line: number})
		})
	}
}

// readSGMLRows reads the first of a file's texts.
func readSGMLRows(file textFile, emit func(row) error) error {
	var first *Origin
	return readSGML(file, func(v version) error {
		if first == nil {
			first = &v.Origin
		}
		if v.Origin != *first {
			return nil
		}
		return emitDocument(v, nil, emit)
	})
}

// readWMTRows takes, for each language, the source or else the first reference.
func readWMTRows(file textFile, wanted languages, emit func(row) error) error {
	return readWMTXML(file, func(versions []version) error {
		var sides [2]*version
		for i, v := range versions {
			s := wanted.sideOf(v.Language)
			if wanted[sourceSide] == "" {
				s = sourceSide
			}
			if s >= 0 && sides[s] == nil && v.Role != Hypothesis {
				sides[s] = &versions[i]
			}
		}
		switch {
		case sides[sourceSide] == nil:
			return nil
		case sides[targetSide] == nil:
			return emitDocument(*sides[sourceSide], nil, emit)
		}
		return emitDocument(*sides[sourceSide], sides[targetSide].segments, emit)
	})
}

func emitDocument(source version, target []segment, emit func(row) error) error {
	for i, seg := range source.segments {
		r := row{text: [2]string{seg.text}, line: seg.line, opens: i == 0, documentID: source.documentID}
		if target != nil {
			r.text[targetSide] = target[i].text
		}
		if err := emit(r); err != nil {
			return err
		}
	}
	return nil
}

var talkTag = regexp.MustCompile(`^</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator|transcript)[\s>/]`)

// readTalks reads IWSLT's train.tags files, where each talk's tags begin with its <url>.
func readTalks(file textFile, emit func(row) error) error {
	next := row{opens: true}
	return file.eachLine(func(line string, number int) error {
		line = strings.TrimSpace(line)
		match := talkTag.FindStringSubmatch(line)
		switch {
		case match == nil:
			r := next
			r.text[0], r.line, next.opens = oneLine(unescapeSGML(line)), number, false
			return emit(r)
		case match[1] == "url":
			next = row{opens: true}
		case match[1] == "talkid":
			next.documentID = strings.TrimSpace(strings.TrimSuffix(line[len(match[0]):], "</talkid>"))
		}
		return nil
	})
}

// idRuns marks the rows at which the document id changes.
type idRuns struct {
	last    string
	started bool
}

func (runs *idRuns) mark(r *row, id string) {
	r.documentID, r.opens = id, !runs.started || id != runs.last
	runs.last, runs.started = id, true
}

// idLabel matches a column or key that holds document ids. A bare "id" names the segment.
var idLabel = regexp.MustCompile(`^(?i:doc|doc(ument)?[-_ ]?id)$`)
