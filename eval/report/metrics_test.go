package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/eval/metrics"
)

func TestMetricsShowDifferencesInTheirDocument(t *testing.T) {
	reference := []string{"Der Baum ist alt.", "Die Lampe ist neu.", "Sie ist rot."}
	c, err := metrics.Compare(t.Context(),
		metrics.TestSet{References: [][]string{reference}, DocumentIDs: []string{"tree", "lamp", "lamp"}},
		[]metrics.Output{
			{Name: "test.base.de", Segments: []string{reference[0], reference[1], "Es ist rot."}},
			{Name: "test.context.de", Segments: reference},
		},
		metrics.Options{Metrics: []metrics.Metric{metrics.TER{}, metrics.ChrF{}}, Test: metrics.Bootstrap})
	require.NoError(t, err)

	page := Metrics(c)
	require.Len(t, page.Sections, 4)
	scores, documents, sentences := page.Sections[0], page.Sections[1], page.Sections[2]
	assert.Contains(t, page.Subtitle, "test.*.de")
	assert.Equal(t, "context", scores.Tables[0].Rows[1][0].Text)
	assert.True(t, scores.Tables[0].Rows[1][1].Best, "the lowest TER")
	require.Len(t, documents.Tables[0].Rows, 1)
	assert.Equal(t, "lamp", documents.Tables[0].Rows[0][0].Text)
	require.Len(t, sentences.Examples, 1)
	assert.Equal(t, []Line{plainLine("segment 2", reference[1])}, sentences.Examples[0].Context)
	assert.Contains(t, render(t, page), "<mark>Es</mark> ist rot.")
	assert.Equal(t, "test.base.de", c.Systems[0].Name)
}

func TestShortNames(t *testing.T) {
	for names, want := range map[string]string{
		"a.x.de a.y.de": "x y",
		"out.1 out.2":   "1 2",
		"a.de":          "a.de",
		"a.de a.de":     "a a",
		"de a.de":       "de a.de",
	} {
		var c metrics.Comparison
		for name := range strings.FieldsSeq(names) {
			c.Systems = append(c.Systems, metrics.System{Output: metrics.Output{Name: name}})
		}
		short, _ := withShortNames(&c)
		for i, name := range strings.Fields(want) {
			assert.Equal(t, name, short.Systems[i].Name)
		}
	}
}
