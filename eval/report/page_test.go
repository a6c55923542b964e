package report

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func render(t *testing.T, page Page) string {
	t.Helper()
	var html strings.Builder
	require.NoError(t, page.Write(&html))
	return html.String()
}

func TestTextStaysText(t *testing.T) {
	const hostile = `"><script>alert(1)</script>`
	line := Line{Label: hostile, Text: Mark(hostile, "x"), Note: hostile}
	html := render(t, Page{Title: hostile, Subtitle: hostile, Sections: []Section{{}, {
		Title: hostile, Note: hostile,
		Tables:   []Table{{Caption: hostile, Header: []string{hostile}, Rows: [][]Cell{{{Text: hostile, Detail: hostile}}}}},
		Charts:   []Chart{{Title: hostile, Categories: []string{hostile}, Series: []Series{{Name: hostile, Values: []Value{{Value: 1}}}, {}}}},
		Examples: []Example{{Title: hostile, Context: []Line{line}, Lines: []Line{line}}},
	}}})
	assert.NotContains(t, html, "<script")
	assert.Contains(t, html, "&lt;script&gt;")
	for _, unwanted := range []string{"ZgotmplZ", "src=", "url(", "//"} {
		assert.NotContains(t, html, unwanted)
	}
}

func TestChartScalesBarsToARoundAxis(t *testing.T) {
	d := layOut(Chart{Categories: []string{"near", "far"}, Series: []Series{
		{Name: "a", Values: []Value{{Value: 20, Low: 10, High: 38}, {Value: math.NaN()}}},
		{Name: "b", Values: []Value{{Value: 10}}},
	}})
	require.Len(t, d.Bars, 2)
	assert.Equal(t, "40", d.Ticks[len(d.Ticks)-1].Text)
	assert.InDelta(t, plotWidth/2, d.Bars[0].Length, 0.1)
	assert.InDelta(t, plotLeft+plotWidth/4, d.Bars[0].Low, 0.1)
	assert.False(t, d.Bars[1].Whisker)
	assert.Len(t, d.Legend, 2)
}

func bracketed(spans []Span) string {
	var text strings.Builder
	for _, span := range spans {
		if span.Marked {
			text.WriteString("[" + span.Text + "]")
		} else {
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

func TestMark(t *testing.T) {
	for _, c := range []struct{ text, other, want string }{
		{"Sie ist rot.", "Er ist rot.", "[Sie] ist rot."},
		{"a very big dog", "a dog", "a [very big] dog"},
		{"a dog", "a big dog", "a dog"},
		{"Ты знаешь?", "Ты  знаешь !", "Ты знаешь[?]"},
		{"他是学生", "她是学生", "[他]是学生"},
		{"", "a", ""},
	} {
		assert.Equal(t, c.want, bracketed(Mark(c.text, c.other)))
	}
}

func TestMarkKeepsTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var joined strings.Builder
		for _, span := range Mark(text, rapid.String().Draw(t, "other")) {
			joined.WriteString(span.Text)
		}
		assert.Equal(t, text, joined.String())
	})
}
