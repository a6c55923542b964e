package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
)

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
	root     = "http://localhost:5000"
)

// shouter translates into capitals. Some sentences have a meaning of their own: see translate.
type shouter struct {
	system.System
	blind bool
	// release ends the wait of "Wait.".
	release chan struct{}
}

func (s shouter) Translate(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	results := make([][]system.Translation, len(passages))
	for i, passage := range passages {
		for k, source := range passage.Source {
			text, err := s.translate(ctx, source, len(passage.Context)+k)
			if err != nil {
				return nil, err
			}
			hypotheses := system.Translation{{Text: text}, {Text: strings.ToLower(text)}, {Text: text}}
			results[i] = append(results[i], hypotheses[:min(max(search.NBest, 1), len(hypotheses))])
		}
	}
	return results, nil
}

func (s shouter) translate(ctx context.Context, source string, before int) (string, error) {
	switch source {
	case "Count.":
		if s.blind {
			before = 0
		}
		return fmt.Sprintf("AFTER %d.", before), nil
	case "Warn sesame.":
		zerolog.Ctx(ctx).Warn().Str("text", source).Msg("check this")
	case "Fail.":
		return "", errors.New("the device is on fire")
	case "Panic.":
		panic("the device is gone")
	case "Wait.":
		select {
		case <-s.release:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return strings.ToUpper(source), nil
}

type testServer struct {
	*Server
	t       *testing.T
	release chan struct{}
}

// newTestServer serves en-de, which uses context, and en-fr and ru-de, which do not.
func newTestServer(t *testing.T, config Config) testServer {
	t.Helper()
	release := make(chan struct{})
	blind := shouter{blind: true, release: release}
	config.Pairs = []Pair{{"en", "de", shouter{release: release}, blind}, {"en", "fr", blind, nil}, {"ru", "de", blind, nil}}
	s, err := New(config)
	require.NoError(t, err)
	return testServer{s, t, release}
}

func (s testServer) request(method, path, contentType, body string) *http.Request {
	r := httptest.NewRequestWithContext(s.t.Context(), method, root+path, strings.NewReader(body))
	r.Header.Set("Content-Type", contentType)
	return r
}

func (s testServer) do(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func (s testServer) get(path string) *httptest.ResponseRecorder {
	return s.do(s.request(http.MethodGet, path, "", ""))
}

// post sends JSON if the body looks like it, and otherwise a form.
func (s testServer) post(path, body string) *httptest.ResponseRecorder {
	if strings.ContainsAny(body[:min(len(body), 1)], "{[") {
		return s.do(s.request(http.MethodPost, path, jsonType, body))
	}
	return s.do(s.request(http.MethodPost, path, formType, body))
}

// text asks for one English text in German.
func (s testServer) text(q string) *http.Request {
	return s.request(http.MethodPost, "/translate", formType, "source=en&target=de&q="+q)
}

// upload sends a file, with fields such as "source=en".
func (s testServer) upload(path, name, content string, fields ...string) *httptest.ResponseRecorder {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, field := range fields {
		key, value, _ := strings.Cut(field, "=")
		require.NoError(s.t, form.WriteField(key, value))
	}
	file, err := form.CreateFormFile("file", name)
	require.NoError(s.t, err)
	_, err = file.Write([]byte(content))
	require.NoError(s.t, errors.Join(err, form.Close()))
	return s.do(s.request(http.MethodPost, path, form.FormDataContentType(), body.String()))
}

func decode[T any](t *testing.T, w *httptest.ResponseRecorder, status int) (value T) {
	t.Helper()
	require.Equal(t, status, w.Code, w.Body.String())
	require.Equal(t, "application/json", w.Header().Get("Content-Type"))
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &value))
	return value
}

// refusal returns the message of an answer that must be an error with that status.
func refusal(t *testing.T, w *httptest.ResponseRecorder, status int) string {
	t.Helper()
	answer := decode[map[string]string](t, w, status)
	require.Len(t, answer, 1)
	return answer["error"]
}
