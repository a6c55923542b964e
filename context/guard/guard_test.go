package guard

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
)

func TestDiagnose(t *testing.T) {
	long := "The committee, which had met on every morning of that long and rainy week, finally agreed to publish its report on the state of the old bridges in the north."
	tests := []struct {
		name, source, output string
		want                 fault
	}{
		{"good", "We wash.", "Nous nous lavons.", sound},
		{"title", "New York Times", "New York Times", sound},
		{"repeats as its source does", "No, no, no!", "Nein, nein, nein, nein!", sound},
		{"repeats more than its source", "No no no.", "Non non non non non.", looping},
		{"about languages", "From English to German", "Von Englisch nach Deutsch", sound},
		{"empty", "Hello.", " .", noTranslation},
		{"task", "Hello there, my good old friend.", "Übersetzen Sie Englisch ins Deutsche: Hallo.", noTranslation},
		{"word loop", "It is a big one.", "Es ist ist ist groß.", looping},
		{"phrase loop", "We go there on Friday.", "Wir gehen hin. Wir gehen hin.", looping},
		{"doubled label", "File", "Datei Datei", looping},
		{"runs on", "Oh.", "O" + strings.Repeat("h", 50), looping},
		{"letter loop", "It is an error here.", "Это еррррррррр здесь.", looping},
		{"syllable loop", "It is a banana.", "Es ist Bananananana.", looping},
		{"three of a letter", "Shipping in 10000 ways", "Schifffahrt auf 10000 Arten", sound},
		{"drawn out as its source is", "Nooo!", "Neeeeein!", sound},
		{"only its number", "Cart 3", "3", noTranslation},
		{"only its span", "Open {a}", "X1.", noTranslation},
		{"a year alone", "In 2020", "2020", sound},
		{"a sign for a word", "5 percent", "5 %", sound},
		{"a number for a word", "Twenty", "20", sound},
		{"name", "Zoë sings.", "Sie singt.", lostName},
		{"span missing", "Hi {a}.", "Hallo.", lostSpan},
		{"span twice", "Hi {a}.", "X1, hallo X1.", lostSpan},
		{"span invented", "Hi {a}.", "Hallo X1 und X2.", lostSpan},
		{"arguments swapped", "Take %s's %d.", "Nimm X2 von X1.", lostSpan},
		{"colours swapped", "A \x1b[31mred\x1b[0m door.", "Eine X2 rote X1 Tür.", lostSpan},
		{"named arguments swapped", "Take %1$s's {b}.", "Nimm X2 von X1.", sound},
		{"unknown", "Hi.", "Hallo " + unk, unknownToken},
		{"copy", "It is a big one.", "It is a big one!", untranslated},
		{"short", long, "Der Ausschuss tagte.", short},
		{"broken off", long, "Der Ausschuss, der an jedem Morgen jener langen, verregneten Woche getagt hatte, beschloss endlich, seinen Bericht über d'", short},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			d := guarded(nil, "en", "de").prepare(tt.source, "", style{})
			assert.Equal(t, tt.want, d.diagnose(system.Hypothesis{Text: tt.output}))
		})
	}
}

func TestAnotherSearchMendsAFault(t *testing.T) {
	tests := []struct {
		name   string
		first  system.Hypothesis
		mended func(system.Search) bool
	}{
		{"loop", system.Hypothesis{Text: "Es ist ist ist."}, func(s system.Search) bool { return s.NoRepeat > 0 }},
		{"unfinished", system.Hypothesis{Text: "Es ist", Unfinished: true}, func(s system.Search) bool { return s.NoRepeat > 0 }},
		{"empty", system.Hypothesis{}, func(s system.Search) bool { return s.MinLengthRatio > 0 }},
		{"unknown", system.Hypothesis{Text: "Es ist " + unk}, func(s system.Search) bool { return s.BanUnknown }},
		{"copy", system.Hypothesis{Text: "It is late."}, func(s system.Search) bool { return s.Beam > 4 }},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			inner := &fakeSystem{answer: func(_, _ string, search system.Search) system.Translation {
				if tt.mended(search) {
					return system.Translation{{Text: "Es ist spät."}}
				}
				return system.Translation{tt.first}
			}}
			passage := system.Passage{Source: []string{"It is late.", "It is late."}}
			results, err := guarded(inner, "en", "de").Translate(t.Context(), []system.Passage{passage, passage}, system.Search{})
			require.NoError(t, err)
			want := []system.Translation{{{Text: "Es ist spät."}}, {{Text: "Es ist spät."}}}
			assert.Equal(t, [][]system.Translation{want, want}, results)
			assert.Len(t, inner.calls, 2, "failures are retried together")
		})
	}
}

func TestAnotherSourceMendsAFault(t *testing.T) {
	tests := []struct {
		name, source, want string
		phrases            map[string]string
	}{
		{"numbers", "Ask {who} now.", "Frag jetzt {who}.", map[string]string{
			"Ask X1 now.": "Frag jetzt.", "Ask 731 now.": "Frag jetzt 731.",
		}},
		{"hidden name", "Ask Zoë now.", "Frag jetzt Zoë.", map[string]string{
			"Ask Zoe now.": "Frag jetzt Zoo.", "Ask X1 now.": "Frag jetzt X1.",
		}},
		{"around a span", "Ask {who} now.", "Frag {who} jetzt.", map[string]string{
			"Ask X1 now.": "Frag jetzt.", "Ask": "Frag.", "now.": "jetzt.",
		}},
		{"clauses", "The children were hungry, and breakfast was not served.", "Die Kinder hatten Hunger, und es gab kein Frühstück.", map[string]string{
			"The children were hungry, and breakfast was not served.": "Die Kinder hatten Hunger.",
			"The children were hungry,":                               "Die Kinder hatten Hunger.",
			"and breakfast was not served.":                           "Und es gab kein Frühstück.",
		}},
		{"copied because of a span", "Great job 🎉!", "Gute Arbeit 🎉!", map[string]string{
			"Great job X1!": "Great job X1!", "Great job": "Gute Arbeit",
		}},
		{"parts that fail too", "The children were hungry, and breakfast was not served.", "Kinder ohne Frühstück.", map[string]string{
			"The children were hungry, and breakfast was not served.": "Kinder ohne Frühstück.",
		}},
		{"nothing helps", "Ask Zoë 🎉 now.", "Ask Zoë 🎉 now.", nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			assert.Equal(t, tt.want, bestText(t, guarded(phrasebook(tt.phrases), "en", "de"), tt.source))
		})
	}
}

func TestSoundPassagesTakeOneCall(t *testing.T) {
	inner := phrasebook(map[string]string{"Zoe's cat.": "Zoes Katze.", "Open X1": "Öffne X1"})
	results, err := guarded(inner, "en", "de").Translate(t.Context(), []system.Passage{
		{
			Context: []system.Pair{{Source: "* * *", Target: "* * *"}, {Source: "🎉 HI {a}.", Target: "🎉 HALLO {a}."}},
			Source:  []string{"Zoë's cat.", "42", "OPEN {file}"},
		},
		{},
		{Source: []string{""}},
	}, system.Search{})
	require.NoError(t, err)
	assert.Equal(t, [][]system.Translation{
		{{{Text: "Zoës Katze.", Score: -1}}, {{Text: "42"}}, {{Text: "ÖFFNE {file}", Score: -1}}},
		{},
		{{{Text: ""}}},
	}, results)
	assert.Equal(t, [][]system.Passage{{{
		Context: []system.Pair{{Source: "Hi X1.", Target: "Hallo X1."}},
		Source:  []string{"Zoe's cat.", "Open X1"},
	}}}, inner.calls)
}

func TestRetryKeepsItsContext(t *testing.T) {
	inner := phrasebook(map[string]string{"A lamp.": "Eine Lampe.", "It is X1.": "Sie ist.", "It is 731.": "Sie ist 731."})
	_, err := guarded(inner, "en", "de").Translate(t.Context(), []system.Passage{{Source: []string{"A lamp.", "It is %s."}}}, system.Search{})
	require.NoError(t, err)
	require.Len(t, inner.calls, 2)
	assert.Equal(t, []system.Pair{{Source: "A lamp.", Target: "Eine Lampe."}}, inner.calls[1][0].Context)
}

func TestOnlySoundHypothesesAreReturned(t *testing.T) {
	inner := &fakeSystem{answer: func(_, _ string, _ system.Search) system.Translation {
		return system.Translation{{Text: "Hallo.", Score: -1}, {Text: "Hallo X1.", Score: -2}, {Text: "Tag X1.", Score: -3}}
	}}
	g := guarded(inner, "en", "de")
	second, third := system.Hypothesis{Text: "Hallo %s.", Score: -2}, system.Hypothesis{Text: "Tag %s.", Score: -3}
	assert.Equal(t, system.Translation{second, third}, translateOne(t, g, "Hi %s.", system.Search{NBest: 3}))
	assert.Equal(t, system.Translation{second, third, second}, translateOne(t, g, "Hi %s.", system.Search{NBest: 3, Temperature: 1}))
}

func TestForcedPrefix(t *testing.T) {
	tests := []struct{ source, prefix, continuation, want string }{
		{"Hi {a}, come in.", "Hallo {a},", " komm rein.", "Hallo {a}, komm rein."},
		{"Zoë is here.", "Zoë ist", " hier.", "Zoë ist hier."},
		{"Iceland is cold.", "Ís", "land ist kalt.", "Ísland ist kalt."},
		{"🎉 GOOD NEWS", "Gute", " Nachricht X1", "Gute Nachricht 🎉"},
		{"Ask {a} now.", "Frag", " jetzt.", "Frag jetzt. {a}"},
		{"42", "Zahl", " 42", "Zahl 42"},
	}
	for _, tt := range tests {
		t.Run(tt.source, func(t *testing.T) {
			inner := &fakeSystem{answer: func(_, prefix string, _ system.Search) system.Translation {
				return system.Translation{{Text: strings.ReplaceAll(prefix, "Í", unk) + tt.continuation}}
			}}
			passage := system.Passage{Source: []string{tt.source}, Prefixes: []string{tt.prefix}}
			results, err := guarded(inner, "en", "de").Translate(t.Context(), []system.Passage{passage}, system.Search{})
			require.NoError(t, err)
			assert.Equal(t, tt.want, results[0][0][0].Text)
		})
	}
}

func TestLongSentencesAreSplitAndNeverCut(t *testing.T) {
	for name, unit := range map[string]string{
		"clauses":        "Then we went on, ",
		"no punctuation": "Then We Went On ",
		"no spaces":      "Ab%s-",
	} {
		t.Run(name, func(t *testing.T) {
			source := strings.Repeat(unit, 5_000/len(unit)) + "Home"
			inner := copying()
			got := bestText(t, guarded(inner, "en", "de"), source)
			assert.Equal(t, strings.ReplaceAll(source, " ", ""), strings.ReplaceAll(got, " ", ""))
			for _, seen := range inner.sources() {
				require.LessOrEqual(t, len(smallVocabulary{}.Encode(seen)), testMaxTokens)
				if name == "clauses" {
					require.True(t, strings.HasPrefix(seen, "Then") || seen == "Home", seen)
				}
			}
		})
	}
}

type brokenSystem struct {
	fakeSystem
	err error
}

func (b *brokenSystem) Translate(context.Context, []system.Passage, system.Search) ([][]system.Translation, error) {
	return nil, b.err
}

func TestErrors(t *testing.T) {
	translate := func(inner system.System, prefixes ...string) error {
		_, err := guarded(inner, "en", "de").Translate(t.Context(), []system.Passage{{Source: []string{"Hi."}, Prefixes: prefixes}}, system.Search{})
		return err
	}
	failure := errors.New("out of memory")
	assert.ErrorIs(t, translate(&brokenSystem{err: failure}), failure)
	assert.ErrorContains(t, translate(&brokenSystem{}), "one translation for each sentence")
	assert.ErrorContains(t, translate(copying(), "a", "b"), "2 prefixes for 1 sentences")
}

func TestNamesOfLanguagesFromAnotherLanguageAreNoEcho(t *testing.T) {
	inner := phrasebook(map[string]string{"Parla inglese e tedesco.": "He speaks English and German."})
	assert.Equal(t, "He speaks English and German.", bestText(t, guarded(inner, "it", "en"), "Parla inglese e tedesco."))
}
