package server

import (
	"bytes"
	"context"

	"golang.org/x/sync/semaphore"
)

// A parsed document takes from ten to a thousand times its size in memory, until its format's limits
// stop it at about a megabyte of the densest markup.
const (
	heaviestRequest = 1 << 20
	largeWorkspace  = 4 * heaviestRequest
	smallWorkspace  = heaviestRequest
)

// workspace bounds the text that is being translated at once. Small requests have a part of their
// own, so that they never wait for a book.
type workspace struct {
	small, large *semaphore.Weighted
}

func newWorkspace() workspace {
	return workspace{small: semaphore.NewWeighted(smallWorkspace), large: semaphore.NewWeighted(largeWorkspace)}
}

// do waits until there is room for r, and then works on it.
func (w workspace) do(ctx context.Context, r *request, work func(context.Context, *request) (any, error)) (any, error) {
	part, weight := w.small, r.weight()
	if weight > smallBody {
		part = w.large
	}
	if err := part.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	defer part.Release(weight)
	return work(ctx, r)
}

// weight is the size of a request's documents. An archive may unpack to any size.
func (r *request) weight() int64 {
	const zipSignature = "PK"
	size := 0
	for _, text := range r.Q.texts {
		size += len(text)
	}
	if r.file != nil {
		if size += len(r.file.bytes); bytes.HasPrefix(r.file.bytes, []byte(zipSignature)) {
			size = heaviestRequest
		}
	}
	return int64(min(size, heaviestRequest))
}
