package glossary_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/align"
	"docmt/context/glossary"
	"docmt/context/system"
)

// scripted answers "source", "source|prefix" or "earlier translation>source" from a table, whose
// hypotheses are separated by " / ". To anything else it answers with the prefix alone.
type scripted struct {
	system.System
	answers map[string]string
	reach   int
}

func (s scripted) Signature() string { return "scripted" }
func (s scripted) TargetReach() int  { return s.reach }

func (s scripted) Translate(_ context.Context, passages []system.Passage, _ system.Search) ([][]system.Translation, error) {
	results := make([][]system.Translation, len(passages))
	for i, p := range passages {
		for k, source := range p.Source {
			question, answer := source, ""
			if len(p.Prefixes) > 0 && p.Prefixes[k] != "" {
				question, answer = source+"|"+p.Prefixes[k], p.Prefixes[k]
			} else if len(p.Context) > 0 {
				question = p.Context[len(p.Context)-1].Target + ">" + source
			}
			if known, ok := s.answers[question]; ok {
				answer = known
			}
			var translation system.Translation
			for text := range strings.SplitSeq(answer, " / ") {
				translation = append(translation, system.Hypothesis{Text: text})
			}
			results[i] = append(results[i], translation)
		}
	}
	return results, nil
}

// Score counts the words of a candidate that are listed under "likely".
func (s scripted) Score(_ context.Context, items []system.Item) ([][]float64, error) {
	scores := make([][]float64, len(items))
	for i, item := range items {
		for _, candidate := range item.Candidates {
			unlikely := func(w string) bool {
				return !slices.Contains(strings.Fields(s.answers["likely"]), strings.Trim(w, "."))
			}
			scores[i] = append(scores[i], float64(len(slices.DeleteFunc(strings.Fields(candidate), unlikely))))
		}
	}
	return scores, nil
}

var dictionary = map[string]string{
	"Computer": "computer", "Computers": "computer", "Computern": "computers", "Computernetzwerk": "computer", "Weg": "trail", "Ziel": "goal", "nośnika": "disk", "платы": "card", "сети": "network",
}

// Align links the words of the dictionary, and all others lightly to the first word.
func (scripted) Align(_ context.Context, pairs []system.Pair) ([][]system.Link, error) {
	links := make([][]system.Link, len(pairs))
	for i, p := range pairs {
		sources := align.Words(p.Source)
		for _, target := range align.Words(p.Target) {
			link := system.Link{Source: sources[0], Target: target, Weight: 0.1}
			if at := slices.IndexFunc(sources, func(r system.Range) bool { return r.Of(p.Source) == dictionary[target.Of(p.Target)] }); at >= 0 {
				link.Source, link.Weight = sources[at], 0.8
			}
			links[i] = append(links[i], link)
		}
	}
	return links, nil
}

var terms = []glossary.Term{
	{Source: "computer", Target: "Rechner"}, {Source: "trail", Target: "Spur"}, {Source: "goal", Target: "Tor"},
	{Source: "network card", Target: "сетевая карта связи"}, {Source: "hard disk", Target: "twardy dysk"},
}

func translate(t *testing.T, inner scripted, to string, passage system.Passage, how system.Search) (texts []string) {
	t.Helper()
	translations, err := glossary.New(inner, inner, glossary.Of(terms, "en", to)).Translate(t.Context(), []system.Passage{passage}, how)
	require.NoError(t, err)
	for _, h := range slices.Concat(translations[0]...) {
		texts = append(texts, h.Text)
	}
	return texts
}

func TestCorrections(t *testing.T) {
	for name, c := range map[string]struct {
		to, source, plain, want string
		more                    map[string]string
	}{
		"a right translation stays": {"de", "With computers.", "Mit Rechnern.", "Mit Rechnern.", nil},
		"the article agrees":        {"de", "The trail ends.", "Der Weg endet.", "Die Spur endet.", map[string]string{"The Spur ends.": "Die Spur endet."}},
		"the model inflects": {"de", "With computers.", "Mit Computern.", "Mit Rechnern.",
			map[string]string{"With computers.|Mit Rechner": "Mit Rechner-Computern. / Mit Rechnern."}},
		"each word inflects": {"pl", "No hard disk.", "Brak nośnika.", "Brak twardego dysku.",
			map[string]string{"No hard disk.|Brak tward": "Brak twardego nośnika.", "No hard disk.|Brak twardego dysk": "Brak twardego dysku."}},
		"Russian is declined up to its noun": {"ru", "No network card.", "Нет платы сети.", "Нет сетевой карты связи.",
			map[string]string{"likely": "сетевой карты связей"}},
		"a rewrite that loses text is refused": {"de", "The computer is old and slow.", "Der Computer ist alt und sehr langsam.", "Der Rechner ist alt und sehr langsam.",
			map[string]string{"The Rechner is old and slow.": "Der Rechner ist alt."}},
		"a compound keeps its other part": {"de", "The computer network.", "Das Computernetzwerk.", "Das Rechnernetzwerk.",
			map[string]string{"The computer network.|Das Rechner": "Das Rechner. / Das Rechnernetzwerk."}},
		"a compound is not spliced": {"de", "The computer network.", "Das Computernetzwerk.", "Das Computernetzwerk.", nil},
		"several terms":             {"de", "A trail to the goal of the computer.", "Ein Weg zum Ziel des Computers ist hier.", "Ein Spur zum Tor des Rechner ist hier.", nil},
		"a term that was left out is not put just anywhere": {"de", "Go on, computer.", "Weiter.", "Weiter.", nil},
		"a placeholder is never replaced":                   {"de", "The computer.", "Der {Computer}.", "Der {Computer}.", nil},
	} {
		answers := map[string]string{c.source: c.plain}
		maps.Copy(answers, c.more)
		assert.Equal(t, []string{c.want}, translate(t, scripted{answers: answers}, c.to, system.Passage{Source: []string{c.source}}, system.Search{}), name)
	}
}

func TestTheNextSentenceSeesTheTerm(t *testing.T) {
	inner := scripted{answers: map[string]string{
		"The trail ends.": "Der Weg endet.", "The Spur ends.": "Die Spur endet.", "It is old.": "Er ist alt.", "Die Spur endet.>It is old.": "Sie ist alt.",
	}, reach: 1}
	got := translate(t, inner, "de", system.Passage{Source: []string{"The trail ends.", "It is old."}}, system.Search{})
	assert.Equal(t, []string{"Die Spur endet.", "Sie ist alt."}, got)
}

func TestAForcedPrefixIsKept(t *testing.T) {
	inner := scripted{answers: map[string]string{"A trail to a goal.|Ein Weg": "Ein Weg zu einem Ziel, wie man sagt."}}
	got := translate(t, inner, "de", system.Passage{Source: []string{"A trail to a goal."}, Prefixes: []string{"Ein Weg"}}, system.Search{})
	assert.Equal(t, []string{"Ein Weg zu einem Tor, wie man sagt."}, got)
}

func TestEveryHypothesisHasTheTerm(t *testing.T) {
	inner := scripted{answers: map[string]string{"A computer.": "Ein Computer. / Ein PC. / Ein Rechner!", "A Rechner.": "Ein Rechner."}}
	passage := system.Passage{Source: []string{"A computer."}}
	assert.Equal(t, []string{"Ein Rechner.", "Ein Rechner!"}, translate(t, inner, "de", passage, system.Search{NBest: 3}))
	assert.Len(t, translate(t, inner, "de", passage, system.Search{NBest: 3, Temperature: 1}), 3)
}

func TestTheSignatureFollowsTheTerms(t *testing.T) {
	signature := func(terms []glossary.Term) string {
		return glossary.New(scripted{}, scripted{}, glossary.Of(terms, "en", "de")).Signature()
	}
	assert.Regexp(t, `^scripted\|glossary:1@[0-9a-f]{8}$`, signature(terms[:1]))
	assert.NotEqual(t, signature(terms[:1]), signature(terms[1:2]))
}
