package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// ErrUnknownFormat reports a file or folder that holds no suite.
var ErrUnknownFormat = errors.New("not a suite in any known format")

// Load reads the suite that a file belongs to, or all suites in and below a folder. It tells the
// format from the files' names and content. Any file may be compressed with gzip. The encoding
// is as for corpus.OpenText: "" suits every published suite.
func Load(path, encoding string) ([]*Suite, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return loadFolder(path, encoding)
	}
	found, ok := locate(path)
	if !ok {
		found = jsonSource(path)
	}
	s, err := found.load(encoding)
	if err != nil {
		return nil, err
	}
	return []*Suite{s}, nil
}

func loadFolder(folder, encoding string) ([]*Suite, error) {
	sources, err := locateAll(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	var suites []*Suite
	for _, found := range sources {
		switch s, err := found.load(encoding); {
		case err == nil:
			suites = append(suites, s)
		case !errors.Is(err, ErrUnknownFormat):
			return nil, err
		}
	}
	if len(suites) == 0 {
		return nil, fmt.Errorf("%s: %w, nor is any file in it", folder, ErrUnknownFormat)
	}
	return suites, nil
}

func locateAll(folder string) ([]source, error) {
	var sources []source
	seen := map[string]bool{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || entry.IsDir() {
			return nil
		}
		if found, ok := locate(filepath.Join(folder, name)); ok && !seen[found.path] {
			seen[found.path] = true
			sources = append(sources, found)
		}
		return nil
	})
	return sources, err
}

// source is a suite on disk.
type source struct {
	path string // its main file, the same from whichever of its files it was found
	read func(*reader) (*Suite, error)
}

func (found source) load(encoding string) (*Suite, error) {
	r := &reader{encoding: encoding}
	s, err := found.read(r)
	if err != nil {
		return nil, err
	}
	if len(s.Items) == 0 {
		return nil, fmt.Errorf("%s: %w", found.path, errNoItems)
	}
	s.Files = r.opened
	return s, nil
}

// layouts lead from the name of any file of a suite to the suite. The first that matches wins.
// The pattern's group is the stem that the suite's files share.
var layouts = []struct {
	pattern *regexp.Regexp
	locate  func(dir, stem string) (source, bool)
}{
	{regexp.MustCompile(`^(.+)\.(?:text|context)\.(?:en|de)$`), locateContraPro},
	{regexp.MustCompile(`^()sentence_groups\.txt$`), func(dir, _ string) (source, bool) { return locateContraPro(dir, "contrapro") }},
	{regexp.MustCompile(`^(.+?)\.(?:current|(?:c\d+\.)?context)\.(?:src|trg)$`), locateFrenchPronouns},
	{regexp.MustCompile(`^(.+)\.(?:current|prev)\.(?:en|fr)$`), locateDiscEvalMT},
	{regexp.MustCompile(`^(.+)\.(?:src|dst)$`), locateVoita},
	{regexp.MustCompile(`^()(?:en|de|genders)\.txt$`), locateContraCAT},
	{regexp.MustCompile(`^()(?:src\.en|tgt\.(?:in)?correct\.de)$`), locateDistilLingEval},
	{regexp.MustCompile(`^(.+)\.(?:key|text|ref|domain)\.txt$`), locateMuCoWTranslation},
	{regexp.MustCompile(`^(.+)\.json$`), locateExtractedText},
	{regexp.MustCompile(`^(contrapro.+)\.json$`), locateContraProSample},
}

func locate(path string) (source, bool) {
	dir, name := filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), ".gz")
	for _, layout := range layouts {
		if match := layout.pattern.FindStringSubmatch(name); match != nil {
			if found, ok := layout.locate(dir, match[1]); ok {
				return found, true
			}
		}
	}
	extension := strings.ToLower(filepath.Ext(name))
	return jsonSource(path), extension == ".json" || extension == ".jsonl"
}

// find returns the first of the named files that is in dir, plain or compressed.
func find(dir string, names ...string) (path string, ok bool) {
	for _, name := range names {
		for _, suffix := range []string{"", ".gz"} {
			path := filepath.Join(dir, name+suffix)
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				return path, true
			}
		}
	}
	return filepath.Join(dir, names[0]), false
}

// expect is find for a file that a suite needs: if it is missing, opening it will say so.
func expect(dir, name string) string {
	path, _ := find(dir, name)
	return path
}

// folderName is the name of a folder however it was reached, "." included.
func folderName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Base(dir)
}
