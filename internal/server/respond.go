package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/rs/zerolog"
)

// refusalError is a failure that the client is told about, with its status.
type refusalError struct {
	status  int
	message string
}

func (e refusalError) Error() string { return e.message }

func refuse(status int, format string, args ...any) error {
	return refusalError{status, fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

// missing has LibreTranslate's wording, which some clients look for.
func missing(parameter string) error {
	return badRequest("Invalid request: missing %s parameter", parameter)
}

// handler answers a request, or returns why it cannot.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, status := time.Now(), http.StatusOK
	if err := h(w, r); err != nil {
		status = writeError(w, r, err)
	}
	// The pattern stands for the address, which may hold a key or the secret of a download.
	zerolog.Ctx(r.Context()).Debug().Msgf("%s %s %d %s", r.Method, r.Pattern, status, time.Since(start).Round(time.Millisecond))
}

// constant answers with the same value every time.
func constant(value any) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		writeJSON(w, http.StatusOK, value)
		return nil
	}
}

// statusClientLeft is nginx's code for a request that nobody waits for any more.
const statusClientLeft = 499

// writeError returns the status that it sent. The cause of a fault of the server's own is only logged.
func writeError(w http.ResponseWriter, r *http.Request, err error) int {
	refusal, known := errors.AsType[refusalError](err)
	switch {
	case known:
	case r.Context().Err() != nil:
		refusal = refusalError{statusClientLeft, "the request was cancelled"}
	default:
		zerolog.Ctx(r.Context()).Error().Msgf("%s: %v", r.Pattern, err)
		refusal = refusalError{http.StatusInternalServerError, "the translation failed: the server's log says why"}
	}
	writeJSON(w, refusal.status, map[string]string{"error": refusal.message})
	return refusal.status
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // which fails only if the client has gone
}
