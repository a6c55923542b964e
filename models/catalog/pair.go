package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"

	"docmt/configs"
)

// ErrLanguage marks a language code, or a pair of them, that is missing or makes no sense.
var ErrLanguage = errors.New("bad language")

// Language returns the bare code of a language: "de" for DE, de-AT, de_CH and deu.
func Language(code string) (string, error) {
	// The default canonical form would turn tl into fil, which no model is named after.
	tag, err := language.Deprecated.Parse(code)
	base, _, _ := tag.Raw()
	if err != nil || base == (language.Base{}) {
		return "", fmt.Errorf("%w %q: use a code such as en, de or pt-BR", ErrLanguage, code)
	}
	return base.String(), nil
}

// Agree reports whether two codes name the same language. One that is left unsaid agrees with any.
func Agree(a, b string) bool {
	first, _ := Language(a)
	second, _ := Language(b)
	return a == "" || b == "" || first == second
}

// Pair is a direction of translation, in bare language codes.
type Pair struct{ From, To string }

// NewPair reads two codes as Language does.
func NewPair(from, to string) (Pair, error) {
	if from == "" || to == "" {
		return Pair{}, fmt.Errorf("%w pair: both --from and --to are needed to choose a model", ErrLanguage)
	}
	source, err := Language(from)
	if err != nil {
		return Pair{}, err
	}
	target, err := Language(to)
	if err != nil {
		return Pair{}, err
	}
	if source == target {
		return Pair{}, fmt.Errorf("%w pair: --from and --to are both %s", ErrLanguage, source)
	}
	return Pair{From: source, To: target}, nil
}

func (p Pair) String() string { return p.From + "-" + p.To }

// Candidates returns the ids of the pair's models, best first.
func (p Pair) Candidates() ([]string, error) {
	var entries []struct {
		ID    string
		Pairs []string
	}
	if err := yaml.Unmarshal(configs.Models, &entries); err != nil {
		return nil, fmt.Errorf("built-in models.yaml: %w", err)
	}
	var ids []string
	for _, entry := range entries {
		if len(entry.Pairs) == 0 || slices.Contains(entry.Pairs, p.String()) {
			ids = append(ids, strings.NewReplacer("{from}", p.From, "{to}", p.To).Replace(entry.ID))
		}
	}
	return ids, nil
}
