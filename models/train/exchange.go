package train

import (
	"context"

	"github.com/rs/zerolog"

	"docmt/internal/graph"
	"docmt/internal/ranks"
)

// openExchange connects the devices directly if all of them can be, and otherwise through MPI.
func openExchange(ctx context.Context, device graph.Device, group *ranks.Group) (graph.Exchange, error) {
	exchanger, direct := device.(graph.Exchanger)
	direct, err := group.Everywhere(ctx, direct)
	if err != nil {
		return nil, err
	}
	if direct {
		exchange, err := exchanger.OpenExchange(ctx, group)
		if err == nil || ctx.Err() != nil {
			return exchange, err
		}
		zerolog.Ctx(ctx).Warn().Msgf("gradients go through the host, which is slower: %v", err)
	}
	return &hostExchange{group: group}, nil
}

// bucketValues is how many values go in one message: enough to hide its latency, in little memory.
const bucketValues = 1 << 20

// hostExchange sums through MPI. It waits for the end of the backward pass, which on a CPU leaves
// no core free to work beside it.
type hostExchange struct {
	group   *ranks.Group
	started []graph.Tensor
	// bucket holds the values of parts, each at most a bucket long.
	bucket []float32
	parts  []graph.Tensor
}

func (e *hostExchange) Start(t graph.Tensor) { e.started = append(e.started, t) }

func (e *hostExchange) Finish(ctx context.Context) error {
	if e.bucket == nil {
		e.bucket = make([]float32, 0, bucketValues)
	}
	for _, t := range e.started {
		for first, size := 0, t.Rows*t.Width; first < size; {
			filled := len(e.bucket)
			part := reshape(t, first, 1, min(size-first, bucketValues-filled))
			e.bucket, e.parts, first = e.bucket[:filled+part.Width], append(e.parts, part), first+part.Width
			part.Data.Read(graph.Bytes(e.bucket[filled:]))
			if len(e.bucket) < bucketValues {
				continue
			}
			if err := e.flush(ctx); err != nil {
				return err
			}
		}
	}
	e.started = e.started[:0]
	return e.flush(ctx)
}

func (e *hostExchange) flush(ctx context.Context) error {
	if err := e.group.SumBulk(ctx, e.bucket); err != nil {
		return err
	}
	sums := e.bucket
	for _, part := range e.parts {
		part.Data.Write(graph.Bytes(sums[:part.Width]))
		sums = sums[part.Width:]
	}
	e.bucket, e.parts = e.bucket[:0], e.parts[:0]
	return nil
}

func (e *hostExchange) Close() {}
