// Package fakehub is a local stand-in for the Hugging Face hub, for tests.
package fakehub

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Files are a model's contents by name.
type Files map[string]string

// T5 returns the files of a T5 model, as far as their names go.
func T5(weights string) Files {
	return Files{"config.json": "{}", "spiece.model": "pieces", "model.safetensors": weights}
}

// Commit returns the revision under which the files are published.
func (f Files) Commit() string { return fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, f))) }

// An Interceptor sees each request first, and returns true if it has answered it.
type Interceptor func(http.ResponseWriter, *http.Request) bool

// Hub answers as the real one does: small files itself, weights by a redirect to
// another server, and 401 for a model that it does not have.
type Hub struct {
	URL        string
	storageURL string

	mutex     sync.Mutex
	models    map[string]Files
	intercept Interceptor
	requests  []*http.Request
}

// Start runs an empty hub, and points the environment at it and at empty caches.
func Start(tb testing.TB) *Hub {
	tb.Helper()
	hub := &Hub{models: map[string]Files{}}
	front, storage := httptest.NewServer(hub), httptest.NewServer(hub)
	tb.Cleanup(front.Close)
	tb.Cleanup(storage.Close)
	hub.URL, hub.storageURL = front.URL, storage.URL
	tb.Setenv("HF_ENDPOINT", hub.URL)
	tb.Setenv("HF_HOME", tb.TempDir())
	tb.Setenv("DOCMT_CACHE", tb.TempDir())
	for _, name := range []string{"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"} {
		tb.Setenv(name, "")
	}
	return hub
}

// Publish adds a model, or replaces it with a new revision.
func (h *Hub) Publish(id string, files Files) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.models[id] = files
}

// Intercept sets the interceptor. nil removes it.
func (h *Hub) Intercept(intercept Interceptor) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.intercept = intercept
}

// Fail makes every answer the given status.
func (h *Hub) Fail(status int) {
	h.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(status)
		return true
	})
}

// TakeRequests returns the requests that came since the last call.
func (h *Hub) TakeRequests() []*http.Request {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	requests := h.requests
	h.requests = nil
	return requests
}

// IsStorage reports whether a request came to the server that holds the weights.
func (h *Hub) IsStorage(r *http.Request) bool { return "http://"+r.Host == h.storageURL }

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id, rest, _ := strings.Cut(r.URL.Path[1:], "/resolve/")
	revision, name, _ := strings.Cut(rest, "/")
	h.mutex.Lock()
	h.requests = append(h.requests, r.Clone(r.Context()))
	files, intercept := h.models[id], h.intercept
	h.mutex.Unlock()

	content, exists := files[name]
	switch {
	case intercept != nil && intercept(w, r):
	case files == nil:
		w.WriteHeader(http.StatusUnauthorized)
	case !exists || (revision != "main" && revision != files.Commit()):
		w.WriteHeader(http.StatusNotFound)
	case h.IsStorage(r):
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
	case slices.Contains([]string{"model.safetensors", "pytorch_model.bin"}, name):
		w.Header().Set("X-Repo-Commit", files.Commit())
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		http.Redirect(w, r, h.storageURL+"/"+id+"/resolve/"+files.Commit()+"/"+name, http.StatusFound)
	default:
		w.Header().Set("X-Repo-Commit", files.Commit())
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
	}
}
