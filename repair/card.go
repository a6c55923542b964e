// Package repair makes a translation's sentences agree with each other, with a model that was
// trained on text in the target language alone (DocRepair: Voita, Sennrich and Titov, 2019).
//
// The model translates a draft, after the sentences before it, into the same language. Of what it
// writes, only variants of the draft's own words are taken: see package variant.
package repair

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"docmt/corpus"
	"docmt/internal/atomicfile"
	"docmt/repair/variant"
)

// Method says what a model's drafts are made of in training.
type Method string

const (
	// Graft keeps the original sentence, and takes only variants of its words from round trips.
	Graft Method = "graft"
	// Plain takes whole round trips, as the paper does.
	Plain Method = "plain"
)

// CardFile is what makes a model's folder that of a repair model.
const CardFile = "repair.json"

const formatVersion = 1

// Card is what repair needs beside the model.
type Card struct {
	Format  int     `json:"format_version"`
	Method  Method  `json:"method"`
	Margins Margins `json:"margins"`
	*variant.Table
}

// Margins holds the log-probability that a change of each kind must gain. A kind that is missing
// is never changed. A margin below zero is a bias towards the change.
type Margins map[variant.Kind]float64

// String lists the margins for a signature.
func (m Margins) String() string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(m)) {
		parts = append(parts, fmt.Sprint(kind, "=", m[kind]))
	}
	return strings.Join(parts, ",")
}

// NewCard returns the card of a new model. It leaves genders alone: a draft mostly has them from
// its source, and a small model that doubts them turns men into women.
func NewCard(method Method, table *variant.Table) Card {
	margins := Margins{variant.Address: 2.5, variant.Name: 1, variant.Ending: 2}
	return Card{Format: formatVersion, Method: method, Margins: margins, Table: table}
}

// ErrNoCard marks a model that is not for repair.
var ErrNoCard = errors.New("is not a repair model, or its training has not ended: it has no " + CardFile)

// ReadCard reads the card in a model's folder.
func ReadCard(dir string) (card Card, err error) {
	path := filepath.Join(dir, CardFile)
	file, err := corpus.OpenText(path, "")
	if errors.Is(err, fs.ErrNotExist) {
		return card, ErrNoCard
	} else if err != nil {
		return card, err
	}
	defer file.Close()
	if err := json.NewDecoder(file).Decode(&card); err != nil {
		return card, fmt.Errorf("%s: %w", path, err)
	}
	if card.Format != formatVersion || card.Table == nil || card.Method != Graft && card.Method != Plain {
		return card, fmt.Errorf("%s is not of a kind that this version of docmt reads", path)
	}
	return card, nil
}

// Write puts the card in a model's folder.
func (c Card) Write(dir string) error {
	return atomicfile.Write(filepath.Join(dir, CardFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(c)
	})
}
