package langid

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDetect(t *testing.T) {
	const german = "Die alte Frau hatte den Leuchtturm dreißig Jahre lang gehütet, und sie kannte jede Stufe seiner Treppe. "
	for name, c := range map[string]struct {
		text  string
		among []string
		want  string
		sure  bool
	}{
		"a sentence":         {text: german, want: "de", sure: true},
		"a long text":        {text: strings.Repeat(german, 1000), want: "de", sure: true},
		"a few words":        {text: "with the lamp", among: []string{"en", "fr"}, want: "en", sure: true},
		"no letters":         {text: "12 + 3"},
		"nothing":            {},
		"none of the choice": {text: "Καλημέρα σας", among: []string{"en"}},
	} {
		guess := Detect(c.text, c.among...)
		assert.Equal(t, c.want, guess.Language, name)
		assert.Equal(t, c.sure, guess.Sure(), name)
	}
}
