package suite

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// genders are those of an item's three lines in ContraCAT (Stojanovski, Krojer, Peskov and
// Fraser, 2020).
const genders = "mfn"

func locateContraCAT(dir, _ string) (source, bool) {
	path, ok := find(dir, "genders.txt")
	name := folderName(dir)
	// The kinds of overlap reuse the names of their templates.
	if kind := folderName(filepath.Join(dir, "..")); strings.HasSuffix(kind, "_overlap") {
		name = kind + "-" + name
	}
	return source{path: path, read: func(r *reader) (*Suite, error) {
		english := expect(dir, "en.txt")
		files, err := r.aligned(english, expect(dir, "de.txt"), path)
		if err != nil {
			return nil, err
		}
		s := &Suite{Name: "contracat-" + name, From: "en", To: "de", separator: " <SEP> "}
		for start := 0; start < len(files[0]); start += len(genders) {
			end := min(start+len(genders), len(files[0]))
			if err := s.addTemplate(files[0][start:end], files[1][start:end], strings.TrimSpace(files[2][start])); err != nil {
				return nil, atLine(english, start, err)
			}
		}
		return s, nil
	}}, ok
}

// addTemplate adds an item. Its answer is the true gender or, where any pronoun would do, the
// genders of the nouns in the context.
func (s *Suite) addTemplate(sources, targets []string, answer string) error {
	if len(sources) != len(genders) || slices.ContainsFunc(sources, func(line string) bool { return line != sources[0] }) {
		return errors.New("an item must have three lines with the same source")
	}
	if strings.Trim(answer, genders) != "" || len(answer) > 2 {
		return fmt.Errorf("genders.txt gives it %q, which is not m, f, n or two of those", answer)
	}
	r, err := s.joinedRecord(sources[0], targets)
	if err != nil {
		return err
	}
	truth := strings.IndexByte(genders, (answer + genders)[0])
	if err := s.addContrast(r, truth, map[string]string{"gender": answer}); err != nil {
		return err
	}
	if len(answer) != 1 {
		item := s.lastItem()
		for _, pick := range item.picks {
			item.choices = append(item.choices, choiceName(genders[pick], answer))
		}
		s.Notes = []string{fmt.Sprintf("it tests a preference and has no right answer: accuracy is the share of %q", item.choices[0])}
	}
	return nil
}

func choiceName(gender byte, nouns string) string {
	if nouns == "" {
		return string(gender)
	}
	return []string{"neither noun", "first noun", "second noun"}[strings.IndexByte(nouns, gender)+1]
}
