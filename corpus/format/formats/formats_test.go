package formats_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/format/formats"
)

func TestFormatsAreChosenByNameAndPath(t *testing.T) {
	for _, path := range []string{"a.txt", "A.TXT", "a.txt.gz"} {
		read, err := formats.ByPath(path)
		require.NoError(t, err)
		assert.NotNil(t, read, path)
	}
	read, err := formats.ByPath("news.en")
	require.NoError(t, err)
	assert.Nil(t, read)
	for _, path := range []string{"a.odt", "a.PDF", "a.ass.gz"} {
		_, err := formats.ByPath(path)
		assert.ErrorContains(t, err, "--format text", path)
	}
	_, err = formats.ByName("Lines")
	require.NoError(t, err)
	_, err = formats.ByName("pdf")
	assert.ErrorContains(t, err, "choose from text, lines")
}
