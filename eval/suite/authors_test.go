package suite

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/internal/testenv"
)

// These tests read the authors' own files, and compare with the authors' own results.

func judgeFile(t *testing.T, s *Suite, path string) *Result {
	t.Helper()
	scores, err := ReadScores(testenv.Shared(t, path), "")
	require.NoError(t, err)
	result, err := s.JudgeScores(path, scores, false)
	require.NoError(t, err)
	return result
}

// counts gives "correct items" for the total and for each group.
func counts(r *Result) map[string]string {
	all := map[string]string{"total": fmt.Sprint(r.Correct, r.Items)}
	for _, breakdown := range r.Breakdowns {
		for _, group := range breakdown.Groups {
			all[group.Label] = fmt.Sprint(group.Correct, group.Items)
		}
	}
	return all
}

// publishedCounts reads the output of the authors' evaluation scripts.
func publishedCounts(t *testing.T, path string) map[string]string {
	t.Helper()
	lines, err := corpus.ReadLines(testenv.Shared(t, path), "")
	require.NoError(t, err)
	all, row := map[string]string{}, regexp.MustCompile(`^(.+) : (\d+ \d+) `)
	for _, line := range lines {
		if match := row.FindStringSubmatch(line); match != nil {
			all[match[1]] = match[2]
		}
	}
	return all
}

func TestContraProAgreesWithItsAuthors(t *testing.T) {
	dir := testenv.Shared(t, "suites/contrapro-en-de")
	s := loadOne(t, filepath.Join(dir, "sentence_groups.txt"))
	got := counts(judgeFile(t, s, "suites/contrapro-en-de/scores/concat22"))
	assert.Equal(t, "9043 12000", got["total"])
	assert.Len(t, got, 4)
	assert.Subset(t, publishedCounts(t, "suites/contrapro-en-de/scores/concat22_global"), got)
	checkExport(t, s, dir, "contrapro.text.en.gz", "contrapro.text.de.gz", "contrapro.context.en.gz", "contrapro.context.de.gz")

	offsets, err := corpus.ReadLines(filepath.Join(dir, "sentence_groups.txt"), "")
	require.NoError(t, err)
	starts, _ := s.layOut(Contrastive, s.exported())
	for i, start := range starts {
		require.Equal(t, offsets[i], strconv.Itoa(start))
	}

	subset := loadOne(t, filepath.Join(dir, "contrapro_synonym_subset.json"))
	assert.Equal(t, "971 1372", counts(judgeFile(t, subset, "suites/contrapro-en-de/scores/concat22_synonym_subset"))["total"])
}

func TestMuCoWAgreesWithItsAuthors(t *testing.T) {
	s := loadOne(t, testenv.Shared(t, "suites/mucow/scoring/ru-en.mucow.scoring.json.gz"))
	got := counts(judgeFile(t, s, "suites/mucow/scoring/nematus.score.ru-en.mucow.txt"))
	assert.Equal(t, "3011 4161", got["total"])
	assert.Equal(t, publishedCounts(t, "suites/mucow/scoring/acc.nematus.ru-en.mucow.txt"), got)
}

func TestConstantScoresOnDeixisAreAllTies(t *testing.T) {
	dir := testenv.Shared(t, "suites/voita-en-ru/scoring_data")
	s := loadOne(t, filepath.Join(dir, "deixis_test.src"))
	result, err := s.JudgeScores("constant", make([]float64, 5000), false)
	require.NoError(t, err)
	assert.Equal(t, []int{2500, 0, 2500}, []int{result.Items, result.Correct, result.Ties})
	checkExport(t, s, dir, "deixis_test.src", "deixis_test.dst")
}

func TestThirteenEllipsisItemsLoseACopyOfTheTruth(t *testing.T) {
	shortened := 0
	for _, name := range []string{"ellipsis_infl", "ellipsis_vp"} {
		s := loadOne(t, testenv.Shared(t, "suites/voita-en-ru/"+name+".json"))
		for _, item := range s.Items {
			if len(item.Candidates) < len(s.records[item.record].Candidates) {
				shortened++
			}
		}
	}
	assert.Equal(t, 13, shortened)
}

func TestDiscEvalMTExportsItsAuthorsText(t *testing.T) {
	dir := testenv.Shared(t, "suites/discevalmt-en-fr")
	for _, stem := range []string{"anaphora", "lexical_choice"} {
		s := loadOne(t, filepath.Join(dir, stem+".prev.en"))
		assert.Len(t, s.Items, 200)
		checkExport(t, s, dir, stem+".current.en", stem+".current.fr", stem+".prev.en", stem+".prev.fr")
	}
}
