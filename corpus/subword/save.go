package subword

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"docmt/internal/atomicfile"
)

// Save writes the tokenizer's files into dir for Load to read, in place of any
// other tokenizer there. Pretrained files are written back byte for byte.
func (t *Tokenizer) Save(dir string) error {
	if err := t.files.write(dir); err != nil {
		return fmt.Errorf("save tokenizer: %w", err)
	}
	return nil
}

// ExportMarian writes the tokenizer into dir for transformers' MarianTokenizer,
// naming the languages that the model translates. It refuses a T5 tokenizer
// and an extended one, which MarianTokenizer would not encode as we do.
func (t *Tokenizer) ExportMarian(dir, from, to string) error {
	if t.files.has(t5ModelFile) || t.files.has(additionsFile) {
		return errors.New("export tokenizer: a T5 or extended vocabulary has no Marian form")
	}
	config, err := json.MarshalIndent(map[string]any{
		"tokenizer_class":              "MarianTokenizer",
		"source_lang":                  from,
		"target_lang":                  to,
		"separate_vocabs":              t.files.has(targetVocabFile),
		"clean_up_tokenization_spaces": false,
	}, "", "  ")
	if err == nil {
		err = t.files.with(configFile, config).write(dir)
	}
	if err != nil {
		return fmt.Errorf("export tokenizer: %w", err)
	}
	return nil
}

// with returns a copy of f that has one more file, or a new version of it.
func (f files) with(name string, data []byte) files {
	contents := maps.Clone(f)
	contents[name] = data
	return contents
}

func (f files) write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, data := range f {
		err := atomicfile.Write(filepath.Join(dir, name), func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return f.removeLeftovers(dir)
}

// removeLeftovers removes the files of an earlier tokenizer, which Load would
// take for part of this one.
func (f files) removeLeftovers(dir string) error {
	for _, l := range layouts {
		for _, name := range slices.Concat(l.required, l.optional) {
			if f.has(name) {
				continue
			}
			if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
