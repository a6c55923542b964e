package models

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"docmt/models/catalog"
)

// Prompt returns the tokens that start the source to ask for a translation from
// one language into another: T5's task prefix, or the tag of a Marian model with several targets.
func (c *Checkpoint) Prompt(from, to string) ([]int32, error) {
	if c.Config.Languages != (Languages{}) {
		return c.ownPrompt(from, to)
	}
	if c.Config.Family != T5 {
		return c.languageTag(to)
	}
	if from == "" || to == "" {
		return nil, errors.New("a T5 model must be told both languages (--from and --to)")
	}
	var names []any
	for _, code := range []string{from, to} {
		tag, err := language.Parse(code)
		if err != nil {
			return nil, fmt.Errorf("%q is not a language code: %w", code, err)
		}
		base, _ := tag.Base()
		names = append(names, display.English.Languages().Name(base))
	}
	return c.Tokenizer.Source.Encode(fmt.Sprintf("translate %s to %s:", names...)), nil
}

func (c *Checkpoint) ownPrompt(from, to string) ([]int32, error) {
	switch own := c.Config.Languages; {
	case own.agree(from, to):
		return c.Config.Prompt, nil
	case c.Claims(from, to):
		return c.Config.ReversePrompt, nil
	case c.Config.IsLanguageModel():
		return nil, fmt.Errorf("the language model knows only %s", own.To)
	case c.Config.ReversePrompt != nil:
		return nil, fmt.Errorf("the model translates only between %s and %s", own.From, own.To)
	default:
		return nil, fmt.Errorf("the model translates only from %s to %s", own.From, own.To)
	}
}

func (l Languages) agree(from, to string) bool {
	return catalog.Agree(from, l.From) && catalog.Agree(to, l.To)
}

// Complete fills in a language that is left unsaid, from the first direction that fits.
// A model that was not trained by docmt must have only one.
func (c *Checkpoint) Complete(from, to string) Languages {
	for _, d := range c.Directions {
		if len(c.Directions) == 1 || c.Config.Family == Native && d.agree(from, to) {
			return Languages{From: cmp.Or(from, d.From), To: cmp.Or(to, d.To)}
		}
	}
	return Languages{From: from, To: to}
}

// Claims reports whether the checkpoint names this direction, or names none.
func (c *Checkpoint) Claims(from, to string) bool {
	return len(c.Directions) == 0 ||
		slices.ContainsFunc(c.Directions, func(d Languages) bool { return d.agree(from, to) })
}

func t5Directions(tasks map[string]any) []Languages {
	var directions []Languages
	for _, task := range slices.Sorted(maps.Keys(tasks)) {
		if pair, ok := strings.CutPrefix(task, "translation_"); ok {
			from, to, _ := strings.Cut(pair, "_to_")
			directions = append(directions, Languages{from, to})
		}
	}
	return directions
}

// marianDirections reads the tokenizer's note of its languages. Longer codes than two letters may
// stand for families, which say too little.
func marianDirections(dir string) []Languages {
	var note struct {
		From string `json:"source_lang"`
		To   string `json:"target_lang"`
	}
	data, err := os.ReadFile(filepath.Join(dir, "tokenizer_config.json"))
	if err != nil || json.Unmarshal(data, &note) != nil || len(note.From) != 2 || len(note.To) != 2 {
		return nil
	}
	return []Languages{Languages(note)}
}

func (c *Checkpoint) languageTag(to string) ([]int32, error) {
	vocabulary := c.Tokenizer.Source
	var known []string
	for _, id := range vocabulary.Specials() {
		if name, ok := strings.CutPrefix(vocabulary.Piece(id), ">>"); ok {
			known = append(known, strings.TrimSuffix(name, "<<"))
		}
	}
	if len(known) < 2 {
		return nil, nil
	}
	for _, name := range tagNames(to) {
		if at := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); at >= 0 {
			id, _ := vocabulary.ID(">>" + known[at] + "<<")
			return []int32{id}, nil
		}
	}
	slices.Sort(known)
	return nil, fmt.Errorf("the model has several target languages, and %q is none of them: give --to one of %s", to, strings.Join(known, ", "))
}

// tagNames returns the ways in which OPUS-MT models spell a language, the most exact first.
func tagNames(code string) []string {
	names := []string{strings.ReplaceAll(code, "-", "_")}
	tag, err := language.Parse(code)
	if err != nil {
		return names
	}
	base, _ := tag.Base()
	script, _ := tag.Script()
	bases := []string{base.ISO3(), base.String()}
	if base.String() == "zh" { // OPUS-MT names Mandarin rather than the macrolanguage
		bases = append(bases, "cmn")
	}
	for _, name := range bases {
		names = append(names, name+"_"+script.String(), name)
	}
	return names
}
