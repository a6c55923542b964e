package rerank

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/context/system"
	"docmt/corpus/address"
)

func german() *phrasebook {
	return &phrasebook{entries: map[string]map[string]float64{
		"A lamp.":           {"Eine Lampe .": -1, "Ein Licht .": -1.5},
		"It is red.":        {"Es ist rot .": -1, "Sie ist rot .": -6, "Er ist rot .": -6},
		"It is raining.":    {"Es regnet .": -1, "Sie regnet .": -20},
		"Hello.":            {"Hallo .": -1, "Guten Tag .": -1.2},
		"Come, Tom.":        {"Komm , Tom .": -1, "Kommen Sie , Tom .": -7},
		"Do you have it?":   {"Haben Sie es ?": -1, "Hat man es ?": -2, "Hast du es ?": -5},
		"You lost your 2.":  {"Sie haben Ihre 2 verloren .": -1, "Du hast Ihre 2 verloren .": -5, "Du hast deine 2 verloren .": -6},
		"You go and see 3.": {"Sie gehen und sehen 3 .": -1, "Du gehst und siehst .": -5},
		"You go and see.":   {"Sie gehen und sehen .": -1, "Du gehst und siehst .": -5},
		"Are you two here?": {"Sind Sie beide hier ?": -1, "Bist du hier ?": -5},
	}}
}

var (
	germanLM = triggers{"Lampe Sie": 3, "Sie Sie": 3, "Lampe Guten": 0.2}
	weights  = Weights{PMI: 2, Threshold: 0.25, Names: 8, Address: 6, Margin: 1}
)

func newSystem(base *phrasebook, config Config) *System {
	config.From, config.Beam = "en", 4
	if config.To == "" {
		config.To, config.LM = "de", germanLM
	}
	if config.Weights == (Weights{}) {
		config.Weights = weights
	}
	return New(Model{base, base}, config)
}

func translate(t *testing.T, s *System, passage system.Passage) []string {
	t.Helper()
	translations, err := s.Translate(t.Context(), []system.Passage{passage}, system.Search{})
	require.NoError(t, err)
	var best []string
	for _, translation := range translations[0] {
		require.Len(t, translation, 1)
		best = append(best, translation[0].Text)
	}
	return best
}

func TestTranslate(t *testing.T) {
	for name, c := range map[string]struct {
		formality    address.Form
		source, want string
	}{
		"a pronoun that no n-best list has":  {0, "A lamp.|It is red.|It is red.", "Eine Lampe .|Sie ist rot .|Sie ist rot ."},
		"a pronoun that the base is sure of": {0, "A lamp.|It is raining.", "Eine Lampe .|Es regnet ."},
		"weak evidence":                      {0, "A lamp.|Hello.", "Eine Lampe .|Hallo ."},
		"the first address spreads":          {0, "Come, Tom.|Hello.|Do you have it?", "Komm , Tom .|Hallo .|Hast du es ?"},
		"several words to switch":            {0, "Come, Tom.|You lost your 2.", "Komm , Tom .|Du hast deine 2 verloren ."},
		"a variant that loses a number":      {0, "Come, Tom.|You go and see 3.", "Komm , Tom .|Sie gehen und sehen 3 ."},
		"the base writes on":                 {0, "Come, Tom.|You go and see.", "Komm , Tom .|Du gehst und siehst ."},
		"informal":                           {address.Informal, "Do you have it?|Are you two here?", "Hast du es ?|Sind Sie beide hier ?"},
		"formal":                             {address.Formal, "Come, Tom.|Do you have it?", "Kommen Sie , Tom .|Haben Sie es ?"},
	} {
		got := translate(t, newSystem(german(), Config{Formality: c.formality}), system.Passage{Source: strings.Split(c.source, "|")})
		assert.Equal(t, c.want, strings.Join(got, "|"), name)
	}
}

func TestNamesHoldThroughADocument(t *testing.T) {
	base := &phrasebook{entries: map[string]map[string]float64{
		"Gerald came.":      {"Джеральд пришёл.": -1},
		"Hello.":            {"Привет.": -1},
		"Ask Gerald.":       {"Спроси Gerald.": -1, "Спроси Джеральда.": -6},
		"Go with Gerald.":   {"Иди с Геральдом.": -1, "Иди с Джеральдом.": -6, "Иди с Джеральд.": -8},
		"Open /opt/Gerald.": {"Открой /opt/Gerald.": -1, "Открой /opt/Джеральд.": -2},
	}}
	source := slices.Concat([]string{"Gerald came."}, slices.Repeat([]string{"Hello."}, 100), []string{"Ask Gerald.", "Go with Gerald.", "Open /opt/Gerald."})
	got := translate(t, newSystem(base, Config{To: "ru"}), system.Passage{Source: source})
	assert.Equal(t, []string{"Спроси Джеральда.", "Иди с Джеральдом.", "Открой /opt/Gerald."}, last(got, 3))
}

func TestPrefixesAreKept(t *testing.T) {
	passage := system.Passage{Source: []string{"A lamp.", "It is red.", "Do you have it?"}, Prefixes: []string{"", "Es", "Haben"}}
	got := translate(t, newSystem(german(), Config{Formality: address.Informal}), passage)
	assert.Equal(t, []string{"Eine Lampe .", "Es ist rot .", "Haben Sie es ?"}, got)
}

func TestAContextModelSeesWhatWasChosen(t *testing.T) {
	base := german()
	base.bonus = func(before, candidate string) float64 {
		if before == "Sie ist rot ." && candidate == "Guten Tag ." {
			return 1
		}
		return 0
	}
	got := translate(t, newSystem(base, Config{}), system.Passage{Source: []string{"A lamp.", "It is red.", "Hello."}})
	assert.Equal(t, []string{"Eine Lampe .", "Sie ist rot .", "Guten Tag ."}, got)
}

func TestTheDocumentBeamLooksAhead(t *testing.T) {
	passage := system.Passage{Source: []string{"Hello.", "A lamp.", "It is red."}}
	lm := triggers{"Hallo Licht": 0.4, "Licht Es": 2}
	for beam, want := range map[int]string{1: "Eine Lampe .", 2: "Ein Licht ."} {
		s := newSystem(german(), Config{To: "de", LM: lm, Weights: Weights{PMI: 1}, NBest: 4, DocumentBeam: beam})
		assert.Equal(t, want, translate(t, s, passage)[1])
	}
}

func TestTheNoisyChannel(t *testing.T) {
	reverse := &phrasebook{entries: map[string]map[string]float64{"Hallo .": {"Hello.": -3}, "Guten Tag .": {"Hello.": -1}}}
	s := newSystem(german(), Config{Weights: Weights{Reverse: 0.5}, Reverse: &Model{reverse, reverse}})
	assert.Equal(t, []string{"Guten Tag ."}, translate(t, s, system.Passage{Source: []string{"Hello."}}))
}

func TestScoreIsTheWeightedSum(t *testing.T) {
	s := newSystem(german(), Config{Weights: Weights{PMI: 2, Threshold: 0.5, Clip: 2, LM: 0.1, Length: 1, Address: 6}})
	scores, err := s.Score(t.Context(), []system.Item{
		{Context: []system.Pair{{Source: "A lamp.", Target: "Eine Lampe ."}}, Source: "It is red.", Candidates: []string{"Sie ist rot .", "Es ist rot ."}},
		{Context: []system.Pair{{Source: "Come.", Target: "Komm ."}}, Source: "Do you have it?", Candidates: []string{"Haben Sie es ?"}},
	})
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{-6 + 2*2 - 3.7 + 3, -1 - 4 + 3}, scores[0], 1e-6)
	assert.InDeltaSlice(t, []float64{-1 - 4 + 3 - 6}, scores[1], 1e-6)
}

func TestNBestStartsWithTheChoice(t *testing.T) {
	passage := system.Passage{Source: []string{"A lamp.", "It is red."}}
	translations, err := newSystem(german(), Config{}).Translate(t.Context(), []system.Passage{passage}, system.Search{NBest: 3})
	require.NoError(t, err)
	assert.Equal(t, system.Translation{{Text: "Sie ist rot .", Score: -6}, {Text: "Es ist rot .", Score: -1}}, translations[0][1])
}

func TestWorkStaysBatchedAndSmall(t *testing.T) {
	base := german()
	translate(t, newSystem(base, Config{}), system.Passage{Source: slices.Repeat([]string{"A lamp.", "Hello."}, 200)})
	assert.Equal(t, [3]int{1, 400, 0}, [3]int{base.translateCalls, base.translations, base.scores}, "context says nothing")

	base = german()
	translate(t, newSystem(base, Config{}), system.Passage{Source: slices.Repeat([]string{"Come, Tom.", "A lamp.", "It is red.", "Do you have it?"}, 200)})
	assert.Less(t, base.translateCalls, 6)
}

func TestChunksGiveTheSameTranslation(t *testing.T) {
	var sources []string
	for source := range german().entries {
		sources = append(sources, source)
	}
	slices.Sort(sources)
	rapid.Check(t, func(r *rapid.T) {
		source := rapid.SliceOfN(rapid.SampledFrom(sources), 1, maxPasses).Draw(r, "source")
		s := newSystem(german(), Config{})
		var context []system.Pair
		for i, whole := range translate(t, s, system.Passage{Source: source}) {
			assert.Equal(r, []string{whole}, translate(t, s, system.Passage{Context: context, Source: source[i : i+1]}))
			context = append(context, system.Pair{Source: source[i], Target: whole})
		}
	})
}
