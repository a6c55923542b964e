package hub

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/testenv/fakehub"
)

const (
	id      = "owner/model"
	weights = "0123456789"
)

var weightsBlob = fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))

func newClient(t *testing.T) *Client {
	t.Helper()
	client, err := FromEnvironment()
	require.NoError(t, err)
	client.retryPause = 0
	return client
}

func start(t *testing.T) (*fakehub.Hub, *Client) {
	t.Helper()
	server := fakehub.Start(t)
	server.Publish(id, fakehub.T5(weights))
	return server, newClient(t)
}

// get returns the contents of the model's folder.
func get(t *testing.T, client *Client) fakehub.Files {
	t.Helper()
	snapshot, err := client.Get(t.Context(), id)
	require.NoError(t, err)
	entries, err := os.ReadDir(snapshot.Dir)
	require.NoError(t, err)
	files := fakehub.Files{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(snapshot.Dir, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

func put(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

// weightRanges returns the Range header of each request for the weights' bytes.
func weightRanges(server *fakehub.Hub) []string {
	var ranges []string
	for _, request := range server.TakeRequests() {
		if server.IsStorage(request) {
			ranges = append(ranges, request.Header.Get("Range"))
		}
	}
	return ranges
}

// serveWeights replaces the storage server's answers.
func serveWeights(server *fakehub.Hub, handle http.HandlerFunc) {
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if server.IsStorage(r) {
			handle(w, r)
		}
		return server.IsStorage(r)
	})
}

// sendPart promises the rest of the weights, and sends at most limit bytes of them.
func sendPart(w http.ResponseWriter, r *http.Request, limit int) {
	from, _ := strconv.Atoi(strings.Trim(r.Header.Get("Range"), "bytes=-"))
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)-from))
	w.WriteHeader(http.StatusPartialContent)
	_, _ = io.WriteString(w, weights[from:min(from+limit, len(weights))])
	_ = http.NewResponseController(w).Flush()
}

func TestGetTakesOnlyTheFilesNeeded(t *testing.T) {
	marian := fakehub.Files{"config.json": "{}", "source.spm": "s", "target.spm": "t", "vocab.json": "v", "pytorch_model.bin": "b"}
	tests := map[string]struct{ shared, needed, spare fakehub.Files }{
		"T5":                    {fakehub.T5(weights), fakehub.Files{"generation_config.json": "{}"}, fakehub.Files{"pytorch_model.bin": "b"}},
		"Marian":                {marian, fakehub.Files{"tokenizer_config.json": ""}, fakehub.Files{"tf_model.h5": "h"}},
		"separate vocabularies": {marian, fakehub.Files{"target_vocab.json": "w"}, fakehub.Files{}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			server, client := start(t)
			maps.Copy(test.needed, test.shared)
			maps.Copy(test.spare, test.needed)
			server.Publish(id, test.spare)
			assert.Equal(t, test.needed, get(t, client))

			server.TakeRequests()
			assert.Equal(t, test.needed, get(t, client))
			assert.Empty(t, server.TakeRequests(), "a cached model needs no network")
		})
	}
}

func TestCacheHasTheStandardLayout(t *testing.T) {
	_, client := start(t)
	get(t, client)
	repo, commit := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--owner--model"), fakehub.T5(weights).Commit()
	ref, err := os.ReadFile(filepath.Join(repo, "refs", "main"))
	require.NoError(t, err)
	assert.Equal(t, commit, string(ref))
	target, err := os.Readlink(filepath.Join(repo, "snapshots", commit, "config.json"))
	if err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
	const gitHashOfBraces = "9e26dfeeb6e641a33dae4961196235bdb965b21b"
	assert.Equal(t, filepath.Join("..", "..", "blobs", gitHashOfBraces), target)
}

func TestFailuresAreToldApart(t *testing.T) {
	tests := map[int]error{401: ErrRefused, 403: ErrRefused, 404: ErrRefused, 429: ErrUnreachable, 503: ErrUnreachable, 200: ErrUnreachable}
	for status, want := range tests {
		server, client := start(t)
		server.Fail(status)
		_, err := client.Get(t.Context(), id)
		assert.ErrorIs(t, err, want, status)
		assert.ErrorContains(t, err, id)
		assert.NoDirExists(t, client.cacheDir)
	}
}

func TestABusyHubIsAskedAgain(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		server, client := start(t)
		server.Fail(status)
		_, err := client.Get(t.Context(), id)
		assert.ErrorContains(t, err, strconv.Itoa(status))
		assert.Len(t, server.TakeRequests(), maxAttempts)

		var requests atomic.Int32
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			busy := requests.Add(1) < maxAttempts
			if busy {
				w.WriteHeader(status)
			}
			return busy
		})
		assert.Equal(t, fakehub.T5(weights), get(t, client), status)
	}
}

func TestOfflineUsesNoNetwork(t *testing.T) {
	server, _ := start(t)
	t.Setenv("HF_HUB_OFFLINE", "true")
	_, err := newClient(t).Get(t.Context(), id)
	assert.ErrorIs(t, err, ErrUnreachable)
	assert.Empty(t, server.TakeRequests())
}

func TestAnotherKindOfModelIsNotDownloaded(t *testing.T) {
	server, client := start(t)
	server.Publish(id, fakehub.Files{"config.json": "{}", "vocab.txt": "", "model.safetensors": weights})
	_, err := client.Get(t.Context(), id)
	assert.ErrorContains(t, err, "spiece.model")
	assert.NoDirExists(t, client.cacheDir)
}

func TestResumesWhatAnEarlierRunLeft(t *testing.T) {
	tests := map[string][]string{
		"0123":         {"bytes=4-"},
		weights:        {"bytes=10-"},
		"junk":         {"bytes=4-", ""},
		weights + "xx": {"bytes=12-", ""},
	}
	for left, want := range tests {
		server, client := start(t)
		put(t, client.repoPath(id, "blobs", weightsBlob+".incomplete"), left)
		assert.Equal(t, fakehub.T5(weights), get(t, client), left)
		assert.Equal(t, want, weightRanges(server), left)
	}
}

func TestSurvivesAPoorConnection(t *testing.T) {
	tests := map[string]http.HandlerFunc{
		"drops":           func(w http.ResponseWriter, r *http.Request) { sendPart(w, r, 1) },
		"stalls":          func(w http.ResponseWriter, r *http.Request) { sendPart(w, r, 5); <-r.Context().Done() },
		"ignores a range": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, weights) },
	}
	for name, handle := range tests {
		t.Run(name, func(t *testing.T) {
			server, client := start(t)
			if name == "stalls" {
				client.stallTimeout = 500 * time.Millisecond
			}
			put(t, client.repoPath(id, "blobs", weightsBlob+".incomplete"), "0")
			serveWeights(server, handle)
			assert.Equal(t, fakehub.T5(weights), get(t, client))
		})
	}
}

func TestABadDownloadNeverBecomesAModel(t *testing.T) {
	tests := map[error]http.HandlerFunc{
		errChecksum:    func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "9876543210") },
		ErrUnreachable: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
	}
	for want, handle := range tests {
		server, client := start(t)
		serveWeights(server, handle)
		_, err := client.Get(t.Context(), id)
		assert.ErrorIs(t, err, want)
		_, cached := client.Cached(id)
		assert.False(t, cached)

		server.Intercept(nil)
		assert.Equal(t, fakehub.T5(weights), get(t, client))
	}
}

func TestCancellingIsNotTheHubsFault(t *testing.T) {
	server, client := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	serveWeights(server, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	_, err := client.Get(ctx, id)
	assert.Equal(t, context.Canceled, err)
}

func TestChecksumsCannotNamePaths(t *testing.T) {
	server, client := start(t)
	server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set(commitHeader, strings.Repeat("a", 40))
		w.Header().Set("Etag", `"../../outside"`)
		return true
	})
	_, err := client.Get(t.Context(), id)
	assert.ErrorContains(t, err, "no commit and checksum")
}

func TestFollowsARenamedModel(t *testing.T) {
	server, client := start(t)
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		rest, isOld := strings.CutPrefix(r.URL.Path, "/old/")
		if isOld {
			http.Redirect(w, r, "/"+id+"/"+rest, http.StatusTemporaryRedirect)
		}
		return isOld
	})
	snapshot, err := client.Get(t.Context(), "old")
	require.NoError(t, err)
	assert.Equal(t, fakehub.T5(weights).Commit(), snapshot.Revision)
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	for variable, want := range map[string]string{"": "Bearer saved", "given": "Bearer given"} {
		server, _ := start(t)
		put(t, filepath.Join(os.Getenv("HF_HOME"), "token"), "saved\r\n")
		t.Setenv("HF_TOKEN", variable)
		get(t, newClient(t))
		byStorage := map[bool]string{}
		for _, request := range server.TakeRequests() {
			byStorage[server.IsStorage(request)] = request.Header.Get("Authorization")
		}
		assert.Equal(t, map[bool]string{false: want, true: ""}, byStorage)
	}
}

func TestConcurrentClientsDownloadOnce(t *testing.T) {
	server, client := start(t)
	var group sync.WaitGroup
	for range 4 {
		other := newClient(t)
		group.Go(func() {
			_, err := other.Get(t.Context(), id)
			assert.NoError(t, err)
		})
	}
	group.Wait()
	assert.Len(t, weightRanges(server), 1)
	assert.Equal(t, fakehub.T5(weights), get(t, client))
}

func TestPullRepairsAndUpdates(t *testing.T) {
	server, client := start(t)
	snapshot, err := client.Get(t.Context(), id)
	require.NoError(t, err)
	put(t, filepath.Join(snapshot.Dir, "model.safetensors"), "rotten")
	_, err = client.Pull(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, fakehub.T5(weights), get(t, client))

	server.Publish(id, fakehub.T5("newer"))
	serveWeights(server, http.NotFound)
	_, err = client.Pull(t.Context(), id)
	require.Error(t, err)
	assert.Equal(t, fakehub.T5(weights), get(t, client), "a failed update keeps the old model")

	server.Intercept(nil)
	_, err = client.Pull(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, fakehub.T5("newer"), get(t, client))
}

func TestIsID(t *testing.T) {
	for _, good := range []string{"google-t5/t5-small", "t5-small", "a/b", "owner/v1.1_base"} {
		assert.True(t, IsID(good), good)
	}
	for _, bad := range []string{"", "..", "./a", "/a", "a/", "a/b/c", "a/..", "a--b", "~/a", `C:\a`, "a b", "a?b"} {
		assert.False(t, IsID(bad), bad)
	}
}

func TestCacheLocation(t *testing.T) {
	fakehub.Start(t)
	home, err := os.UserHomeDir()
	require.NoError(t, err)
	steps := []struct{ variable, value, want string }{
		{"XDG_CACHE_HOME", "", filepath.Join(home, ".cache", "huggingface", "hub")},
		{"XDG_CACHE_HOME", "xdg", filepath.Join("xdg", "huggingface", "hub")},
		{"HF_HOME", "~/hf", filepath.Join(home, "hf", "hub")},
		{"HF_HUB_CACHE", "cache", "cache"},
	}
	t.Setenv("HF_HOME", "")
	t.Setenv("HF_TOKEN", "unused")
	for _, step := range steps {
		t.Setenv(step.variable, step.value)
		assert.Equal(t, step.want, newClient(t).cacheDir)
	}
}
