package dataset

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"docmt/corpus"
)

// Stats describes a corpus as training will see it.
type Stats struct {
	Corpus  string   `json:"corpus"`
	Files   int      `json:"files"`
	Formats []Format `json:"formats"`
	Summary
	// Sentences counts the sentences, or pairs of them, once the lines are split.
	Sentences int `json:"sentences"`
	// WithContext counts those that follow another in their document.
	WithContext int `json:"sentences_with_context"`
	// LongestDocument is in sentences.
	LongestDocument int       `json:"longest_document"`
	Source          SideStats `json:"source"`
	// Target is zero for monolingual text.
	Target SideStats `json:"target,omitzero"`
}

// SideStats describes one language of a corpus. Words are counted at white space.
type SideStats struct {
	Language   string `json:"language"`
	Words      int    `json:"words"`
	Characters int    `json:"characters"`
	// LongestSentence is in words.
	LongestSentence int `json:"longest_sentence"`
}

// Stats reads the whole corpus.
func (c *Corpus) Stats(ctx context.Context) (Stats, error) {
	stats := Stats{Corpus: c.Name, Files: len(c.Paths())}
	stats.Source.Language, stats.Target.Language = c.Options.From, c.Options.To
	for _, p := range c.parts {
		if !slices.Contains(stats.Formats, p.main.format) {
			stats.Formats = append(stats.Formats, p.main.format)
		}
	}
	summary, err := Map(ctx, c, measure, func(batch Stats) error {
		stats.Add(batch)
		return nil
	})
	stats.Summary = summary
	return stats, err
}

// Add adds the counts of another corpus.
func (s *Stats) Add(other Stats) {
	s.Files += other.Files
	s.Lines += other.Lines
	s.Documents += other.Documents
	s.Independent += other.Independent
	s.Skipped += other.Skipped
	s.Sentences += other.Sentences
	s.WithContext += other.WithContext
	s.LongestDocument = max(s.LongestDocument, other.LongestDocument)
	s.Source.add(other.Source)
	s.Target.add(other.Target)
}

func (s *SideStats) add(other SideStats) {
	s.Words += other.Words
	s.Characters += other.Characters
	s.LongestSentence = max(s.LongestSentence, other.LongestSentence)
}

func measure(documents []corpus.Document) Stats {
	var stats Stats
	for _, document := range documents {
		length := len(document.Source)
		stats.Add(Stats{
			Sentences: length, WithContext: length - 1, LongestDocument: length,
			Source: measureSide(document.Source), Target: measureSide(document.Target),
		})
	}
	return stats
}

func measureSide(sentences []string) SideStats {
	var stats SideStats
	for _, text := range sentences {
		words := 0
		for range strings.FieldsSeq(text) {
			words++
		}
		stats.add(SideStats{Words: words, Characters: utf8.RuneCountInString(text), LongestSentence: words})
	}
	return stats
}
