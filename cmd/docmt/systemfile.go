package main

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"go.yaml.in/yaml/v3"

	"docmt"
	"docmt/internal/atomicfile"
)

// systemFile is the layout of a --system file. A key that is also a flag has the flag's name.
type systemFile struct {
	Models        []string `yaml:"model,flow"`
	docmt.Options `yaml:",inline"`
}

// paths returns the settings that may name a file or a folder, each with its key.
func (f *systemFile) paths() map[*string]string {
	paths := map[*string]string{&f.Adapter: "adapter", &f.LM: "lm", &f.Reverse: "reverse", &f.Repair: "repair", &f.Glossary: "glossary"}
	for i := range f.Models {
		paths[&f.Models[i]] = "model"
	}
	return paths
}

// yamlKeys lists the keys of a struct, with a dot between those of nested ones.
func yamlKeys(t reflect.Type) []string {
	var keys []string
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case name == "-" || !field.IsExported():
		case field.Type.Kind() == reflect.Struct:
			for _, key := range yamlKeys(field.Type) {
				keys = append(keys, strings.TrimPrefix(name+"."+key, "."))
			}
		default:
			keys = append(keys, name)
		}
	}
	return keys
}

// readSystemFile returns options with the settings of a file, except those that are already decided.
func readSystemFile(path string, options docmt.Options, decided func(key string) bool) (docmt.Options, error) {
	config, err := readConfig(path, yamlKeys(reflect.TypeFor[systemFile]()))
	if err != nil {
		return options, err
	}
	settings := config.AllSettings()
	maps.DeleteFunc(settings, func(key string, _ any) bool { return decided(key) })
	file := systemFile{Options: options}
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{Result: &file, TagName: "yaml", Squash: true, WeaklyTypedInput: true})
	if err != nil {
		return options, err
	}
	if err := decoder.Decode(settings); err != nil {
		return options, err
	}
	// What the file names is looked for beside it, so that the two can move together.
	for name, key := range file.paths() {
		beside := filepath.Join(filepath.Dir(path), *name)
		if settings[key] != nil && *name != "" && !filepath.IsAbs(*name) && exists(beside) {
			*name = beside
		}
	}
	return withModels(file.Options, file.Models), nil
}

// writeSystemFile writes options so that readSystemFile finds the same models from anywhere.
func writeSystemFile(path string, options docmt.Options) error {
	file := systemFile{Models: slices.Concat([]string{options.Model}, options.Ensemble), Options: options}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	for name := range file.paths() {
		if !exists(*name) {
			continue // a hub id, a built-in model or a language
		}
		if *name, err = filepath.Abs(*name); err != nil {
			return err
		}
		if relative, err := filepath.Rel(folder, *name); err == nil { // there is none between Windows drives
			*name = filepath.ToSlash(relative)
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := yaml.NewEncoder(w)
		encoder.SetIndent(2)
		return errors.Join(encoder.Encode(file), encoder.Close())
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
