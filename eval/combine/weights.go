package combine

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"docmt/corpus"
	"docmt/eval/metrics"
)

const (
	weightsFormat = 1
	// maxWeight keeps scores finite. Tuned weights are below ten.
	maxWeight = 1e6
)

// Weights says how much each feature of a candidate counts. MBR reads only Vote and Primary.
type Weights struct {
	Format  int      `json:"format"`
	Method  Method   `json:"method"`
	Systems []System `json:"systems"`
	// Word is added for each word or punctuation mark.
	Word float64 `json:"word,omitzero"`
	// LanguageModel weighs the log-probability under a trigram model of all the outputs.
	LanguageModel float64 `json:"language_model,omitzero"`
}

// System is the weights of one system.
type System struct {
	Name string `json:"name"`
	// Vote is the cost of each place where the candidate differs from the system. In MBR, it weighs
	// the candidate's chrF against the system.
	Vote float64 `json:"vote"`
	// Phrases is added for each of the candidate's 2-, 3- and 4-grams that the system has.
	Phrases float64 `json:"phrases,omitzero"`
	// Primary is added if the system gave the candidate its word order.
	Primary float64 `json:"primary"`
}

// Untuned returns weights that trust all systems alike.
func Untuned(method Method, outputs []metrics.Output) Weights {
	w := Weights{Format: weightsFormat, Method: method}
	each := System{Vote: 1 / float64(len(outputs))}
	if method == Network {
		each.Phrases, w.Word, w.LanguageModel = 0.25*each.Vote, -0.3, 0.05
	}
	for _, output := range outputs {
		each.Name = output.Name
		w.Systems = append(w.Systems, each)
	}
	return w
}

// For matches saved weights to outputs: by name where a name is the same, and the rest in order.
func (w Weights) For(outputs []metrics.Output) (Weights, error) {
	if err := w.checkSystems(len(outputs)); err != nil {
		return Weights{}, err
	}
	left, unnamed := slices.Clone(w.Systems), []int{}
	w.Systems = make([]System, len(outputs))
	for s, output := range outputs {
		if i := slices.IndexFunc(left, func(system System) bool { return system.Name == output.Name }); i >= 0 {
			w.Systems[s] = left[i]
			left = slices.Delete(left, i, i+1)
		} else {
			unnamed = append(unnamed, s)
		}
	}
	for i, s := range unnamed {
		w.Systems[s] = left[i]
	}
	return w, nil
}

func (w Weights) checkSystems(given int) error {
	if len(w.Systems) != given {
		return fmt.Errorf("the weights are for %d systems, not %d", len(w.Systems), given)
	}
	return nil
}

// LoadWeights reads a file that holds Weights as JSON.
func LoadWeights(path string) (Weights, error) {
	file, err := corpus.OpenText(path, "")
	if err != nil {
		return Weights{}, err
	}
	defer file.Close()
	w, err := parseWeights(file)
	if err != nil {
		return Weights{}, fmt.Errorf("%s: not a file of combination weights: %w", path, err)
	}
	return w, nil
}

func parseWeights(text io.Reader) (w Weights, err error) {
	decoder := json.NewDecoder(text)
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&w); {
	case err != nil:
		return w, err
	case w.Format != weightsFormat:
		return w, fmt.Errorf("its format is %d, and this docmt reads %d", w.Format, weightsFormat)
	case slices.ContainsFunc(w.vector(), func(weight float64) bool { return math.Abs(weight) > maxWeight }):
		return w, errors.New("a weight is beyond a million")
	}
	return w, w.Method.Validate()
}

// vector holds a candidate's features, or their weights: three for each system, then two more.
type vector []float64

func newVector(systems int) vector { return make(vector, 3*systems+2) }

func (v vector) systems() int            { return len(v) / 3 }
func (v vector) votes() []float64        { return v[:v.systems()] }
func (v vector) phrases() []float64      { return v[v.systems() : 2*v.systems()] }
func (v vector) primaries() []float64    { return v[2*v.systems() : 3*v.systems()] }
func (v vector) word() *float64          { return &v[len(v)-2] }
func (v vector) languageModel() *float64 { return &v[len(v)-1] }

func (w Weights) vector() vector {
	v := newVector(len(w.Systems))
	for s, system := range w.Systems {
		v.votes()[s], v.phrases()[s], v.primaries()[s] = system.Vote, system.Phrases, system.Primary
	}
	*v.word(), *v.languageModel() = w.Word, w.LanguageModel
	return v
}

func (w Weights) with(v vector) Weights {
	w.Systems = slices.Clone(w.Systems)
	for s, system := range w.Systems {
		w.Systems[s] = System{Name: system.Name, Vote: v.votes()[s], Phrases: v.phrases()[s], Primary: v.primaries()[s]}
	}
	w.Word, w.LanguageModel = *v.word(), *v.languageModel()
	return w
}
