package word

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestSplit(t *testing.T) {
	var all, opening []string
	for _, w := range Split("– Peux-tu, s'il te plaît? Er rief: „Sie da“ 3 раза") {
		if all = append(all, w.Lower); w.Opens() {
			opening = append(opening, w.Text)
		}
	}
	assert.Equal(t, []string{"peux", "tu", "s", "il", "te", "plaît", "er", "rief", "sie", "da", "раза"}, all)
	assert.Equal(t, []string{"Peux", "Er", "Sie", "раза"}, opening)
}

func TestWordsAndGapsMakeUpTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, joined := rapid.String().Draw(t, "text"), ""
		for _, w := range Split(text) {
			joined += w.Gap + w.Text
			assert.Equal(t, text[:w.End], joined)
		}
	})
}
