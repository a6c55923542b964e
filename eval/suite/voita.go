package suite

import (
	"errors"
	"strings"
	"unicode"
)

// voitaItem is an item of the deixis, lexical cohesion and ellipsis sets of Voita, Sennrich and
// Titov (2019).
type voitaItem struct {
	Source   string   `json:"src"`
	Targets  []string `json:"dst"`
	Truth    *int     `json:"true_ind"`
	Distance *int     `json:"ctx_dist"`
}

// locateVoita leads from the lines in scoring_data to the JSON, which alone says which are true.
func locateVoita(dir, stem string) (source, bool) {
	path, ok := find(dir, stem+".json", "../"+stem+".json")
	return jsonSource(path), ok
}

func (s *Suite) parseVoita(text []byte) error {
	s.separator, s.tokenised = " _eos ", true
	return eachRecord(text, func(item voitaItem) error {
		if item.Truth == nil {
			return errors.New(`"true_ind" is missing`)
		}
		r, err := s.joinedRecord(item.Source, item.Targets)
		if err != nil {
			return err
		}
		// Others have reused the format, which names no languages.
		if strings.ContainsFunc(r.Candidates[0], isCyrillic) {
			s.From, s.To = "en", "ru"
		}
		labels := map[string]string{}
		if item.Distance != nil {
			labels[distanceLabel] = sentenceDistances.name(*item.Distance)
		}
		return s.addContrast(r, *item.Truth, labels)
	})
}

func isCyrillic(r rune) bool { return unicode.Is(unicode.Cyrillic, r) }
