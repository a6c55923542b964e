package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/decode"
	"docmt/context/system"
	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
)

func newMember(t *testing.T, tokenizer *subword.Tokenizer, window models.Window, encoder models.ContextEncoder) decode.Member {
	t.Helper()
	return decode.Member{Transformer: tinymodel.New(t, tinymodel.Config(tokenizer, window, encoder), tokenizer, nil), Tokenizer: tokenizer}
}

func tryEnsemble(t *testing.T, members ...decode.Member) (*decode.System, error) {
	t.Helper()
	model := decode.Model{Transformer: members[0].Transformer, Tokenizer: members[0].Tokenizer, Others: members[1:], Beam: 2}
	return decode.New(model, []graph.Device{tinymodel.Device(t), tinymodel.Device(t)})
}

func newEnsemble(t *testing.T, members ...decode.Member) *decode.System {
	t.Helper()
	s, err := tryEnsemble(t, members...)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

// mixedMembers differ in their windows, their context encoders and the length of their prefixes.
func mixedMembers(t *testing.T) []decode.Member {
	t.Helper()
	tokenizer := tinymodel.Tokenizer(t)
	return []decode.Member{
		newMember(t, tokenizer, models.Window{Source: 1, Target: 1}, models.Joined),
		newMember(t, tokenizer, models.Window{Source: 2, Target: 3}, models.Hierarchical),
		newMember(t, tokenizer, models.Window{Source: 3, Target: 2}, models.Gated),
	}
}

var twoPairs = []system.Pair{{Source: "a b", Target: "c d e"}, {Source: "f", Target: "g"}}

func TestAnEnsembleScoresTheMeanOfItsMembers(t *testing.T) {
	members, items := mixedMembers(t), []system.Item{{Context: twoPairs, Source: "h a", Candidates: []string{"b c", ""}}}
	var want [2]float64
	for _, m := range members {
		scores, err := newEnsemble(t, m).Score(t.Context(), items)
		require.NoError(t, err)
		want[0], want[1] = want[0]+scores[0][0]/3, want[1]+scores[0][1]/3
	}
	scores, err := newEnsemble(t, members...).Score(t.Context(), items)
	require.NoError(t, err)
	assert.InDeltaSlice(t, want[:], scores[0], 1e-5)
}

// Cached steps, with a prefix of its own for each member, must choose as whole passes do.
func TestAnEnsemblePicksTheTokenThatItScoresBest(t *testing.T) {
	s, choices := newEnsemble(t, mixedMembers(t)...), append(strings.Fields(tinymodel.Words), "")
	for _, source := range sentences(8) {
		passage := system.Passage{Context: twoPairs, Source: []string{source}, Prefixes: []string{"a"}}
		words := strings.Fields(translate(t, s, passage, system.Search{Beam: 1})[0][0].Text)
		for at := 1; at < len(words); at++ {
			item := system.Item{Context: twoPairs, Source: source, Candidates: []string{strings.Join(words, " ")}}
			for _, choice := range choices {
				item.Candidates = append(item.Candidates, strings.Join(words[:at], " ")+" "+choice)
			}
			logProbs, err := s.ScoreTokens(t.Context(), []system.Item{item})
			require.NoError(t, err)
			for _, other := range logProbs[0][1:] {
				require.LessOrEqual(t, other[at], logProbs[0][0][at]+1e-5)
			}
		}
	}
}

func TestAnEnsembleTranslatesInStrands(t *testing.T) {
	requireSentenceBySentence(t, newEnsemble(t, mixedMembers(t)...), system.Search{})
}

func TestAnEnsembleWritesInTheSmallestVocabulary(t *testing.T) {
	base, window := tinymodel.Tokenizer(t), models.Window{Source: 1, Target: 1}
	extended, err := base.Extend(subword.Extension{Letters: []rune("xyz")})
	require.NoError(t, err)
	s := newEnsemble(t, newMember(t, extended, window, models.Joined), newMember(t, base, window, models.Joined))
	assert.Same(t, base, s.Tokenizer())
	for _, h := range translate(t, s, system.Passage{Source: []string{"a x"}}, system.Search{NBest: 30, Temperature: 5})[0] {
		assert.False(t, strings.ContainsAny(h.Text, "xyz"), h.Text)
	}

	other, err := base.Extend(subword.Extension{Letters: []rune("w")})
	require.NoError(t, err)
	_, err = tryEnsemble(t, newMember(t, extended, window, models.Joined), newMember(t, other, window, models.Joined))
	assert.ErrorContains(t, err, "models 1 and 2 cannot be an ensemble, because their target vocabularies differ")
}

func TestALanguageModelOnlyScores(t *testing.T) {
	tokenizer := tinymodel.Tokenizer(t)
	config := tinymodel.Config(tokenizer, models.Window{Source: 1, Target: 2}, models.Joined)
	config.Encoder = models.StackConfig{}
	model := decode.Member{Transformer: tinymodel.New(t, config, tokenizer, nil), Tokenizer: tokenizer}
	s, candidates := newEnsemble(t, model), []string{"b c"}
	scores, err := s.Score(t.Context(), []system.Item{{Source: "a", Candidates: candidates}, {Source: "h", Candidates: candidates}, {Context: twoPairs, Candidates: candidates}})
	require.NoError(t, err)
	assert.Equal(t, scores[0], scores[1])
	assert.NotEqual(t, scores[0], scores[2])

	_, err = s.Translate(t.Context(), []system.Passage{{Source: []string{"a"}}}, system.Search{})
	assert.ErrorContains(t, err, "language model")
	_, err = s.Align(t.Context(), twoPairs)
	assert.ErrorContains(t, err, "language model")
	_, err = tryEnsemble(t, mixedMembers(t)[0], model)
	assert.ErrorContains(t, err, "cannot mix")
}
