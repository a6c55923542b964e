package suite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// pronounSet describes ContraPro (Müller, Rios, Voita and Sennrich, 2018) or the English-French
// set that follows it (Lopes, Farajian, Bawden, Zhang and Martins, 2020). Their JSON has the
// labels but no context; the text that the authors extract has the context but no labels.
type pronounSet struct {
	to       string
	itemSize func(rest []record) int
	// categories are the authors' names for the pairs of source and target pronouns.
	categories []string
}

var (
	germanPronouns = pronounSet{"de", contraProItemSize, []string{"it:er", "it:sie", "it:es"}}
	frenchPronouns = pronounSet{"fr", inPairs, []string{"it:il", "it:elle", "they:ils", "they:elles"}}
)

// The stems of the English-French set's files.
const (
	frenchJSON = "testset-en-fr"
	frenchText = "OpenSubs"
)

type pronounItem struct {
	Source         string       `json:"src segment"`
	Reference      string       `json:"ref segment"`
	Errors         []distractor `json:"errors"`
	SourcePronoun  string       `json:"src pronoun"`
	TargetPronoun  string       `json:"ref pronoun"`
	Distance       *int         `json:"ante distance"`
	Intrasegmental *bool        `json:"intrasegmental"`
}

func locateContraPro(dir, stem string) (source, bool) {
	return germanPronouns.source(stem, extractedFiles{
		source: expect(dir, stem+".text.en"), sourceContext: expect(dir, stem+".context.en"),
		target: expect(dir, stem+".text.de"), targetContext: expect(dir, stem+".context.de"),
	}, dir, stem+".json"), true
}

func locateFrenchPronouns(dir, stem string) (source, bool) {
	// The authors publish contexts of several depths. Systems take what they need of the deepest.
	context := stem + ".context"
	for depth := 1; depth <= 9; depth++ {
		deeper := fmt.Sprintf("%s.c%d.context", stem, depth)
		if _, ok := find(dir, deeper+".src"); ok {
			context = deeper
		}
	}
	name := stem
	if stem == frenchText {
		name = "pronouns-en-fr"
	}
	_, ok := find(dir, stem+".current.src", stem+".current.trg")
	return frenchPronouns.source(name, extractedFiles{
		source: expect(dir, stem+".current.src"), sourceContext: expect(dir, context+".src"),
		target: expect(dir, stem+".current.trg"), targetContext: expect(dir, context+".trg"),
	}, dir, stem+".json", frenchJSON+".json", "../"+frenchJSON+".json"), ok
}

// locateExtractedText leads from a pronoun set's JSON to the text that was extracted for it.
func locateExtractedText(dir, stem string) (source, bool) {
	if _, ok := find(dir, stem+".text.en"); ok {
		return locateContraPro(dir, stem)
	}
	names := []string{stem + ".current.src"}
	if stem == frenchJSON {
		stem = frenchText
		names = []string{stem + ".current.src", "extracted/" + stem + ".current.src"}
	}
	if path, ok := find(dir, names...); ok {
		return locateFrenchPronouns(filepath.Dir(path), stem)
	}
	return source{}, false
}

// source reads the text, with its labels from the first of the JSON files that is in dir.
func (p pronounSet) source(name string, files extractedFiles, dir string, jsonNames ...string) source {
	return source{path: files.source, read: func(r *reader) (*Suite, error) {
		text, err := files.read(r)
		if err != nil {
			return nil, err
		}
		s := &Suite{Name: name, From: "en", To: p.to}
		if path, ok := find(dir, jsonNames...); ok {
			return s, s.addLabelledText(r, text, path)
		}
		if err := text.addItems(s, p.itemSize); err != nil {
			return nil, err
		}
		for _, item := range s.Items {
			item.Labels[pronounLabel] = p.category(item.Candidates)
		}
		return s, nil
	}}
}

// contraProItemSize finds the end of an item in text that does not mark it. An item has three
// lines, or rarely four, and the next may have the same source and context.
func contraProItemSize(rest []record) int {
	const usual, most = 3, 4
	size := 1
	for size < len(rest) && size <= most && sameInput(rest[size], rest[0]) && rest[size].Candidates[0] != rest[0].Candidates[0] {
		size++
	}
	if size > most {
		return usual
	}
	return size
}

// category recovers the label from the text: it is the pronoun that every distractor replaces.
func (p pronounSet) category(candidates []string) string {
	counts := make([]bag, len(candidates))
	for i, candidate := range candidates {
		counts[i] = newBag(words(candidate))
	}
	for _, category := range p.categories {
		_, pronoun, _ := strings.Cut(category, ":")
		if !slices.ContainsFunc(counts[1:], func(other bag) bool { return other[pronoun] >= counts[0][pronoun] }) {
			return category
		}
	}
	return "unknown"
}

// addLabelledText adds the items of the JSON at path, with the sentences and context of text.
func (s *Suite) addLabelledText(r *reader, text extractedText, path string) error {
	labelled, err := r.text(path)
	if err != nil {
		return err
	}
	start := 0
	err = eachRecord(labelled, func(item pronounItem) error {
		listed := withDistractors(item.Reference, item.Errors)
		merged, err := text.merge(start, start+len(listed))
		if err != nil || !slices.EqualFunc(listed[1:], merged.Candidates[1:], sameWords) {
			return fmt.Errorf("it is not the item at %s:%d", text.path, start+1)
		}
		start += len(listed)
		return s.addContrast(merged, 0, item.labels())
	})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if start != len(text.lines) {
		return fmt.Errorf("%s has %d translations, but %s has %d lines", path, start, text.path, len(text.lines))
	}
	return nil
}

// parsePronouns reads a pronoun set's JSON alone.
func (s *Suite) parsePronouns(text []byte) error {
	s.From, s.To = "en", germanPronouns.to
	s.Notes = append(s.Notes, "its JSON holds no context and the extracted text is not beside it, so systems see each sentence alone")
	return eachRecord(text, func(item pronounItem) error {
		labels := item.labels()
		if slices.Contains(frenchPronouns.categories, labels[pronounLabel]) {
			s.To = frenchPronouns.to
		}
		return s.addContrast(record{Source: item.Source, Candidates: withDistractors(item.Reference, item.Errors)}, 0, labels)
	})
}

func (item pronounItem) labels() map[string]string {
	labels := map[string]string{pronounLabel: strings.ToLower(item.SourcePronoun + ":" + item.TargetPronoun)}
	if item.Distance != nil {
		labels[distanceLabel] = sentenceDistances.name(*item.Distance)
	}
	if item.Intrasegmental != nil {
		labels["intrasegmental"] = strconv.FormatBool(*item.Intrasegmental)
	}
	return labels
}
