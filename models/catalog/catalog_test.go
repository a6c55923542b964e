package catalog

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/testenv/fakehub"
	"docmt/models/hub"
)

const (
	best   = "Helsinki-NLP/opus-mt-en-de"
	second = "google-t5/t5-small"
)

var enDe = Pair{"en", "de"}

func start(t *testing.T, ids ...string) (*fakehub.Hub, *Catalog) {
	t.Helper()
	server := fakehub.Start(t)
	for _, id := range ids {
		server.Publish(id, fakehub.T5(id))
	}
	catalog, err := Open()
	require.NoError(t, err)
	return server, catalog
}

// assertDefault also checks that anything but the best is announced, in one line.
func assertDefault(t *testing.T, want string) {
	t.Helper()
	var log bytes.Buffer
	ctx := zerolog.New(&log).Level(zerolog.InfoLevel).WithContext(t.Context())
	model, err := Resolve(ctx, "", "EN", "de-AT")
	require.NoError(t, err)
	assert.Equal(t, want, model.ID)
	assert.FileExists(t, filepath.Join(model.Dir, "model.safetensors"))
	if want == best {
		assert.Empty(t, log.String())
	} else {
		assert.Contains(t, log.String(), "using "+want)
		assert.Equal(t, 1, strings.Count(log.String(), "\n"))
	}
}

func TestDefaultIsTheFirstNotRefused(t *testing.T) {
	start(t, best, second)
	assertDefault(t, best)
}

func TestChoiceIsRememberedUntilPull(t *testing.T) {
	pulls := map[string]func(*Catalog) (Model, error){
		"pair": func(c *Catalog) (Model, error) { return c.PullDefault(t.Context(), enDe) },
		"id":   func(c *Catalog) (Model, error) { return c.Pull(t.Context(), best) },
	}
	for name, pull := range pulls {
		t.Run(name, func(t *testing.T) {
			server, catalog := start(t, second)
			assertDefault(t, second)

			server.Publish(best, fakehub.T5(best))
			server.TakeRequests()
			assertDefault(t, second)
			assert.Empty(t, server.TakeRequests())

			_, err := pull(catalog)
			require.NoError(t, err)
			server.TakeRequests()
			assertDefault(t, best)
			assert.Empty(t, server.TakeRequests())
		})
	}
}

func TestWithoutTheHubTheBestAtHandServesOneRun(t *testing.T) {
	outages := map[string]func(*testing.T, *fakehub.Hub){
		"unreachable": func(_ *testing.T, server *fakehub.Hub) { server.Fail(http.StatusBadGateway) },
		"offline":     func(t *testing.T, _ *fakehub.Hub) { t.Helper(); t.Setenv("HF_HUB_OFFLINE", "1") },
	}
	for name, begin := range outages {
		server, catalog := start(t, best, second)
		_, err := catalog.Pull(t.Context(), second)
		require.NoError(t, err)
		t.Run(name, func(t *testing.T) {
			begin(t, server)
			assertDefault(t, second)
			_, err := Resolve(t.Context(), "", "de", "en")
			assert.ErrorIs(t, err, hub.ErrUnreachable)
		})
		server.Intercept(nil)
		assertDefault(t, best)
	}
}

func TestAFailedPullKeepsTheChoice(t *testing.T) {
	server, catalog := start(t, second)
	assertDefault(t, second)
	server.Fail(http.StatusBadGateway)
	_, err := catalog.PullDefault(t.Context(), enDe)
	assert.ErrorIs(t, err, hub.ErrUnreachable)
	assert.Equal(t, second, catalog.remembered(enDe))
}

func TestResolveExplainsWhatIsMissing(t *testing.T) {
	server, _ := start(t, second)
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("model.safetensors", nil, 0o600))
	tests := []struct {
		model, from, to, want string
		asksHub               bool
	}{
		{best, "en", "de", "no folder or downloaded model is named " + best, true},
		{"", "en", "fi", "no model for en-fi", true},
		{"./mdoel", "", "", "model folder ./mdoel", false},
		{"model.safetensors", "", "", "name the folder", false},
		{"", "en", "", "--to", false},
		{"", "en", "german", `"german"`, false},
		{"", "en-GB", "en-US", "both en", false},
	}
	for _, test := range tests {
		_, err := Resolve(t.Context(), test.model, test.from, test.to)
		assert.ErrorContains(t, err, test.want)
		assert.Equal(t, test.asksHub, len(server.TakeRequests()) > 0, test.want)
	}
}

func TestAFolderBeatsAHubID(t *testing.T) {
	start(t, second)
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll(second, 0o700))
	model, err := Resolve(t.Context(), second, "", "")
	require.NoError(t, err)
	assert.Equal(t, Model{ID: second, Dir: filepath.FromSlash(second)}, model)
}

func TestLanguage(t *testing.T) {
	codes := map[string]string{"DE": "de", "de-AT": "de", "pt_BR": "pt", "deu": "de", "zh-Hant": "zh", "iw": "he", "tl": "tl", "no": "no", "ceb": "ceb"}
	for code, want := range codes {
		got, err := Language(code)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, code := range []string{"", "und", "xx", "../de", "x-de", "english"} {
		_, err := Language(code)
		assert.ErrorIs(t, err, ErrLanguage, code)
	}
}

func TestCandidates(t *testing.T) {
	tests := map[Pair][]string{
		enDe:         {best, second},
		{"fr", "en"}: {"Helsinki-NLP/opus-mt-fr-en", "google/flan-t5-base"},
		{"en", "ru"}: {"Helsinki-NLP/opus-mt-en-ru", "builtin/en-ru"},
	}
	for pair, want := range tests {
		got, err := pair.Candidates()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func convertedDir(t *testing.T, modelDir string) string {
	t.Helper()
	dir, err := ConvertedDir(modelDir)
	require.NoError(t, err)
	require.DirExists(t, dir)
	return dir
}

func TestConvertedDirFollowsTheModelsFiles(t *testing.T) {
	_, catalog := start(t)
	model := t.TempDir()
	write := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(model, name), []byte(content), 0o600))
	}
	write("model.safetensors", "first")
	first := convertedDir(t, model)
	write("notes.txt", "beside the point")
	t.Chdir(model)
	assert.Equal(t, first, convertedDir(t, "."))

	write("model.safetensors", "retrained")
	retrained := convertedDir(t, model)
	assert.NoDirExists(t, first)

	require.NoError(t, catalog.Remove(model))
	assert.NoDirExists(t, retrained)
	assert.FileExists(t, filepath.Join(model, "model.safetensors"))
}

func TestRemoveLeavesNothingOfTheModel(t *testing.T) {
	_, catalog := start(t, second)
	model, err := catalog.Default(t.Context(), enDe)
	require.NoError(t, err)
	converted := convertedDir(t, model.Dir)

	require.NoError(t, catalog.Remove(second))
	assert.NoDirExists(t, model.Dir)
	assert.NoDirExists(t, converted)
	assert.Empty(t, catalog.ChosenPairs())
	assert.ErrorContains(t, catalog.Remove(second), "not in the cache")
	assert.ErrorContains(t, catalog.Remove("../nothing"), "not a hub id")
}
