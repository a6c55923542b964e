// Package roundtrip translates monolingual documents into another language and back, one sentence
// at a time, and stores the results in a folder that is also a parallel corpus.
package roundtrip

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"docmt/internal/atomicfile"
)

const (
	manifestFile  = "roundtrips.yaml"
	formatVersion = 1
)

// Settings say how round trips are made.
type Settings struct {
	// Language is that of the text, and Via the one that it goes through.
	Language string `yaml:"language"`
	Via      string `yaml:"via"`
	// Samples is the number of translations back, which are drawn at Temperature.
	Samples     int     `yaml:"samples"`
	Temperature float64 `yaml:"temperature"`
	Seed        uint64  `yaml:"seed"`
	// Every, above 1, translates only one shard in so many. The others hold the text alone.
	Every int `yaml:"every"`
}

// origin is everything that decides a folder's round trips.
type origin struct {
	Settings `yaml:",inline"`
	// Text is a fingerprint, and Forward and Backward are signatures.
	Text     string `yaml:"text"`
	Forward  string `yaml:"forward"`
	Backward string `yaml:"backward"`
}

// manifest describes a folder.
type manifest struct {
	Format int    `yaml:"format_version"`
	Origin origin `yaml:",inline"`
	// Shards is set once all are there.
	Shards int `yaml:"shards,omitempty"`
}

// shardPath names a shard for its languages, which tells corpus readers what its sides are.
func (m manifest) shardPath(dir string, shard int) string {
	return filepath.Join(dir, fmt.Sprintf("%06d.%s-%s.jsonl", shard+1, m.Origin.Via, m.Origin.Language))
}

func readManifest(dir string) (m manifest, err error) {
	path := filepath.Join(dir, manifestFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return m, err
	}
	if err := yaml.Unmarshal(text, &m); err != nil || m.Format != formatVersion {
		return m, fmt.Errorf("%s does not describe round trips that this version of docmt reads", path)
	}
	return m, nil
}

func (m manifest) write(dir string) error {
	return atomicfile.Write(filepath.Join(dir, manifestFile), func(w io.Writer) error { return yaml.NewEncoder(w).Encode(m) })
}

// claim returns the manifest of dir, which must be empty or hold round trips of that origin.
func claim(dir string, wanted origin) (manifest, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return manifest{}, err
	}
	// The folder is listed first, since another process may start on it at any moment.
	entries, err := os.ReadDir(dir)
	if err != nil {
		return manifest{}, err
	}
	m, err := readManifest(dir)
	switch {
	case err == nil:
		return m, m.Origin.check(dir, wanted)
	case !errors.Is(err, fs.ErrNotExist):
		return m, err
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }):
		return m, fmt.Errorf("%s holds files, and no round trips to resume: choose an empty folder", dir)
	}
	m = manifest{Format: formatVersion, Origin: wanted}
	return m, m.write(dir)
}

func (o origin) check(dir string, wanted origin) error {
	var other string
	switch {
	case o.Settings != wanted.Settings:
		other = fmt.Sprintf("--lang %s --via %s --samples %d --temperature %v --seed %d --every %d",
			o.Language, o.Via, o.Samples, o.Temperature, o.Seed, o.Every)
	case o.Text != wanted.Text:
		other = "another text"
	case o != wanted:
		other = fmt.Sprintf("the translators %s and %s", o.Forward, o.Backward)
	default:
		return nil
	}
	return fmt.Errorf("%s holds round trips made with %s: repeat their command to use them, or choose another folder", dir, other)
}
