//go:build !nobuiltin

package catalog

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/models/builtin"
)

func TestBuiltInModelComesAfterTheHubs(t *testing.T) {
	const opus = "Helsinki-NLP/opus-mt-ru-en"
	for name, c := range map[string]struct {
		published     []string
		offline, want string
	}{
		"served":  {[]string{opus}, "", opus},
		"refused": {nil, "", "builtin/en-ru"},
		"offline": {[]string{opus}, "1", "builtin/en-ru"},
	} {
		t.Run(name, func(t *testing.T) {
			start(t, c.published...)
			t.Setenv("HF_HUB_OFFLINE", c.offline)
			model, err := Resolve(t.Context(), "", "ru", "en")
			require.NoError(t, err)
			assert.Equal(t, c.want, model.ID)
			assert.FileExists(t, filepath.Join(model.Dir, "model.safetensors"))
		})
	}
}

func TestUnknownBuiltInModelNamesTheKnown(t *testing.T) {
	server, _ := start(t)
	for _, id := range []string{"builtin/en-xx", "builtin/..", "builtin/"} {
		_, err := Resolve(t.Context(), id, "", "")
		require.Error(t, err, id)
	}
	_, err := Resolve(t.Context(), "builtin/en-xx", "", "")
	require.ErrorIs(t, err, builtin.ErrAbsent)
	require.ErrorContains(t, err, "builtin/en-ru")
	assert.Empty(t, server.TakeRequests())
}
