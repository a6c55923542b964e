// Package server answers LibreTranslate's HTTP API, and serves a page for translating by hand.
//
// Each request is translated as documents of its own, so no context passes between requests.
// Batching them together is left to the systems, which do it for any concurrent calls.
package server

import (
	"cmp"
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/rs/zerolog"
)

// Config describes a server. Only Pairs is needed.
type Config struct {
	Pairs []Pair
	// Keys, if there are any, are the API keys of which a client must send one.
	Keys []string
	// Hosts are the names, besides localhost and IP addresses, that a server without keys answers to.
	Hosts []string
	// Origins are the web sites whose scripts may call the server. "*" stands for all.
	Origins []string
	Limits
}

const (
	headerTimeout = 10 * time.Second
	// transferTimeout is how long a client has to send a body, and again to take the answer.
	transferTimeout = 5 * time.Minute
	idleTimeout     = time.Minute
	maxHeaderBytes  = 64 << 10
	// shutdownGrace is how long requests may go on once the server is told to stop, and
	// farewellGrace how long those that did not finish have to say so.
	shutdownGrace = 20 * time.Second
	farewellGrace = 2 * time.Second
)

// Server is an http.Handler. It logs to the zerolog logger of each request's context, and never
// logs a key, a text or a file name.
type Server struct {
	pairs     pairList
	limits    Limits
	access    *access
	queue     *queue
	workspace workspace
	files     *fileStore
	routes    *http.ServeMux
}

// New checks config and returns its server.
func New(config Config) (*Server, error) {
	pairs, err := newPairList(config.Pairs)
	if err != nil {
		return nil, err
	}
	access, err := newAccess(config)
	if err != nil {
		return nil, err
	}
	limits := config.complete()
	s := &Server{
		pairs: pairs, limits: limits, access: access,
		queue: newQueue(limits.MaxRequests), workspace: newWorkspace(), files: newFileStore(limits.MaxStored), routes: http.NewServeMux(),
	}
	s.route(http.MethodPost, "/translate", s.task(s.translate))
	s.route(http.MethodPost, "/translate_file", s.task(s.translateFile))
	s.route(http.MethodPost, "/detect", s.task(s.detect))
	s.route(http.MethodGet, "/download_file/{name}", s.downloadFile)
	s.route(http.MethodGet, "/languages", constant(pairs.describe()))
	s.route(http.MethodGet, "/frontend/settings", constant(s.frontendSettings()))
	s.route(http.MethodGet, "/health", constant(map[string]string{"status": "ok"}))
	s.routePage()
	s.routes.Handle("/", handler(func(http.ResponseWriter, *http.Request) error {
		return refuse(http.StatusNotFound, "there is nothing at this address")
	}))
	return s, nil
}

// route checks the method itself, because the router would not give its refusal as JSON.
func (s *Server) route(method, path string, handle handler) {
	s.routes.Handle(path, handler(func(w http.ResponseWriter, r *http.Request) error {
		if r.Method != method && (r.Method != http.MethodHead || method != http.MethodGet) {
			w.Header().Set("Allow", method)
			return refuse(http.StatusMethodNotAllowed, "this address takes %s requests", method)
		}
		return handle(w, r)
	}))
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	switch err := s.access.checkCaller(header, r); {
	case err != nil:
		writeError(w, r, err)
	case r.Method == http.MethodOptions:
		w.WriteHeader(http.StatusNoContent)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

// Serve answers on listener until ctx ends, and then lets the requests in progress finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	requests, endRequests := context.WithCancelCause(context.WithoutCancel(ctx))
	defer endRequests(nil)
	web := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: transferTimeout, WriteTimeout: transferTimeout,
		IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(zerolog.Ctx(ctx), "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	zerolog.Ctx(ctx).Info().Msgf("stopping: requests in progress have %s to finish", shutdownGrace)
	cutOff := time.AfterFunc(shutdownGrace, func() {
		endRequests(refuse(http.StatusServiceUnavailable, "the server is shutting down"))
	})
	defer cutOff.Stop()
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace+farewellGrace)
	defer cancel()
	if web.Shutdown(deadline) != nil {
		return web.Close()
	}
	return nil
}

// task makes a handler of work that needs a key, a place in the queue and a deadline.
func (s *Server) task(work func(context.Context, *request) (any, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength > s.limits.MaxBody {
			return tooLarge(s.limits.MaxBody)
		}
		leave, err := s.queue.enter(r)
		if err != nil {
			w.Header().Set("Retry-After", "1")
			return err
		}
		defer leave()
		r.Body = http.MaxBytesReader(w, r.Body, s.limits.MaxBody)
		parsed, err := readRequest(r, s.limits.MaxBody)
		if err != nil {
			return err
		}
		if err := s.access.checkKey(parsed.Key); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeoutCause(r.Context(), s.limits.Timeout,
			refuse(http.StatusGatewayTimeout, "the translation took longer than the limit of %s: send less at a time", s.limits.Timeout))
		defer cancel()
		answer, err := s.workspace.do(parsed.notes.capture(ctx), parsed, work)
		// Translating is no part of the client's time to take the answer.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTimeout))
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		writeJSON(w, http.StatusOK, answer)
		return nil
	}
}
