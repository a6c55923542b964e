package server

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABodyOverTheLimitIsRefused(t *testing.T) {
	s := newTestServer(t, Config{Limits: Limits{MaxBody: 1024}})
	r := s.text(strings.Repeat("a", 1024))
	assert.Contains(t, refusal(t, s.do(r), http.StatusRequestEntityTooLarge), "1.0 KiB")
	r.ContentLength = -1
	refusal(t, s.do(r), http.StatusRequestEntityTooLarge)
}

// start returns when r has gone as far as it can.
func (s testServer) start(r *http.Request) <-chan *httptest.ResponseRecorder {
	answer := make(chan *httptest.ResponseRecorder, 1)
	go func() { answer <- s.do(r) }()
	synctest.Wait()
	return answer
}

func TestLargeRequestsLeaveRoomForSmallOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, large := newTestServer(t, Config{Limits: Limits{MaxRequests: 2}}), "Wait.&padding="+strings.Repeat("a", smallBody)
		first := s.start(s.text(large))
		refusal(t, s.do(s.text(large)), http.StatusTooManyRequests)
		second := s.start(s.text("Wait."))
		busy := s.do(s.text("Hi."))
		refusal(t, busy, http.StatusTooManyRequests)
		assert.NotEmpty(t, busy.Header().Get("Retry-After"))
		assert.Equal(t, http.StatusOK, s.get("/health").Code)

		close(s.release)
		assert.Equal(t, []int{200, 200, 200}, []int{(<-first).Code, (<-second).Code, s.do(s.text(large)).Code})
	})
}

func TestBooksWaitTheirTurnAndSentencesDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, padding := newTestServer(t, Config{}), strings.Repeat("+", heaviestRequest)
		var answers []<-chan *httptest.ResponseRecorder
		for range largeWorkspace / heaviestRequest {
			answers = append(answers, s.start(s.text("Wait."+padding)))
		}
		next := s.start(s.text("Hi." + padding))
		assert.Empty(t, next)
		assert.Equal(t, http.StatusOK, s.do(s.text("Hi.")).Code)

		close(s.release)
		for _, answer := range append(answers, next) {
			assert.Equal(t, http.StatusOK, (<-answer).Code)
		}
	})
}

func TestAPanicFailsOneRequest(t *testing.T) {
	s := newTestServer(t, Config{})
	refusal(t, s.post("/page/translate", "source=en&target=de&compare=1&q=Panic."), http.StatusInternalServerError)
}

func TestATranslationTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, Config{Limits: Limits{Timeout: time.Minute}})
		assert.Contains(t, refusal(t, s.do(s.text("Wait.")), http.StatusGatewayTimeout), "1m0s")
	})
}

// pipeListener lets a real server run on a test's clock.
type pipeListener struct {
	connections chan net.Conn
	closing     sync.Once
}

func (l *pipeListener) Accept() (net.Conn, error) {
	if connection, open := <-l.connections; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (l *pipeListener) Close() error {
	l.closing.Do(func() { close(l.connections) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

// serve returns a function that sends a request on a new connection, and one that stops the server.
func (s testServer) serve() (send func(*http.Request) net.Conn, stop func() <-chan error) {
	listener, ended := &pipeListener{connections: make(chan net.Conn)}, make(chan error, 1)
	ctx, cancel := context.WithCancel(s.t.Context())
	go func() { ended <- s.Serve(ctx, listener) }()
	return func(r *http.Request) net.Conn {
			client, server := net.Pipe()
			s.t.Cleanup(func() { client.Close() })
			listener.connections <- server
			require.NoError(s.t, r.Write(client))
			synctest.Wait()
			return client
		}, func() <-chan error {
			cancel()
			synctest.Wait()
			return ended
		}
}

func readStatus(t *testing.T, connection net.Conn) int {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(t, err)
	return response.StatusCode
}

func TestAClientThatLeavesEndsItsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, Config{Limits: Limits{MaxRequests: 1}})
		send, stop := s.serve()
		leaving := send(s.text("Wait."))
		assert.Equal(t, http.StatusTooManyRequests, s.do(s.text("Hi.")).Code)
		require.NoError(t, leaving.Close())
		synctest.Wait()
		assert.Equal(t, http.StatusOK, s.do(s.text("Hi.")).Code)
		assert.NoError(t, <-stop())
	})
}

func TestShutdown(t *testing.T) {
	for name, finishes := range map[string]bool{"lets a request finish": true, "cuts off one that does not": false} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, want := newTestServer(t, Config{}), http.StatusServiceUnavailable
				send, stop := s.serve()
				client := send(s.text("Wait."))
				time.Sleep(2 * transferTimeout) // which is no limit on translating
				stopped := stop()
				assert.Empty(t, stopped)
				if finishes {
					want = http.StatusOK
					close(s.release)
				}
				assert.Equal(t, want, readStatus(t, client))
				assert.NoError(t, <-stopped)
			})
		})
	}
}
