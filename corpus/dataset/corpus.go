package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// readerVersion is part of every fingerprint. Raise it when the same files would give other
// documents or sentences, so that what was derived from them is made again.
const readerVersion = 1

// Boundaries says where the documents of a corpus begin and end.
type Boundaries string

// The values of Options.Boundaries.
const (
	// Auto follows markup, document ids or blank lines. A file with none of them is one document
	// if it is monolingual or a short file in a folder, and otherwise holds independent pairs.
	Auto Boundaries = "auto"
	// Files makes each file one document, blank lines or not, unless markup or ids say otherwise.
	Files Boundaries = "files"
	// None gives no sentence any context.
	None Boundaries = "none"
)

// Options says how to read corpora.
type Options struct {
	// From and To are language codes. With From alone the text is monolingual. With neither,
	// both are taken from the names of the files.
	From, To string
	// Encoding is that of the files without a byte order mark; see corpus.OpenText.
	Encoding string
	// DocumentIDs is a file with a document id for each line of the one corpus.
	DocumentIDs string
	// Alignments is a file with the links between the words of each line of the one corpus, in the
	// Pharaoh format. It implies KeepLines.
	Alignments string
	// Boundaries is Auto when empty.
	Boundaries Boundaries
	// KeepLines leaves whole the lines that hold several sentences, as a score needs them.
	KeepLines bool

	keepIncomplete bool
}

// Validate reports options that contradict each other.
func (o Options) Validate() error {
	switch {
	case !slices.Contains([]Boundaries{"", Auto, Files, None}, o.Boundaries):
		return fmt.Errorf("unknown --boundaries %q: use %s, %s or %s", o.Boundaries, Auto, Files, None)
	case o.From == "" && o.To != "":
		return errors.New("--to needs --from")
	case o.Alignments != "" && o.To == "":
		return errors.New("word alignments need parallel text")
	case o.To != "" && sameCode(o.From, o.To):
		return fmt.Errorf("--from and --to are both %q", o.From)
	}
	return nil
}

func (o Options) languages() languages { return languages{o.From, o.To} }

// Corpus is the text under one path, or under two that are each other's translation.
type Corpus struct {
	// Name is the path or paths as they were given.
	Name string
	// Options are those given to Find, with the languages filled in.
	Options Options

	parts []part
}

// Parallel reports whether the documents have a Target.
func (c *Corpus) Parallel() bool { return c.Options.To != "" }

// WithIncomplete returns the corpus with the pairs that lack one side left in, for a reader that
// must know where they stood.
func (c *Corpus) WithIncomplete() *Corpus {
	whole := *c
	whole.Options.keepIncomplete = true
	return &whole
}

// Paths returns every file that the corpus is read from.
func (c *Corpus) Paths() []string {
	var paths []string
	for _, p := range c.parts {
		paths = append(paths, p.paths()...)
	}
	return paths
}

// Fingerprint is a hash of the files' contents and of how they are read. It stays the same when
// they are moved or copied.
func (c *Corpus) Fingerprint() (string, error) {
	o := c.Options
	description := fmt.Appendf(nil, "%d %q %q %q %q %t\n", readerVersion, o.From, o.To, o.Encoding, o.Boundaries, o.KeepLines)
	for _, p := range c.parts {
		description = fmt.Appendf(description, "%s %s %d %t\n", p.main.format, p.target.format, p.main.column, p.main.inFolder)
		for _, path := range p.paths() {
			sum, err := hashFile(path)
			if err != nil {
				return "", err
			}
			description = append(description, sum...)
		}
	}
	sum := sha256.Sum256(description)
	return hex.EncodeToString(sum[:]), nil
}

func hashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), errors.Join(err, file.Close())
}
