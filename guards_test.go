package docmt

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
	"docmt/internal/testenv"
)

func TestGuardsWithT5(t *testing.T) {
	const long = "We walked into the old town in the morning, and we bought bread from the baker near the church; " +
		"then we took the bus to the lake, where the wind was so strong that nobody wanted to swim, although the water " +
		"was warm and the sun was shining, and in the afternoon we visited the castle, which had been built by a duke " +
		"who never lived in it, before we returned to the station, tired and happy, to catch the last train to Berlin."
	type sentence struct {
		source, prefix string
		// once lists what the translation must hold exactly once.
		once []string
	}
	tests := map[string][]sentence{
		"de": {
			{source: "— 42 🎉", once: []string{"— 42 🎉"}},
			{source: "Visit https://example.com/a?b=1 or write to anna@example.org.", once: []string{"https://example.com/a?b=1", "anna@example.org", "oder"}},
			{source: "Hello {name}, you have %d new messages 🎉", once: []string{"Hallo {name},", "%d neue", "🎉"}},
			{source: "Zoë and Łukasz love 🍕 and the word мир.", once: []string{"Zoë und Łukasz", "🍕", "мир"}},
			{source: "Austria wants a change in the oil price.", once: []string{"Österreich", "Änderung", "Ölpreis"}},
			{source: "THE MEETING WAS CANCELLED BECAUSE OF THE STORM.", once: []string{"WEGEN", "STURM"}},
			{source: "Zoë is sending %s to Austria.", prefix: "Heute schickt Zoë", once: []string{"Zoë", "%s", "Österreich"}},
		},
		"fr": {
			{source: "At Christmas, Israel was naive.", once: []string{"Noël", "Israël", "naïf"}},
			{source: long, once: []string{"église", "lac", "château", "Berlin."}},
		},
		"ro": {
			{source: "The country is big.", once: []string{"Țara"}},
		},
	}
	for to, sentences := range tests {
		t.Run(to, func(t *testing.T) {
			translator, err := Open(t.Context(), Options{From: "en", To: to, Model: testenv.HubModel(t, "google-t5/t5-small")})
			require.NoError(t, err)
			defer translator.Close()

			var passage system.Passage
			for _, s := range sentences {
				passage.Source, passage.Prefixes = append(passage.Source, s.source), append(passage.Prefixes, s.prefix)
			}
			results, err := translator.Translate(t.Context(), []system.Passage{passage}, system.Search{})
			require.NoError(t, err)
			for i, s := range sentences {
				got := results[0][i][0].Text
				assert.True(t, strings.HasPrefix(got, s.prefix), got)
				assert.NotContains(t, got, system.UnknownMark)
				for _, want := range s.once {
					assert.Equal(t, 1, strings.Count(got, want), "%q in %q", want, got)
				}
			}
		})
	}
}
