package suite

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFetch(t *testing.T) {
	text, err := os.ReadFile("testdata/own.jsonl")
	require.NoError(t, err)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/a/b/good/test sets/own.jsonl":
			_, _ = w.Write(text)
		case "/a/b/changed/test sets/own.jsonl":
			_, _ = w.Write(text[1:])
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	mirror := Mirror{URL: server.URL, Cache: t.TempDir()}
	fetch := func(commit string) (string, error) {
		files := map[string]string{"own.jsonl": fmt.Sprintf("%x", sha256.Sum256(text))}
		return mirror.Fetch(t.Context(), Published{Name: "own", Repository: "a/b", Commit: commit, Folder: "test sets", Files: files})
	}

	folder, err := fetch("good")
	require.NoError(t, err)
	_, err = fetch("good")
	require.NoError(t, err)
	assert.EqualValues(t, 1, requests.Load(), "the second fetch needs no network")

	require.NoError(t, os.WriteFile(filepath.Join(folder, "own.jsonl"), text[:9], 0o600))
	_, err = fetch("good")
	require.NoError(t, err)
	assert.Len(t, loadOne(t, folder).Items, 3, "a damaged file is fetched again")

	_, err = fetch("changed")
	assert.ErrorContains(t, err, "SHA-256")
	assert.NoFileExists(t, filepath.Join(mirror.Cache, "own", "changed", "own.jsonl"))
	_, err = fetch("gone")
	assert.ErrorContains(t, err, "404")
}

func TestCatalogPinsEveryFile(t *testing.T) {
	catalog, err := Catalog()
	require.NoError(t, err)
	require.NotEmpty(t, catalog)
	for _, p := range catalog {
		assert.Regexp(t, `^[0-9a-f]{40}$`, p.Commit, p.Name)
		assert.NotEmpty(t, p.Files, p.Name)
		for _, checksum := range p.Files {
			assert.Regexp(t, `^[0-9a-f]{64}$`, checksum, p.Name)
		}
	}
}
