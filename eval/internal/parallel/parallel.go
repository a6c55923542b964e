// Package parallel spreads independent pieces of work over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns work(0) to work(n-1), computed on all cores.
func Map[T any](ctx context.Context, n int, work func(i int) T) ([]T, error) {
	results := make([]T, n)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(taken.Add(1)); i <= n && ctx.Err() == nil; i = int(taken.Add(1)) {
				results[i-1] = work(i - 1)
			}
		})
	}
	workers.Wait()
	return results, ctx.Err()
}
