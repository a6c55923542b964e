package roundtrip

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// Sentence is one line of a shard.
type Sentence struct {
	Document int `json:"doc_id"`
	// Translation is in the language Via. It is the source side when the folder is read as a corpus.
	Translation string `json:"source"`
	Text        string `json:"target"`
	// RoundTrips may be fewer than were asked for, or none.
	RoundTrips []string `json:"round_trips"`
}

// Store reads a folder of finished round trips. It keeps four bytes for each sentence in memory,
// and is safe for concurrent use.
type Store struct {
	Settings
	dir      string
	manifest manifest
	// edges holds, for each shard, where each line starts and then where the last ends.
	edges       [][]uint32
	fingerprint string
}

// Open indexes the round trips in dir.
func Open(dir string) (*Store, error) {
	m, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	if m.Shards < 1 {
		return nil, fmt.Errorf("the round trips in %s are unfinished: repeat their command", dir)
	}
	s, hash := &Store{Settings: m.Origin.Settings, dir: dir, manifest: m}, sha256.New()
	for shard := range m.Shards {
		path := m.shardPath(dir, shard)
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		edges := []uint32{0}
		for line := range bytes.Lines(content) {
			edges = append(edges, edges[len(edges)-1]+uint32(len(line)))
		}
		if lines := len(edges) - 1; lines == 0 || lines > shardSentences || lines < shardSentences && shard < m.Shards-1 {
			return nil, fmt.Errorf("%s is damaged: it has %d lines", path, lines)
		}
		hash.Write(content)
		s.edges = append(s.edges, edges)
	}
	s.fingerprint = hex.EncodeToString(hash.Sum(nil))
	return s, nil
}

// Len returns the number of sentences.
func (s *Store) Len() int {
	last := len(s.edges) - 1
	return last*shardSentences + len(s.edges[last]) - 1
}

// Fingerprint is a hash of all the sentences.
func (s *Store) Fingerprint() string { return s.fingerprint }

// Each visits all the sentences in order, each with whether it is the first of its document.
func (s *Store) Each(visit func(sentence Sentence, first bool) error) error {
	document := 0
	for shard, edges := range s.edges {
		sentences, err := s.read(shard, 0, len(edges)-1)
		if err != nil {
			return err
		}
		for _, sentence := range sentences {
			if err := visit(sentence, sentence.Document != document); err != nil {
				return err
			}
			document = sentence.Document
		}
	}
	return nil
}

// Passage returns sentence i after at most reach earlier ones of its document and shard.
func (s *Store) Passage(i, reach int) ([]Sentence, error) {
	line := i % shardSentences
	sentences, err := s.read(i/shardSentences, max(line-reach, 0), line+1)
	if err != nil {
		return nil, err
	}
	document := sentences[len(sentences)-1].Document
	return slices.DeleteFunc(sentences, func(other Sentence) bool { return other.Document != document }), nil
}

func (s *Store) read(shard, from, to int) ([]Sentence, error) {
	file, err := os.Open(s.manifest.shardPath(s.dir, shard))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	edges := s.edges[shard][from : to+1]
	content := make([]byte, edges[len(edges)-1]-edges[0])
	if _, err := file.ReadAt(content, int64(edges[0])); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	sentences := make([]Sentence, to-from)
	for i := range sentences {
		if err := json.Unmarshal(content[edges[i]-edges[0]:edges[i+1]-edges[0]], &sentences[i]); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", file.Name(), from+i+1, err)
		}
	}
	return sentences, nil
}
