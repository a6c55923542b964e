package catalog

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"docmt/internal/atomicfile"
)

// Each pair's choice is a file of its own that holds the id, so processes need no lock.
func (c *Catalog) choicesDir() string { return filepath.Join(c.cacheDir, "defaults") }

func (c *Catalog) choicePath(pair Pair) string { return filepath.Join(c.choicesDir(), pair.String()) }

// remembered returns the id that was chosen for pair, or "".
func (c *Catalog) remembered(pair Pair) string {
	id, _ := os.ReadFile(c.choicePath(pair)) // a choice that cannot be read is made again
	return strings.TrimSpace(string(id))
}

func (c *Catalog) remember(pair Pair, id string) error {
	if err := os.MkdirAll(c.choicesDir(), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(c.choicePath(pair), func(w io.Writer) error {
		_, err := io.WriteString(w, id+"\n")
		return err
	})
}

// forget drops the choices of the pairs that match.
func (c *Catalog) forget(matches func(Pair) bool) error {
	for _, pair := range c.ChosenPairs() {
		if !matches(pair) {
			continue
		}
		if err := os.Remove(c.choicePath(pair)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// ChosenPairs returns the pairs whose default model has been chosen, in order.
func (c *Catalog) ChosenPairs() []Pair {
	entries, _ := os.ReadDir(c.choicesDir()) // there is none before the first choice
	var pairs []Pair
	for _, entry := range entries {
		from, to, _ := strings.Cut(entry.Name(), "-")
		if pair, err := NewPair(from, to); err == nil {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
