//go:build !nobuiltin

package builtin

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryModelUnpacksWithItsCardWithinTheBudget(t *testing.T) {
	require.NotEmpty(t, IDs())
	var size int64
	for _, id := range IDs() {
		model, err := Find(id)
		require.NoError(t, err)
		parent := t.TempDir()
		dir, err := model.Unpack(parent)
		require.NoError(t, err)
		assert.FileExists(t, filepath.Join(dir, "README.md"), id)
		assert.FileExists(t, filepath.Join(dir, "config.json"), id)
		again, err := model.Unpack(parent)
		require.NoError(t, err)
		assert.Equal(t, dir, again)
		size += model.Size
	}
	assert.Less(t, size, int64(40e6))
}
