package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
	"docmt/eval/suite"
)

func TestSuitesShowFailedItemsInContext(t *testing.T) {
	context := []system.Pair{{Source: "A <b>cat</b>.", Target: "Eine Katze."}}
	s, err := suite.New("pets", "en", "de", []suite.Item{
		{Item: system.Item{Source: "It eats.", Candidates: []string{"Sie frisst.", "Er frisst."}}, Labels: map[string]string{"distance": "0"}},
		{Item: system.Item{Context: context, Source: "It sleeps.", Candidates: []string{"Sie schläft.", "Er schläft.", "Es schläft."}}, Labels: map[string]string{"distance": "1"}},
	})
	require.NoError(t, err)
	scored, err := s.JudgeScores("a", []float64{1, 2, 2, 3, 0.5}, false)
	require.NoError(t, err)
	translated, err := s.JudgeTranslations("b", []string{"Sie isst.", "Sie schläft."})
	require.NoError(t, err)
	scored.System, translated.System = "a", "b"

	page := Suites([]SuiteResults{{Suite: s, Results: []*suite.Result{scored, translated}}})
	assert.Equal(t, []Cell{{Text: "pets"}, {Text: "2"}, {Text: "50.0", Detail: "9.5 to 90.5"}, {Text: "100.0", Detail: "34.2 to 100.0", Best: true}},
		page.Sections[0].Tables[0].Rows[0])
	section := page.Sections[1]
	assert.Equal(t, []string{"0", "1"}, section.Charts[0].Categories)
	require.Len(t, section.Examples, 1)
	assert.Equal(t, "Item 2 · distance 1", section.Examples[0].Title)
	assert.Equal(t, Line{Label: "a", Text: []Span{{"Es", true}, {" schläft.", false}}, Note: "wrong by 1.5", Verdict: Wrong}, section.Examples[0].Lines[2])

	var html strings.Builder
	require.NoError(t, page.Write(&html))
	assert.Contains(t, html.String(), "A &lt;b&gt;cat&lt;/b&gt;.")
}
