package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"docmt/context/system"
	"docmt/internal/langid"
	"docmt/models/catalog"
)

// Pair is a direction of translation and its system.
type Pair struct {
	// From and To are language codes, such as "en" or "de-AT".
	From, To string
	System   system.System
	// WithoutContext is System with no context, for the page to compare with. It is nil if
	// System uses none.
	WithoutContext system.System
}

// autoSource asks the server to tell the language from the text.
const autoSource = "auto"

// pairList has the default pair first.
type pairList []Pair

func newPairList(pairs []Pair) (pairList, error) {
	if len(pairs) == 0 {
		return nil, errors.New("there is no language pair to serve")
	}
	for i, pair := range pairs {
		if _, err := catalog.NewPair(pair.From, pair.To); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(pairs[:i], func(other Pair) bool { return other.is(pair.From, pair.To) }) {
			return nil, fmt.Errorf("there are two systems from %s to %s", pair.From, pair.To)
		}
	}
	return pairs, nil
}

func (p Pair) is(from, to string) bool {
	return strings.EqualFold(p.From, from) && strings.EqualFold(p.To, to)
}

// languageEntry is an item of /languages.
type languageEntry struct {
	Code    string   `json:"code"`
	Name    string   `json:"name"`
	Targets []string `json:"targets"`
}

func (pairs pairList) codes() []string {
	var codes []string
	for _, pair := range pairs {
		codes = append(codes, pair.From, pair.To)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func (pairs pairList) describe() []languageEntry {
	var entries []languageEntry
	for _, code := range pairs.codes() {
		entries = append(entries, pairs.entry(code))
	}
	return entries
}

func (pairs pairList) entry(code string) languageEntry {
	entry := languageEntry{Code: code, Name: languageName(code), Targets: []string{}}
	for _, pair := range pairs {
		if pair.From == code {
			entry.Targets = append(entry.Targets, pair.To)
		}
	}
	return entry
}

func languageName(code string) string {
	return cmp.Or(display.English.Tags().Name(language.Make(code)), code)
}

// find prefers the exact codes, and otherwise lets a language stand for its regions. For a
// language into itself, the pair has no System.
func (pairs pairList) find(from, to string) (Pair, error) {
	for _, code := range []string{from, to} {
		if !pairs.knows(code) {
			return Pair{}, badRequest("%.20s is not supported", code)
		}
	}
	if catalog.Agree(from, to) {
		return Pair{From: from, To: to}, nil
	}
	i := slices.IndexFunc(pairs, func(p Pair) bool { return p.is(from, to) })
	if i < 0 {
		i = slices.IndexFunc(pairs, func(p Pair) bool { return catalog.Agree(p.From, from) && catalog.Agree(p.To, to) })
	}
	if i < 0 {
		return Pair{}, badRequest("%s (%s) is not available as a target language from %s (%s)", languageName(to), to, languageName(from), from)
	}
	return pairs[i], nil
}

// sources lists the languages that translate into target or, if that is empty, into any.
func (pairs pairList) sources(target string) []string {
	var codes []string
	for _, pair := range pairs {
		if code, _ := catalog.Language(pair.From); catalog.Agree(pair.To, target) {
			codes = append(codes, code)
		}
	}
	return codes
}

// detection is LibreTranslate's form of a guess, with a confidence from 0 to 100.
type detection struct {
	Confidence float64 `json:"confidence"`
	Language   string  `json:"language"`
}

// guess returns the language of text, served or not, if there is little doubt of it. Otherwise it
// returns the likeliest of sources, with no confidence unless that is the likeliest of all.
func (pairs pairList) guess(text string, sources []string) detection {
	// A sentence or two is too easily taken for a related language to be turned away.
	const convincingBytes = 400
	guess := langid.Detect(text)
	plain := guess.Sure() && (pairs.knows(guess.Language) || len(text) >= convincingBytes)
	otherScript := guess.Language != "" && !slices.ContainsFunc(sources, func(code string) bool { return langid.Script(code) == langid.Script(guess.Language) })
	if !plain && !otherScript && !slices.Contains(sources, guess.Language) {
		guess = langid.Guess{Language: cmp.Or(langid.Detect(text, sources...).Language, sources[0])}
	}
	return detection{Confidence: math.Round(100 * guess.Confidence), Language: guess.Language}
}

func (pairs pairList) knows(code string) bool {
	return slices.ContainsFunc(pairs.codes(), func(known string) bool { return catalog.Agree(known, code) })
}

// choose returns the pair that r asks for. If the source is to be detected, it returns that too.
func (pairs pairList) choose(r *request, documents []document) (Pair, *detection, error) {
	switch {
	case r.Source == "":
		return Pair{}, nil, missing("source")
	case r.Target == "":
		return Pair{}, nil, missing("target")
	case !strings.EqualFold(r.Source, autoSource):
		pair, err := pairs.find(r.Source, r.Target)
		return pair, nil, err
	}
	sources := pairs.sources(r.Target)
	if len(sources) == 0 {
		return Pair{}, nil, badRequest("%.20s is not supported as a target language", r.Target)
	}
	found := pairs.guess(sampleText(documents), sources)
	pair, err := pairs.find(found.Language, r.Target)
	if err != nil {
		err = badRequest("the text seems to be in %s: %v", languageName(found.Language), err)
	}
	return pair, &found, err
}

func (s *Server) detect(_ context.Context, r *request) (any, error) {
	documents, err := r.textDocuments()
	if err != nil {
		return nil, err
	}
	return []detection{s.pairs.guess(sampleText(documents), s.pairs.sources(""))}, nil
}
