// Package subword turns text into the token ids of a translation model and
// back. It reads SentencePiece models as T5 and Marian checkpoints use them,
// learns new ones, and extends either kind for fine-tuning.
//
// Text is always text: a literal "</s>" or "<extra_id_0>" is spelled out in
// ordinary pieces, so that nothing a user writes can end or alter a sequence.
// Callers add special tokens by id.
package subword

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize bounds each tokenizer file. The largest in use, with a quarter
// of a million pieces, take about 5 MB.
const maxFileSize = 64 << 20

// Tokenizer holds the vocabularies of a model's two sides. It never changes
// once made, and is safe for concurrent use.
type Tokenizer struct {
	// Source encodes what the model reads, Target what it writes. They may be
	// the same value.
	Source, Target *Vocabulary

	files files
}

// files holds the contents of a tokenizer's files by name.
type files map[string][]byte

// Load reads the tokenizer in a model's folder: spiece.model for T5, or
// source.spm, target.spm, vocab.json and perhaps target_vocab.json for Marian.
// It reads whatever Save writes.
func Load(dir string) (*Tokenizer, error) {
	contents, err := readFolder(dir)
	if err != nil {
		return nil, fmt.Errorf("load tokenizer: %w", err)
	}
	tokenizer, err := assemble(contents)
	if err != nil {
		return nil, fmt.Errorf("load tokenizer from %s: %w", dir, err)
	}
	return tokenizer, nil
}

// Files returns the names of the files that make up the tokenizer, sorted.
func (t *Tokenizer) Files() []string {
	return slices.Sorted(maps.Keys(t.files))
}

// assemble builds the tokenizer that a set of files describes.
func assemble(contents files) (*Tokenizer, error) {
	assembleFamily := assembleMarian
	if contents.has(t5ModelFile) {
		assembleFamily = assembleT5
	}
	tokenizer, err := assembleFamily(contents)
	if err != nil || !contents.has(additionsFile) {
		return tokenizer, err
	}
	if err := tokenizer.applyAdditions(); err != nil {
		return nil, fmt.Errorf("%s: %w", additionsFile, err)
	}
	return tokenizer, nil
}

func (f files) has(name string) bool {
	_, ok := f[name]
	return ok
}

// layout names the files of one family's tokenizer. The first required one
// tells the family.
type layout struct{ required, optional []string }

var layouts = []layout{
	{[]string{t5ModelFile}, []string{configFile, additionsFile}},
	{[]string{sourceModelFile, targetModelFile, vocabFile}, []string{targetVocabFile, additionsFile}},
}

func readFolder(dir string) (files, error) {
	for _, l := range layouts {
		if _, err := os.Stat(filepath.Join(dir, l.required[0])); !errors.Is(err, fs.ErrNotExist) {
			return l.read(dir)
		}
	}
	return nil, fmt.Errorf("%s has neither %s nor %s: %w", dir, t5ModelFile, sourceModelFile, fs.ErrNotExist)
}

func (l layout) read(dir string) (files, error) {
	contents := files{}
	for _, name := range slices.Concat(l.required, l.optional) {
		data, err := readFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) && slices.Contains(l.optional, name) {
			continue
		}
		if err != nil {
			return nil, err
		}
		contents[name] = data
	}
	return contents, nil
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// text opens a JSON file, which an editor may have saved with a byte order mark.
func (f files) text(name string) io.Reader {
	return transform.NewReader(bytes.NewReader(f[name]), unicode.BOMOverride(transform.Nop))
}

func (f files) model(name string) (*model, error) {
	m, err := parseModel(f[name])
	if err != nil {
		return nil, fmt.Errorf("%s: not a usable SentencePiece model: %w", name, err)
	}
	return m, nil
}
