package server

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"
)

// Limits bound what clients can make a server hold. A zero stands for the default.
type Limits struct {
	// MaxBody is the size in bytes of the largest request.
	MaxBody int64
	// MaxRequests is how many translations may be in progress at once.
	MaxRequests int
	// MaxStored is how many bytes of translated files are kept for download.
	MaxStored int64
	// Timeout is how long a translation may take.
	Timeout time.Duration
}

// DefaultLimits have room for a novel, or a report full of photographs.
var DefaultLimits = Limits{MaxBody: 32 << 20, MaxRequests: 256, MaxStored: 256 << 20, Timeout: 30 * time.Minute}

const (
	maxTexts        = 10_000
	maxAlternatives = 10
	// smallBody is the size of the largest request that cannot take much memory.
	smallBody = 64 << 10
	// One in largeShare of the places in the queue is open to large requests.
	largeShare = 4
)

func (l Limits) complete() Limits {
	return Limits{
		MaxBody: cmp.Or(l.MaxBody, DefaultLimits.MaxBody), MaxRequests: cmp.Or(l.MaxRequests, DefaultLimits.MaxRequests),
		MaxStored: cmp.Or(l.MaxStored, DefaultLimits.MaxStored), Timeout: cmp.Or(l.Timeout, DefaultLimits.Timeout),
	}
}

func tooLarge(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, "the request is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

// queue counts the requests in progress. Large ones may take only some of the places, which bounds
// memory and leaves room for small ones.
type queue struct {
	all, large *semaphore.Weighted
}

func newQueue(places int) *queue {
	return &queue{all: semaphore.NewWeighted(int64(places)), large: semaphore.NewWeighted(int64(max(places/largeShare, 1)))}
}

// enter takes a place for r, or fails at once.
func (q *queue) enter(r *http.Request) (leave func(), err error) {
	var large int64
	// Any upload counts, since a small file may unpack into a large one.
	if r.ContentLength < 0 || r.ContentLength > smallBody || strings.HasPrefix(mediaType(r), "multipart/") {
		large = 1
	}
	if q.all.TryAcquire(1) {
		if q.large.TryAcquire(large) {
			return func() { q.large.Release(large); q.all.Release(1) }, nil
		}
		q.all.Release(1)
	}
	return nil, refuse(http.StatusTooManyRequests, "the server is busy with as many requests as it takes: try again soon")
}
