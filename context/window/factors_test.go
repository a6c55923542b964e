package window_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/window"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
)

func TestFactorsStayBesideTheirTokens(t *testing.T) {
	earlier := []window.Pair{{Source: []int32{10}, Factors: []int32{1}}, {Source: []int32{11, 12}, Factors: []int32{2, 3}}}
	tagged := window.Pair{Source: []int32{8, 13}, Factors: []int32{4}}
	for encoder, want := range map[models.ContextEncoder][2][]int32{
		models.Joined: {{0, 2, 3, 0, 0, 4, 0}, nil},
		models.Gated:  {{0, 0, 4, 0}, {0, 2, 3, 0, 0}},
	} {
		tokenizer := tinymodel.Tokenizer(t)
		config := tinymodel.Config(tokenizer, models.Window{Source: 2, Target: 3}, encoder)
		config.Prompt, config.Factors = []int32{prompt}, [][]string{{"a", "b", "c", "d"}}
		w, err := window.New(config, tokenizer)
		require.NoError(t, err)
		example, _ := w.Example(earlier, tagged, window.Noise{}, nil)
		assert.Equal(t, want, [2][]int32{example.Source.Factors, example.Source.ContextFactors})
		assert.Len(t, example.Source.Context, len(example.Source.ContextFactors))
	}
}
