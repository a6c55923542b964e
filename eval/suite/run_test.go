package suite

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/context/system"
	"docmt/corpus"
)

// scripted answers with its functions, and records what it was asked.
type scripted struct {
	score     func(system.Item) []float64
	translate func(system.Passage) string
	err       error
	calls     []int
}

func (s *scripted) Score(_ context.Context, items []system.Item) ([][]float64, error) {
	s.calls = append(s.calls, len(items))
	var scores [][]float64
	for _, item := range items {
		scores = append(scores, s.score(item))
	}
	return scores, s.err
}

func (s *scripted) Translate(_ context.Context, passages []system.Passage, _ system.Search) ([][]system.Translation, error) {
	var all [][]system.Translation
	for _, passage := range passages {
		all = append(all, []system.Translation{{{Text: s.translate(passage)}}})
	}
	return all, s.err
}

func (*scripted) Signature() string { return "scripted" }

func verdictsOf(r *Result) []Verdict {
	var all []Verdict
	for _, outcome := range r.Outcomes {
		all = append(all, outcome.Verdict)
	}
	return all
}

func TestScoreSendsWholeItemsInFewCalls(t *testing.T) {
	s, err := New("many", "en", "de", slices.Repeat(fixture(t, "own.jsonl").Items, 2000))
	require.NoError(t, err)
	sys := &scripted{score: func(item system.Item) []float64 {
		return [][]float64{{-2, -1}, {-1, -2, -3}, {-1, -1}}[len(item.Context)]
	}}
	result, err := s.Score(t.Context(), sys)
	require.NoError(t, err)
	assert.Equal(t, []int{4096, 1904}, sys.calls)
	assert.Equal(t, []Verdict{Right, Tie, Wrong}, verdictsOf(result)[:3])
	assert.Equal(t, []int{6000, 2000, 2000}, []int{result.Items, result.Correct, result.Ties})
	assert.Equal(t, "scripted", result.Signature)
}

func TestScoreRefusesBadAnswers(t *testing.T) {
	s := fixture(t, "discevalmt/anaphora.json")
	for want, sys := range map[string]*scripted{
		"item 1: a score is NaN":    {score: func(system.Item) []float64 { return []float64{0, math.NaN()} }},
		"1 scores for 2 candidates": {score: func(system.Item) []float64 { return []float64{0} }},
		"anaphora: broken":          {score: func(system.Item) []float64 { return nil }, err: errors.New("broken")},
	} {
		_, err := s.Score(t.Context(), sys)
		assert.ErrorContains(t, err, want)
	}
	_, err := fixture(t, "mucow/en-de.key.txt").Score(t.Context(), &scripted{})
	assert.ErrorContains(t, err, "translations only")
}

func TestAnOwnItemNeedsARealDistractor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "own.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(`{"source": "It sleeps.", "correct": "Sie schläft.", "wrong": ["Sie schläft. "]}`), 0o600))
	_, err := Load(path, "")
	assert.ErrorContains(t, err, "line 1: every wrong translation equals the correct one")
}

func TestJudgeScores(t *testing.T) {
	tests := []struct {
		name, file string
		scores     []float64
		maximize   bool
		want       []Verdict
	}{
		{"the truth is not first, and has a copy", "voita", []float64{2, 1, 1, 0, 2}, false, []Verdict{Right, Right}},
		{"reversed", "voita", []float64{2, 1, 1, 0, 2}, true, []Verdict{Wrong, Wrong}},
		{"constant", "voita", []float64{1, 1, 1, 1, 1}, false, []Verdict{Tie, Tie}},
		{"a tie below a better distractor", "contrawsd.json", []float64{1, 1, 0}, false, []Verdict{Wrong}},
		{"impossible candidates", "contrawsd.json", []float64{9, math.Inf(1), math.Inf(1)}, false, []Verdict{Right}},
		{"counted by pair", "lingeval.json", []float64{1, 2, 0, 1}, false, []Verdict{Right, Wrong, Tie}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result, err := fixture(t, test.file).JudgeScores("f", test.scores, test.maximize)
			require.NoError(t, err)
			assert.Equal(t, test.want, verdictsOf(result))
		})
	}
}

func TestASampleTakesScoresForItselfOrForTheWholeSuite(t *testing.T) {
	sample := fixture(t, "own.jsonl").Every(2)
	assert.Len(t, sample.Export(Contrastive)[0].Lines, 5)
	for _, scores := range [][]float64{{1, 2, 3, 2, 1}, {1, 2, 3, 0, 9, 2, 1}} {
		result, err := sample.JudgeScores("f", scores, false)
		require.NoError(t, err)
		assert.Equal(t, []Verdict{Right, Wrong}, verdictsOf(result))
	}
	_, err := sample.JudgeScores("f", []float64{1}, false)
	assert.EqualError(t, err, "f has 1 scores, but own needs 7 (or 5 for the items taken)")
}

func TestReadScores(t *testing.T) {
	read := func(text string) ([]float64, error) {
		path := filepath.Join(t.TempDir(), "scores")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return ReadScores(path, "")
	}
	scores, err := read("\ufeff 1.5\r\n\r\n-2e1\r\ninf")
	require.NoError(t, err)
	assert.Equal(t, []float64{1.5, -20, math.Inf(1)}, scores)
	for _, bad := range []string{"nan", "1,5", "1 2"} {
		_, err := read("1\n" + bad)
		assert.ErrorContains(t, err, `scores:2: "`+bad+`" is not a score`)
	}
}

func TestBlocksAndChoices(t *testing.T) {
	result, err := fixture(t, "discevalmt/anaphora.json").JudgeScores("f", []float64{0, 1, 1, 0}, false)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 1, 0}, []int{result.Correct, result.Blocks.Items, result.Blocks.Correct})

	priors := fixture(t, "contracat/0_priors")
	for want, scores := range map[string][]float64{"second noun": {0, 1, 1}, "first noun": {1, 0, 1}, "neither noun": {1, 1, 0}, "tie": {0, 1, 0}} {
		result, err := priors.JudgeScores("f", scores, false)
		require.NoError(t, err)
		assert.Equal(t, map[string]int{want: 1}, result.Choices)
	}
}

func TestExportGivesBackTheAuthorsLines(t *testing.T) {
	for folder, originals := range map[string][]string{
		"voita":          {"scoring_data/polite.src", "scoring_data/polite.dst"},
		"contracat/rain": {"en.txt", "de.txt"},
		"contrapro":      {"contrapro.text.en", "contrapro.text.de", "contrapro.context.en", "contrapro.context.de"},
	} {
		checkExport(t, fixture(t, folder), filepath.Join("testdata", folder), originals...)
	}
}

func checkExport(t *testing.T, s *Suite, dir string, originals ...string) {
	t.Helper()
	files := s.Export(Contrastive)
	require.Len(t, files, len(originals))
	for i, original := range originals {
		want, err := corpus.ReadLines(filepath.Join(dir, original), "")
		require.NoError(t, err)
		assert.True(t, slices.Equal(want, files[i].Lines), original)
	}
}

func TestExportPadsShortContexts(t *testing.T) {
	assert.Equal(t, []ExportFile{
		{"own.src", []string{"It sleeps.", "It barks.", "I sat on the bank."}},
		{"own.context.src", []string{"", "I have a cat.", "I have a dog.", "Look!", "", ""}},
		{"own.context.trg", []string{"", "Ich habe eine Katze.", "Ich habe einen Hund.", "Schau!", "", ""}},
	}, fixture(t, "own.jsonl").Export(Generative))
}

func TestGenerateGivesTheSystemTheContext(t *testing.T) {
	result, err := fixture(t, "own.jsonl").Generate(t.Context(), &scripted{translate: func(p system.Passage) string {
		return []string{"Ich saß dort.", "Sie ruht.", "Sie bellt."}[len(p.Context)]
	}}, system.Search{})
	require.NoError(t, err)
	assert.Equal(t, []Verdict{Right, Wrong, Neither}, verdictsOf(result))
	assert.Equal(t, &WordTally{Wrong: 1, Neither: 1, Precision: 50, Recall: 50, F1: 50}, result.Words)
}

func TestTranslationsAreJudgedByTheWordsThatSetCandidatesApart(t *testing.T) {
	tests := []struct {
		candidates, translation string
		want                    Verdict
	}{
		{"Sie schläft.|Er schläft.|Es schläft.", "Jetzt ruht SIE!", Right},
		{"Sie schläft.|Er schläft.|Es schläft.", "Es schläft.", Wrong},
		{"Sie schläft.|Er schläft.|Es schläft.", "Sie oder er schläft.", Both},
		{"Sie schläft.|Er schläft.|Es schläft.", "Diese schläft.", Neither},
		{"Sie schläft.|Er schläft.", "", Neither},
		{"Haben Sie es?|Haben Sie sie?", "Besitzen Sie es?", Right},
		{"Haben Sie sie?|Haben Sie es?", "Haben Sie das?", Neither},
		{"Вы знаете.|Ты знаешь.", "Вы понимаете.", Right},
		{"Вы знаете.|Ты знаешь.", "Вы знаешь.", Both},
		{"Je sais qu’ils dorment.|Je sais qu’elles dorment.", "Je sais qu'ils dorment.", Right},
		{"Er ist da.|Er ist nicht da.", "Peter ist da.", Right},
		{"Er ist da.|Er ist nicht da.", "Er ist nicht da.", Wrong},
		{"Er ist da.|Er ist nicht da.", "Quark", Neither},
		{"Hund beißt Mann.|Mann beißt Hund.", "Mann beißt Hund.", Wrong},
		{"她睡了。|他睡了。", "她在睡觉。", Right},
	}
	for _, test := range tests {
		judged := Item{Item: item("source", test.candidates)}
		assert.Equal(t, test.want, judged.judgeTranslation(test.translation, nil), "%s: %s", test.candidates, test.translation)
	}
}

func TestTranslationsAreJudgedBySense(t *testing.T) {
	tests := []struct {
		file         string
		translations []string
		want         []Verdict
	}{
		{"mucow/en-de.key.txt", []string{"Am Ufer.", "Die Bank am Ufer.", ""}, []Verdict{Right, Both}},
		{"mucow/en-de.key.txt", []string{"Am Fluss.", "Das Ufer."}, []Verdict{Neither, Wrong}},
		{"mucow/en-de.key.txt", []string{"Längs des Ufers.", "Die Sparkassen."}, []Verdict{Right, Right}},
		{"mucow/de-en.mucow.scoring.json", []string{"The padlock jams."}, []Verdict{Right}},
		{"mucow/de-en.mucow.scoring.json", []string{"The castle jams."}, []Verdict{Wrong}},
		{"contrawsd-wmt18.json", []string{"A serpent eats a snake.", "The snake is long."}, []Verdict{Right, Right, Wrong}},
		{"contrawsd-wmt18.json", []string{"A snake eats another.", "A line."}, []Verdict{Right, Neither, Right}},
		{"voita", []string{"Вы тут _eos Ты хочешь?", "Я пою."}, []Verdict{Wrong, Right}},
	}
	for _, test := range tests {
		result, err := fixture(t, test.file).JudgeTranslations("f", test.translations)
		require.NoError(t, err)
		assert.Equal(t, test.want, verdictsOf(result), test.translations)
	}
}

func TestACandidateIsJudgedAsItself(t *testing.T) {
	sentence := rapid.StringMatching(`[abc]( [abc]){0,4}`)
	rapid.Check(t, func(t *rapid.T) {
		judged := Item{Item: system.Item{Candidates: rapid.SliceOfNDistinct(sentence, 2, 4, rapid.ID).Draw(t, "candidates")}}
		assert.NotContains(t, []Verdict{Wrong, Both}, judged.judgeTranslation(judged.Candidates[0], nil))
		for _, distractor := range judged.Candidates[1:] {
			assert.NotEqual(t, Right, judged.judgeTranslation(distractor, nil))
		}
	})
}

// The figures are those of SciPy's binomtest.
func TestStatistics(t *testing.T) {
	for _, test := range []struct {
		correct, items int
		low, high      float64
	}{{0, 10, 0, 27.7533}, {8, 10, 49.0162, 94.3318}, {10, 10, 72.2467, 100}} {
		low, high := wilson(test.correct, test.items)
		assert.InDeltaSlice(t, []float64{test.low, test.high}, []float64{low, high}, 1e-4)
	}
	run := func(first, second Verdict) *Result {
		return &Result{Outcomes: slices.Concat(slices.Repeat([]Outcome{{Verdict: first}}, 9), []Outcome{{Verdict: second}, {Verdict: Right}})}
	}
	versus := run(Right, Tie).Compare(run(Wrong, Right))
	assert.Equal(t, []int{9, 1}, []int{versus.Gained, versus.Lost})
	assert.InDelta(t, 0.021484375, versus.P, 1e-9)
	assert.Equal(t, Comparison{P: 1}, run(Right, Tie).Compare(run(Right, Wrong)))
}
