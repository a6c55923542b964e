package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"go.yaml.in/yaml/v3"

	"docmt/internal/spelling"
)

// layer is some settings, which replace those of the layers before it.
type layer struct {
	// origin names the layer in errors. dir, if set, is where its relative paths start.
	origin, dir string
	extends     string
	values      map[string]any
}

func parseLayer(origin string, text []byte) (layer, error) {
	var file struct {
		Extends string         `yaml:"extends"`
		Values  map[string]any `yaml:",inline"`
	}
	if err := yaml.Unmarshal(text, &file); err != nil {
		return layer{}, fmt.Errorf("%s: %w", origin, err)
	}
	return layer{origin: origin, extends: file.Extends, values: file.Values}, nil
}

// settingLayer parses "section.key=value". The value is text, unless it is a YAML list or map.
func settingLayer(setting string) (layer, error) {
	key, text, ok := strings.Cut(setting, "=")
	if !ok {
		return layer{}, fmt.Errorf("the setting %q is not of the form key=value", setting)
	}
	var value any = text
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return layer{}, fmt.Errorf("%s: %w", setting, err)
		}
	}
	for _, name := range slices.Backward(strings.Split(key, ".")) {
		value = map[string]any{name: value}
	}
	return layer{origin: setting, values: value.(map[string]any)}, nil
}

// keys lists the layer's sections and settings by their full names.
func (l layer) keys() []string { return keysBelow("", l.values) }

func keysBelow(prefix string, values map[string]any) []string {
	var keys []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		section, _ := values[name].(map[string]any)
		keys = append(append(keys, prefix+name), keysBelow(prefix+name+".", section)...)
	}
	return keys
}

func apply(layers []layer) (Recipe, error) {
	var r Recipe
	for _, l := range layers {
		if err := l.applyTo(&r); err != nil {
			return r, fmt.Errorf("%s: %w", l.origin, err)
		}
	}
	return r, nil
}

func (l layer) applyTo(r *Recipe) error {
	var met mapstructure.Metadata
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: r, TagName: "yaml", SquashTagOption: "inline", WeaklyTypedInput: true, ZeroFields: true,
		Metadata: &met, DecodeHook: l.convert,
	})
	if err != nil {
		return err
	}
	if err := decoder.Decode(l.values); err != nil {
		return cmp.Or(errors.Unwrap(err), err) // without the line that mapstructure puts before its errors
	}
	if len(met.Unused) > 0 {
		return unknownKey(slices.Min(met.Unused), l.keys())
	}
	// A base that is no folder beside the file is a hub id.
	if _, err := os.Stat(inDir(l.dir, r.Base)); err == nil && l.values["base"] != nil {
		r.Base = inDir(l.dir, r.Base)
	}
	return nil
}

func unknownKey(key string, given []string) error {
	known := defaults().keys()
	if entry, _, inList := strings.Cut(key, "]."); inList {
		known = nil
		for field := range reflect.TypeFor[Corpus]().Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			known = append(known, entry+"]."+name)
		}
	} else if at := slices.IndexFunc(given, func(k string) bool { return strings.HasPrefix(k, key+".") }); at >= 0 {
		key = given[at] // the section is misspelt
	}
	meant, _ := spelling.Nearest(key, known)
	if at := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(k, "."+key) }); at >= 0 {
		meant = known[at] // the section is left out
	}
	return fmt.Errorf("unknown key %q; the nearest is %q", key, meant)
}

// Path names a file or a folder. In a recipe file, a relative one starts from that file's folder.
type Path string

// convert places paths, lets a corpus be given as its path alone, and keeps fractions from being
// rounded to whole numbers.
func (l layer) convert(_, to reflect.Type, value any) (any, error) {
	switch v := value.(type) {
	case string:
		switch to {
		case reflect.TypeFor[Path]():
			return inDir(l.dir, v), nil
		case reflect.TypeFor[Corpus]():
			return map[string]any{"path": v}, nil
		}
	case map[any]any:
		return nil, errors.New("has a key that is not a name")
	case float64:
		if to.Kind() == reflect.Int && v != float64(int(v)) {
			return nil, fmt.Errorf("must be a whole number, not %v", v)
		}
	}
	return value, nil
}
