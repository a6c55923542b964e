package hub

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const configFile = "config.json"

// A fileSet is one form that a part of a model can take.
type fileSet struct{ required, optional []string }

// modelParts lists each part's forms, best first. The weights are last, so that
// a download which was cut off never looks like a whole model.
var modelParts = [][]fileSet{
	{{required: []string{configFile}, optional: []string{"generation_config.json", "tokenizer_config.json"}}},
	{
		{required: []string{"source.spm", "target.spm", "vocab.json"}, optional: []string{"target_vocab.json"}},
		{required: []string{"spiece.model"}},
	},
	{{required: []string{"model.safetensors"}}, {required: []string{"pytorch_model.bin"}}},
}

// errAbsent is how a lookup says that the model has no such file.
var errAbsent = errors.New("no such file")

// chooseFiles returns what lookup says of each file that a model needs, locally or on the hub.
func chooseFiles[File any](lookup func(name string) (File, error)) ([]File, error) {
	var files []File
	for _, forms := range modelParts {
		part, err := chooseForm(forms, lookup)
		if err != nil {
			return nil, err
		}
		files = append(files, part...)
	}
	return files, nil
}

func chooseForm[File any](forms []fileSet, lookup func(name string) (File, error)) ([]File, error) {
	var wanted []string
	for _, form := range forms {
		if files, err := lookUpForm(form, lookup); !errors.Is(err, errAbsent) {
			return files, err
		}
		wanted = append(wanted, strings.Join(form.required, " + "))
	}
	return nil, fmt.Errorf("not a model that docmt can run: it has no %s", strings.Join(wanted, " or "))
}

func lookUpForm[File any](form fileSet, lookup func(name string) (File, error)) ([]File, error) {
	var files []File
	for i, name := range slices.Concat(form.required, form.optional) {
		file, err := lookup(name)
		switch {
		case err == nil:
			files = append(files, file)
		case i < len(form.required) || !errors.Is(err, errAbsent):
			return nil, err
		}
	}
	return files, nil
}
