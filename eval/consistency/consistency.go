// Package consistency finds the places where a translation disagrees with itself: a name or a
// term that is translated in more than one way, and a switch between formal and informal address.
// It needs no reference and no model, and stays silent where it is in doubt.
package consistency

import (
	"cmp"
	"context"
	"slices"
)

// Document is a text and its translation, which should agree with itself throughout.
type Document struct {
	// ID names the document within its file. It may be empty.
	ID       string
	Segments []Segment
}

// Segment is a line, a paragraph or a cue, with its translation.
type Segment struct {
	Source      string `json:"source"`
	Translation string `json:"translation"`
	// SourceLine and Line are where the two start in their files, from 1.
	SourceLine int `json:"source_line"`
	Line       int `json:"line"`
}

// Kind is what a Finding is about.
type Kind string

// The kinds of finding.
const (
	Name    Kind = "name"
	Term    Kind = "term"
	Address Kind = "address"
)

// Finding is one thing that a document translates in several ways.
type Finding struct {
	Kind     Kind   `json:"kind"`
	Document string `json:"document,omitempty"`
	// Source is the name or the term. It is empty for Address.
	Source string `json:"source,omitempty"`
	// Variants has the most frequent first.
	Variants []Variant `json:"variants"`
}

// Variant is one way of translating, with all its inflected forms.
type Variant struct {
	// Text is the shortest of the forms or, for Address, "formal" or "informal".
	Text   string  `json:"text"`
	Places []Place `json:"places"`
}

// Place is a word of the translation, and the sentence that it stands in.
type Place struct {
	Word string `json:"word"`
	// Offset is the byte of Translation at which Word starts.
	Offset int `json:"offset"`
	Segment
}

// Check looks for those kinds of finding, which must be among the languages' Kinds. It returns
// them in the order of the documents and, within one, of their first lines.
// Terms are found better the more documents there are, since which words translate each other is
// learned from all of them.
func Check(ctx context.Context, documents []Document, languages Languages, kinds ...Kind) ([]Finding, error) {
	texts := make([][]*sentencePair, len(documents))
	for i, document := range documents {
		texts[i] = sentencePairs(document, languages)
	}
	if slices.Contains(kinds, Term) {
		if err := align(ctx, slices.Concat(texts...), languages); err != nil {
			return nil, err
		}
	}
	checks := map[Kind]func([]*sentencePair, Languages) []Finding{Name: checkNames, Term: checkTerms, Address: checkAddress}
	findings := []Finding{}
	for i, text := range texts {
		start := len(findings)
		for _, kind := range kinds {
			for _, finding := range checks[kind](text, languages) {
				finding.Kind, finding.Document = kind, documents[i].ID
				findings = append(findings, finding)
			}
		}
		slices.SortStableFunc(findings[start:], func(a, b Finding) int { return cmp.Compare(a.firstLine(), b.firstLine()) })
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return findings, nil
}

func (f Finding) firstLine() int {
	return slices.MinFunc(f.Variants, func(a, b Variant) int { return a.Places[0].Line - b.Places[0].Line }).Places[0].Line
}
