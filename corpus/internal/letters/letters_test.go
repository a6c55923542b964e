package letters

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatIsIgnored(t *testing.T) {
	for a, b := range map[string]string{
		"Don't pay $30, Tom!": "don &apos;t pay tom",
		"Die Straße":          "DIE STRASSE",
		"«Ёлка» — 2":          "ёлка",
		"λόγος":               "ΛΌΓΟΣ",
		"你好，世界。":              "你好 世界",
	} {
		assert.Equal(t, Of(a).Letters, Of(b).Letters, a)
	}
	assert.NotEqual(t, Of("schon").Letters, Of("schön").Letters)
}

func TestWords(t *testing.T) {
	text := Of("A b2c,")
	text.Append("DE中f")
	assert.Equal(t, [][]byte{{'a'}, {'b'}, {'c'}, []byte("de"), []byte("中"), {'f'}}, slices.Collect(text.Words()))
	assert.Len(t, Of("да").Letters, 2)
}
