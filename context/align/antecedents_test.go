package align_test

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt"
	"docmt/context/align"
	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/internal/testenv"
)

var contextModel = flag.String("model", "", "an English-German model whose source window is joined or gated")

// contraProItem is a pronoun whose antecedent is known.
type contraProItem struct {
	Distance   int    `json:"ante distance"`
	Source     string `json:"src segment"`
	Target     string `json:"ref segment"`
	Antecedent string `json:"src ante head"`
}

// ContraPro's words and antecedents are from Müller, Rios, Voita and Sennrich (2018).
func TestPronounsAttendToTheirAntecedents(t *testing.T) {
	if *contextModel == "" {
		t.Skip("name a context model with -model")
	}
	translator, err := docmt.Open(t.Context(), docmt.Options{Model: *contextModel, From: "en", To: "de", Threads: 1})
	require.NoError(t, err)
	defer translator.Close()

	const sample = 100
	var seen, hits, chance float64
	items, before := readContraPro(t)
	for _, item := range items {
		earlier, known := before[item.Source]
		if item.Distance != 1 || !known || seen == sample {
			continue
		}
		lines := func(first, second string) format.Input {
			return format.Input{Bytes: strings.NewReader(first + "\n" + second)}
		}
		maps, err := translator.InspectLine(t.Context(), lines(earlier[0], item.Source), lines(earlier[1], item.Target), 2)
		require.NoError(t, err)
		if len(maps) < 2 || !slices.Contains(maps[1].Columns, item.Antecedent) {
			continue
		}
		if darkest, words := darkestWord(maps[1], "it"); words > 0 {
			if seen, chance = seen+1, chance+1/float64(words); darkest == item.Antecedent {
				hits++
			}
		}
	}
	t.Logf("of %.0f pronouns, %.0f attend most to the antecedent; by chance %.0f would", seen, hits, chance)
	assert.Greater(t, hits, 2*chance)
}

// darkestWord returns the word, punctuation aside, that a pronoun attends to most, and the number of words.
func darkestWord(m align.Map, pronoun string) (darkest string, words int) {
	row, most := slices.IndexFunc(m.Rows, func(w string) bool { return strings.EqualFold(w, pronoun) }), 0.0
	for i, column := range m.Columns {
		if row < 0 || !align.IsWord(column) {
			continue
		}
		if words++; m.Weights[row][i] > most {
			darkest, most = column, m.Weights[row][i]
		}
	}
	return darkest, words
}

// readContraPro returns the items, and the pair of sentences before each source.
func readContraPro(t *testing.T) (items []contraProItem, before map[string][2]string) {
	t.Helper()
	const folder = "suites/contrapro-en-de/contrapro"
	data, err := os.ReadFile(testenv.Shared(t, folder+"_synonym_subset.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &items))
	lines := func(name string) []string {
		all, err := corpus.ReadLines(testenv.Shared(t, folder+name+".gz"), "")
		require.NoError(t, err)
		return all
	}
	english, german := lines(".context.en"), lines(".context.de")
	before = map[string][2]string{}
	for i, source := range lines(".text.en") {
		before[source] = [2]string{english[i], german[i]}
	}
	return items, before
}
