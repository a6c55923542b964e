package suite

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// senseSentence is a sentence of ContraWSD (Rios, Mascarell and Sennrich, 2017), of its WMT18
// form for translations, or of MuCoW (Raganato, Scherrer and Tiedemann, 2019).
type senseSentence struct {
	lingEvalSentence
	Word        string `json:"ambig word"`
	Sense       string `json:"sense"` // its translations, joined by | or _
	Translation string `json:"original translation"`
	Origin      string `json:"origin"`
	Occurrences int    `json:"occurence in source"` // the authors' spelling
	// Frequencies read "12/345": the sense, out of the word.
	Frequency16     string `json:"frequency of sense/ambig word in wmt16"`
	Frequency18     string `json:"frequency of sense/ambig word in wmt18"`
	FrenchFrequency string `json:"frequency of sense/ambig word in europarl-v7 and nc11"`
}

func (s *Suite) parseWordSenses(text []byte) error {
	var from, to string
	known := map[string]inventory{}
	s.translationOnly = true
	err := eachRecord(text, func(sentence senseSentence) error {
		// Only ContraWSD gives frequencies, and those say which of its two pairs this is.
		if sentence.FrenchFrequency != "" {
			from, to = "de", "fr"
		} else if sentence.Frequency16+sentence.Frequency18 != "" {
			from, to = "de", "en"
		}
		if known[sentence.Word] == nil {
			known[sentence.Word] = inventory{}
		}
		return s.addSenseSentence(sentence, known[sentence.Word])
	})
	s.From, s.To = pairInName(s.Name, from, to)
	return err
}

// addSenseSentence keeps to the authors' published counts, which take a sentence without
// distractors as right and one with a copy of its reference as wrong.
func (s *Suite) addSenseSentence(sentence senseSentence, known inventory) error {
	if err := s.addRecord(sentence.record()); err != nil {
		return err
	}
	right := strings.FieldsFunc(sentence.Sense, func(r rune) bool { return r == '|' || r == '_' })
	right = append(right, sentence.Translation)
	known.add(right...)
	picks := []int{0}
	for i, d := range sentence.Errors {
		known.add(d.Replacement)
		picks = append(picks, i+1)
		s.translationOnly = false
	}
	if sentence.Occurrences > len(sentence.Source) {
		return fmt.Errorf("its word cannot occur %d times", sentence.Occurrences)
	}
	// The form for translations counts each occurrence of the word.
	occurrences := 1
	if len(sentence.Errors) == 0 {
		occurrences = max(sentence.Occurrences, 1)
	}
	for i := range occurrences {
		s.addItem(picks, sentence.labels()).senses = &senses{right: phrases(right), known: known, occurrence: i}
	}
	return nil
}

func (sentence senseSentence) labels() map[string]string {
	labels := map[string]string{senseLabel: sentence.Word + ":" + sentence.Sense}
	count, _, _ := strings.Cut(cmp.Or(sentence.Frequency18, sentence.Frequency16, sentence.FrenchFrequency), "/")
	if frequency, err := strconv.Atoi(count); err == nil {
		labels[frequencyLabel] = senseFrequencies.name(frequency)
	} else {
		labels[originLabel] = sentence.Origin // MuCoW's breakdown
	}
	return labels
}

// locateMuCoWTranslation finds MuCoW's form for translations. Its key gives, for each sentence,
// an id, the corpus, the word, its right translations and its wrong ones.
func locateMuCoWTranslation(dir, stem string) (source, bool) {
	key, ok := find(dir, stem+".key.txt")
	return source{path: key, read: func(r *reader) (*Suite, error) {
		files, err := r.aligned(key, expect(dir, stem+".text.txt"), expect(dir, stem+".ref.txt"))
		if err != nil {
			return nil, err
		}
		domains, err := readDomains(r, expect(dir, stem+".domain.txt"))
		if err != nil {
			return nil, err
		}
		s := &Suite{Name: stem + ".mucow.translation", translationOnly: true}
		s.From, s.To = pairInName(stem, "", "")
		for i, line := range files[0] {
			sentence := record{Source: files[1][i], Candidates: []string{files[2][i]}}
			if err := s.addKeyedSentence(sentence, strings.Split(strings.TrimSpace(line), "\t"), domains); err != nil {
				return nil, atLine(key, i, err)
			}
		}
		return s, nil
	}}, ok
}

func (s *Suite) addKeyedSentence(sentence record, key []string, domains map[string]string) error {
	if len(key) < 5 {
		return errors.New("a key needs five fields with tabs between them")
	}
	if err := s.addRecord(sentence); err != nil {
		return err
	}
	origin, word, right, wrong := key[1], key[2], key[3], key[4]
	known := inventory{}
	known.add(strings.Fields(wrong)...)
	sense := word + ":" + right
	labels := map[string]string{originLabel: origin, senseLabel: sense, "domain": domains[sense]}
	s.addItem([]int{0}, labels).senses = &senses{right: phrases(strings.Fields(right)), known: known}
	return nil
}

// readDomains reads whether each "word:sense" is "in" or "out" of the news domain.
func readDomains(r *reader, path string) (map[string]string, error) {
	lines, err := r.lines(path)
	domains := map[string]string{}
	for _, line := range lines {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) >= 3 {
			domains[fields[0]+":"+fields[1]] = fields[2]
		}
	}
	return domains, err
}

var leadingPair = regexp.MustCompile(`^([a-z]{2})-([a-z]{2})(?:[._]|$)`)

// pairInName returns the languages that start a name such as ru-en.mucow, or else the defaults.
func pairInName(name, from, to string) (string, string) {
	if match := leadingPair.FindStringSubmatch(name); match != nil {
		return match[1], match[2]
	}
	return from, to
}
