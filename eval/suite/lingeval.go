package suite

import (
	"encoding/json"
	"fmt"
	"strings"
)

// distractor is an entry of the "errors" of LingEval97 (Sennrich, 2017) and of the formats
// that were modelled on it.
type distractor struct {
	Text        string      `json:"contrastive"`
	Type        string      `json:"type"`
	Replacement string      `json:"replacement"`
	Distance    json.Number `json:"distance"`
	Frequency   json.Number `json:"frequency"`
}

func withDistractors(reference string, distractors []distractor) []string {
	candidates := []string{reference}
	for _, d := range distractors {
		candidates = append(candidates, d.Text)
	}
	return candidates
}

type lingEvalSentence struct {
	Source    string       `json:"source"`
	Reference string       `json:"reference"`
	Errors    []distractor `json:"errors"`
}

func (sentence lingEvalSentence) record() record {
	return record{Source: sentence.Source, Candidates: withDistractors(sentence.Reference, sentence.Errors)}
}

// parseLingEval makes an item of each pair of a reference and one of its errors.
func (s *Suite) parseLingEval(text []byte) error {
	s.From, s.To = pairInName(s.Name, "en", "de")
	return eachRecord(text, func(sentence lingEvalSentence) error {
		if err := s.addRecord(sentence.record()); err != nil {
			return err
		}
		for i, d := range sentence.Errors {
			labels := map[string]string{typeLabel: d.Type}
			if distance, err := d.Distance.Int64(); err == nil {
				labels[distanceLabel] = wordDistances.name(int(distance))
			}
			if frequency, err := d.Frequency.Int64(); err == nil {
				labels[frequencyLabel] = wordFrequencies.name(int(frequency))
			}
			s.addItem([]int{0, i + 1}, labels)
		}
		return nil
	})
}

// locateDistilLingEval finds a set of Vamvas and Sennrich (2021): a folder, named after its
// error type, with a file each of sources, correct and incorrect translations.
func locateDistilLingEval(dir, _ string) (source, bool) {
	incorrect, ok := find(dir, "tgt.incorrect.de")
	return source{path: incorrect, read: func(r *reader) (*Suite, error) {
		files, err := r.aligned(expect(dir, "src.en"), expect(dir, "tgt.correct.de"), incorrect)
		if err != nil {
			return nil, err
		}
		s := &Suite{Name: folderName(dir), From: "en", To: "de"}
		errorType, _, _ := strings.Cut(s.Name, ".")
		for i, sentence := range files[0] {
			pair := record{Source: sentence, Candidates: []string{files[1][i], files[2][i]}}
			if err := s.addContrast(pair, 0, map[string]string{typeLabel: errorType}); err != nil {
				return nil, fmt.Errorf("%s, line %d: %w", dir, i+1, err)
			}
		}
		return s, nil
	}}, ok
}
