package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docmt/configs"
	"docmt/corpus"
	"docmt/internal/spelling"
)

const (
	// maxFileBytes and maxExtends are far above any real recipe. The second also ends a cycle.
	maxFileBytes = 1 << 20
	maxExtends   = 16
)

// Load returns a built-in recipe, or that of a YAML file, with settings such as
// "optimizer.warmup=100" applied last. What neither sets comes from the defaults and from the
// size or, with a base, from the settings for fine-tuning.
func Load(name string, settings ...string) (Recipe, error) {
	own, err := readChain(name, "", maxExtends)
	if err != nil {
		return Recipe{}, err
	}
	for _, setting := range settings {
		l, err := settingLayer(setting)
		if err != nil {
			return Recipe{}, err
		}
		own = append(own, l)
	}
	chosen, err := apply(slices.Concat([]layer{defaults()}, own))
	if err != nil {
		return Recipe{}, err
	}
	start, err := startLayers(chosen)
	if err != nil {
		return Recipe{}, err
	}
	return apply(slices.Concat([]layer{defaults()}, start, own))
}

// Names lists the built-in recipes.
func Names() []string { return builtInNames("recipes") }

// Sizes lists the sizes of new models.
func Sizes() []string { return builtInNames("sizes") }

func builtInNames(folder string) []string {
	entries, _ := fs.ReadDir(configs.Training, folder)
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

// builtIn returns a file that is known to be there and well formed.
func builtIn(names ...string) layer {
	text, _ := configs.Training.ReadFile(path.Join(names...) + ".yaml")
	l, _ := parseLayer(path.Join(names...), text)
	return l
}

func defaults() layer { return builtIn("training") }

// startLayers returns the settings that suit what a recipe starts from.
func startLayers(r Recipe) ([]layer, error) {
	if r.Base == "" {
		size := strings.ToLower(r.Size)
		if !slices.Contains(Sizes(), size) {
			return nil, fmt.Errorf("the size %q is none of %s", r.Size, strings.Join(Sizes(), ", "))
		}
		return []layer{builtIn("sizes", size)}, nil
	}
	unset, _ := apply([]layer{defaults()})
	if r.Size != unset.Size || r.Model != unset.Model || r.Vocabulary.Method != unset.Vocabulary.Method || r.Vocabulary.Size != unset.Vocabulary.Size {
		return nil, errors.New("size, model, vocabulary.method and vocabulary.size are for a new model: a fine-tune takes them from its base")
	}
	layers := []layer{builtIn("fine-tuning", "full")}
	if r.Adapter.Rank > 0 {
		layers = append(layers, builtIn("fine-tuning", "adapter"))
	}
	return layers, nil
}

// readChain returns a recipe's layer after those of the recipes that it extends.
// A relative path is looked for in dir.
func readChain(name, dir string, depth int) ([]layer, error) {
	if depth == 0 {
		return nil, fmt.Errorf("%s: more than %d recipes extend one another", name, maxExtends)
	}
	l, err := readLayer(name, dir)
	if err != nil || l.extends == "" {
		return []layer{l}, err
	}
	earlier, err := readChain(l.extends, l.dir, depth-1)
	return append(earlier, l), err
}

func readLayer(name, dir string) (layer, error) {
	if lower := strings.ToLower(name); slices.Contains(Names(), lower) {
		return builtIn("recipes", lower), nil
	}
	file := inDir(dir, name)
	reader, err := corpus.OpenText(file, "")
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		meant, _ := spelling.Nearest(name, Names())
		return layer{}, fmt.Errorf("%q is neither a file nor a recipe; the nearest recipe is %q", name, meant)
	} else if err != nil {
		return layer{}, err
	}
	defer reader.Close()
	text, err := io.ReadAll(io.LimitReader(reader, maxFileBytes+1))
	if err != nil || len(text) > maxFileBytes {
		return layer{}, cmp.Or(err, fmt.Errorf("%s is too large for a recipe", file))
	}
	l, err := parseLayer(file, text)
	l.dir = filepath.Dir(file)
	return l, err
}

// inDir returns where a path that was written in a file of dir points.
func inDir(dir, path string) string {
	if dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
