package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/testenv"
)

func TestServeRefusesBeforeLoadingAModel(t *testing.T) {
	inFolderWith(t, map[string]string{"none.txt": "# no keys yet\n\n"})
	for args, want := range map[string]string{
		"":                                     "say what to serve",
		"--pair en-pt-BR":                      "en:pt-BR",
		"--pair en-de --listen 5000":           "a host and a port",
		"--pair en-de --listen :5000":          "other machines can reach",
		"--pair en-de --api-key-file none.txt": "holds no API key",
		"--pair en-de --max-body lots":         "give a size",
		"--pair en-de --max-requests 0":        "above zero",
	} {
		code, _, stderr := runArguments(t, "", strings.Fields("serve "+args)...)
		assert.NotZero(t, code, args)
		assert.Contains(t, stderr, want, args)
	}
}

// startServer runs the command until the test ends, and returns its address.
func startServer(t *testing.T, args ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	logs, stderr := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer stderr.Close()
		code <- run(ctx, append([]string{"serve", "--listen=127.0.0.1:0"}, args...), nil, io.Discard, stderr)
	}()
	t.Cleanup(func() {
		stop()
		assert.Equal(t, exitSuccess, <-code)
	})
	for lines := bufio.NewScanner(logs); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, logs) }()
			return address
		}
		t.Log(lines.Text())
	}
	require.Fail(t, "the server did not start")
	return ""
}

func askServer(ctx context.Context, address string, parameters url.Values) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+"/translate?"+parameters.Encode(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var answer struct{ TranslatedText, Error string }
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer.TranslatedText + answer.Error, err
}

func TestConcurrentClientsGetWhatTheCommandWrites(t *testing.T) {
	model := testenv.HubModel(t, "google-t5/t5-small")
	inFolderWith(t, map[string]string{"keys.txt": "\uFEFF# ours\r\n sesame \r\n"})
	texts := []string{"The lamp is old. It still works.", "Can you help me?", "Tom read the letter twice."}
	address := startServer(t, "--pair=en-de,en-fr", "--model", model, "--threads=1", "--api-key-file=keys.txt")
	var clients sync.WaitGroup
	for _, to := range []string{"de", "fr"} {
		code, stdout, stderr := runArguments(t, strings.Join(texts, "\n\n"), "translate", "--lines", "--from=en", "--to", to, "--model", model, "--threads=1")
		require.Zero(t, code, stderr)
		for i, want := range strings.Split(stdout, "\n\n") {
			clients.Go(func() {
				got, err := askServer(t.Context(), address, url.Values{"q": {texts[i]}, "source": {"en"}, "target": {to}, "api_key": {"sesame"}})
				assert.NoError(t, err)
				assert.Equal(t, want, got)
			})
		}
	}
	clients.Wait()
}
