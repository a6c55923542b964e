package repair

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/context/system"
	"docmt/corpus/word"
	"docmt/repair/roundtrip"
	"docmt/repair/variant"
)

// rewriter is a model whose tokens are words. After a sentence with "ты" it wants to rewrite more
// than it may, and it wants each name as Дрейк.
type rewriter struct {
	// penalty is the log-probability of each word that it does not want.
	penalty  float32
	prefixes []string
}

var informal = strings.NewReplacer("вы", "ты", "ВЫ", "ТЫ", "знаете", "знаешь", "вас", "тебя", "не ", "ни ", "5", "6", "дом", "сад")

func (r *rewriter) wanted(context []system.Pair, draft string) string {
	if slices.ContainsFunc(context, func(p system.Pair) bool { return strings.Contains(p.Target, "ты") }) {
		draft = informal.Replace(draft)
	}
	return strings.ReplaceAll(draft, "Дрэйк", "Дрейк")
}

func (r *rewriter) Signature() string { return "rewriter" }

func (r *rewriter) Translate(_ context.Context, passages []system.Passage, _ system.Search) (all [][]system.Translation, _ error) {
	for _, p := range passages {
		all, r.prefixes = append(all, []system.Translation{{{Text: r.wanted(p.Context, p.Source[0])}}}), append(r.prefixes, p.Prefixes...)
	}
	return all, nil
}

func (r *rewriter) ScoreTokens(_ context.Context, items []system.Item) ([][][]float32, error) {
	all := make([][][]float32, len(items))
	for i, item := range items {
		wanted := strings.Fields(r.wanted(item.Context, item.Source))
		for _, candidate := range item.Candidates {
			logProbs := make([]float32, len(wanted)+1)
			for k, w := range strings.Fields(candidate) {
				if w != wanted[k] {
					logProbs[k] = r.penalty
				}
			}
			all[i] = append(all[i], logProbs)
		}
	}
	return all, nil
}

func (r *rewriter) Score(ctx context.Context, items []system.Item) ([][]float64, error) {
	tokens, err := r.ScoreTokens(ctx, items)
	scores := make([][]float64, len(items))
	for i := range items {
		for k, logProbs := range tokens[i] {
			scores[i] = append(scores[i], 0)
			for _, logProb := range logProbs {
				scores[i][k] += float64(logProb)
			}
		}
	}
	return scores, err
}

// echo is a base that translates each source as itself, and likes all candidates alike.
type echo struct{}

func (echo) Signature() string { return "echo" }

func (echo) Translate(_ context.Context, passages []system.Passage, _ system.Search) ([][]system.Translation, error) {
	all := make([][]system.Translation, len(passages))
	for i, p := range passages {
		for _, source := range p.Source {
			all[i] = append(all[i], system.Translation{{Text: source}})
		}
	}
	return all, nil
}

func (echo) Score(_ context.Context, items []system.Item) (scores [][]float64, _ error) {
	for _, item := range items {
		scores = append(scores, slices.Repeat([]float64{-1}, len(item.Candidates)))
	}
	return scores, nil
}

func russian() *variant.Noise {
	survey := variant.NewSurvey("ru")
	survey.Add("ты вы тебя вас знаешь знаете", nil, true)
	return survey.Noise()
}

func newMender(model *rewriter) *Mender {
	return &Mender{Model: model, Card: NewCard(Graft, russian().Table), Reach: 2, Tokens: func(text string) int { return len(strings.Fields(text)) }, MaxTokens: 12}
}

func translate(t require.TestingT, s system.System, passage system.Passage) (texts []string) {
	translations, err := s.Translate(context.Background(), []system.Passage{passage}, system.Search{})
	require.NoError(t, err)
	for _, translation := range translations[0] {
		texts = append(texts, translation[0].Text)
	}
	return texts
}

var opening = repaired([]string{"А ты здесь, Дрейк."})

func TestOnlyVariantsChange(t *testing.T) {
	long := strings.Repeat("да ", 12) + "вы"
	for draft, want := range map[string]string{
		"И вы не  знаете 5 домов?": "И ты не  знаешь 5 домов?",
		"Где Дрэйк?":               "Где Дрейк?",
		"Введите `я и вы` тут.":    "",
		"См. www.site.ru/вы тут.":  "",
		"Это вы_1 и Дрэйк-2.":      "",
		"ГДЕ ВЫ?":                  "",
		long:                       "",
	} {
		if want == "" {
			want = draft
		}
		assert.Equal(t, []string{want}, translate(t, newMender(&rewriter{penalty: -5}), system.Passage{Context: opening, Source: []string{draft}}))
	}
}

func TestAChangeMustGainItsMargin(t *testing.T) {
	passage := system.Passage{Context: opening, Source: []string{"Где вы?"}}
	assert.Equal(t, passage.Source, translate(t, newMender(&rewriter{penalty: -0.8}), passage))
	mender := newMender(&rewriter{penalty: -50})
	delete(mender.Card.Margins, variant.Address)
	assert.Equal(t, passage.Source, translate(t, mender, passage))
}

func TestTheModelWritesOnlyFromWhereItDisagrees(t *testing.T) {
	model := &rewriter{penalty: -5}
	translate(t, newMender(model), system.Passage{Context: opening, Source: []string{"Это дом, ты прав.", "Там дом и я жду «вас» там."}})
	assert.Equal(t, []string{"Там дом и я жду"}, model.prefixes)
}

func TestAChoiceHoldsThroughADocument(t *testing.T) {
	drafts := append(slices.Repeat([]string{"Да.", "Где вы?"}, 20), "Это Дрэйк.")
	want := append(slices.Repeat([]string{"Да.", "Где ты?"}, 20), "Это Дрейк.")
	assert.Equal(t, want, translate(t, newMender(&rewriter{penalty: -5}), system.Passage{Context: opening, Source: drafts}))
}

func TestAllAtOnceIsOneByOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drafts := rapid.SliceOf(rapid.SampledFrom([]string{"", "Да.", "Где вы?", "А ты?", "Это Дрейк.", "Там Дрэйк и вы."})).Draw(t, "drafts")
		mender := newMender(&rewriter{penalty: -5})
		var done []string
		for _, draft := range drafts {
			done = append(done, translate(t, mender, system.Passage{Context: repaired(done), Source: []string{draft}})...)
		}
		assert.Equal(t, done, translate(t, mender, system.Passage{Source: drafts}))
	})
}

func TestWhatTheUserDecidedIsKept(t *testing.T) {
	mender := newMender(&rewriter{penalty: -5})
	passage := system.Passage{Context: opening, Source: []string{"Где вы?"}}
	assert.Equal(t, []string{"Где ты?"}, translate(t, mender.Around(echo{}, Keep{}), passage))
	assert.Equal(t, passage.Source, translate(t, mender.Around(echo{}, Keep{Address: true}), passage))
	assert.Equal(t, passage.Source, translate(t, mender.Around(echo{}, Keep{Terms: []string{"Вы здесь"}}), passage))
	passage.Prefixes = []string{"Где вы"}
	assert.Equal(t, passage.Source, translate(t, mender.Around(echo{}, Keep{}), passage))

	passage = system.Passage{Context: opening, Source: []string{"Это Дрэйк."}}
	assert.Equal(t, passage.Source, translate(t, mender.Around(echo{}, Keep{}), passage), "the source has that spelling")
}

func TestScoresDoNotDependOnTheOrderOfCandidates(t *testing.T) {
	scores, err := newMender(&rewriter{penalty: -5}).Around(echo{}, Keep{}).Score(t.Context(), []system.Item{
		{Context: opening, Candidates: []string{"Где ты?", "Где вы?"}},
		{Candidates: []string{"Где ты?", "Где вы?"}},
		{Candidates: []string{"Где вы?", "Где ты?"}},
		{},
	})
	require.NoError(t, err)
	assert.Equal(t, [][]float64{{-1, -6}, {-6, -1}, {-1, -6}, nil}, scores)
}

func TestANegativeMarginIsABiasInScoresToo(t *testing.T) {
	mender := newMender(&rewriter{})
	mender.Card.Margins[variant.Name] = -3
	scores, err := mender.Around(echo{}, Keep{}).Score(t.Context(), []system.Item{{Context: opening, Candidates: []string{"Где Дрейк?", "Где Дрэйк?"}}})
	require.NoError(t, err)
	assert.Equal(t, [][]float64{{-1, -4}}, scores)
}

func TestAPlainModelReadsTheBasesTranslations(t *testing.T) {
	items := []system.Item{{Context: []system.Pair{{Source: "a", Target: "A"}}, Source: "b", Candidates: []string{"B", "C"}}}
	drafted, _, err := Plain.Drafts(t.Context(), echo{}, items)
	require.NoError(t, err)
	assert.Equal(t, items, drafted)
}

func TestDrafts(t *testing.T) {
	passage := []roundtrip.Sentence{
		{Text: "А ты здесь?", RoundTrips: []string{"Вы тут?"}},
		{Text: "И ты знаешь город?", RoundTrips: []string{"Вы знакомы с ним?", "Ты видел город?"}},
	}
	for method, want := range map[Method][]string{
		Graft: {"И ты знаешь город?", "И вы знаете город?", "И вы знаешь город?", "И ты знаете город?"},
		Plain: passage[1].RoundTrips,
	} {
		drafter, random := Drafter{Method: method, Noise: russian()}, rand.New(rand.NewPCG(1, 1))
		var drafts []string
		for range 200 {
			example := drafter.Draft(passage, random)
			pairs := example.Pairs
			require.Equal(t, word.Split(passage[1].Text)[1:3], example.Choices)
			assert.Equal(t, passage[1].Text, pairs[1].Target)
			assert.Equal(t, method == Graft, pairs[0].Source == pairs[0].Target)
			drafts = append(drafts, pairs[1].Source)
		}
		assert.ElementsMatch(t, want, slices.Compact(slices.Sorted(slices.Values(drafts))))
	}
}

func TestANameIsSpeltOneWayInTheTargets(t *testing.T) {
	passage := []roundtrip.Sentence{{Text: "Это Стюарт"}, {Text: "Жду Стюарта"}}
	drafter, random, misspelt := Drafter{Method: Graft, Noise: russian()}, rand.New(rand.NewPCG(1, 1)), 0
	for range 100 {
		pairs := drafter.Draft(passage, random).Pairs
		assert.Equal(t, "Жду "+strings.TrimPrefix(pairs[0].Target, "Это ")+"а", pairs[1].Target)
		if pairs[1].Source != pairs[1].Target {
			misspelt++
		}
	}
	assert.InDelta(t, 100*misspellRate, misspelt, 15)
}

func TestReadCardRefuses(t *testing.T) {
	dir := t.TempDir()
	_, err := ReadCard(dir)
	assert.ErrorIs(t, err, ErrNoCard)
	for _, content := range []string{"{", `{"format_version": 2}`, `{"format_version": 1, "method": "graft"}`} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, CardFile), []byte(content), 0o600))
		_, err := ReadCard(dir)
		assert.ErrorContains(t, err, CardFile)
	}
}
