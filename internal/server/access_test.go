package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
)

func TestHosts(t *testing.T) {
	open, keyed := newTestServer(t, Config{Hosts: []string{"MT.example"}}), newTestServer(t, Config{Keys: []string{"k"}})
	for host, want := range map[string]int{
		"localhost": 200, "LOCALHOST.:5000": 200, "127.0.0.1:5000": 200, "[::1]:5000": 200, "mt.example:443": 200,
		"other.example": 403, "localhost.other.example": 403, "127.0.0.1.other.example": 403,
	} {
		r := open.request(http.MethodGet, "/languages", "", "")
		r.Host = host
		assert.Equal(t, want, open.do(r).Code, host)
		assert.Equal(t, http.StatusOK, keyed.do(r).Code, host)
	}
}

func TestOrigins(t *testing.T) {
	for _, c := range []struct {
		allowed, origin, site string
		status                int
		readable              bool
	}{
		{"https://app.example/", "", "", 200, false},
		{"https://app.example/", root, "same-origin", 200, false},
		{"https://app.example/", "https://app.example", "cross-site", 200, true},
		{"https://app.example/", "https://other.example", "cross-site", 403, false},
		{"https://app.example/", "http://localhost:8000", "same-site", 403, false},
		{"https://app.example/", "null", "", 403, false},
		{"*", "https://other.example", "cross-site", 200, true},
	} {
		s := newTestServer(t, Config{Origins: []string{c.allowed}})
		for method, status := range map[string]int{http.MethodPost: c.status, http.MethodOptions: http.StatusNoContent} {
			r := s.text("Hi.")
			r.Method = method
			r.Header.Set("Origin", c.origin)
			r.Header.Set("Sec-Fetch-Site", c.site)
			w := s.do(r)
			assert.Equal(t, status, w.Code, c.origin)
			assert.Equal(t, c.readable, w.Header().Get("Access-Control-Allow-Origin") != "", c.origin)
		}
	}
}

func TestKeys(t *testing.T) {
	s := newTestServer(t, Config{Keys: []string{"first", "second"}})
	for _, path := range []string{"/translate", "/translate_file", "/detect", "/page/translate"} {
		assert.Contains(t, refusal(t, s.post(path, "q=a"), http.StatusBadRequest), "missing api_key")
		assert.Equal(t, "Invalid API key", refusal(t, s.post(path, `{"api_key": "firs"}`), http.StatusForbidden))
	}
	assert.Equal(t, http.StatusOK, s.do(s.text("a&api_key=second")).Code)
	r := s.text("a")
	r.Header.Set("Authorization", "Bearer first")
	assert.Equal(t, http.StatusOK, s.do(r).Code)
}

func TestTheLogKeepsNoSecrets(t *testing.T) {
	var log strings.Builder
	s := newTestServer(t, Config{Keys: []string{"sesame"}})
	for _, r := range []*http.Request{
		s.request(http.MethodPost, "/translate?api_key=sesame&q=sesame&source=en&target=de", "", ""),
		s.request(http.MethodGet, s.link("sesame.txt", "a", "api_key=sesame"), "", ""),
		s.text("Warn+sesame.&api_key=sesame&alternatives=1"),
		s.text("Fail.&api_key=sesame"),
	} {
		s.do(r.WithContext(zerolog.New(&log).WithContext(t.Context())))
	}
	assert.Contains(t, log.String(), "/download_file/{name} 200")
	assert.Contains(t, log.String(), "the device is on fire")
	assert.NotContains(t, log.String(), "sesame")
}
