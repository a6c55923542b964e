package main

import (
	"context"
	"io"
	"sync"
)

// interruptible returns a reader that gives up when ctx ends, so that Ctrl-C stops a command
// that is waiting for input. It leaves source alone until the first Read.
func interruptible(ctx context.Context, source io.Reader) io.Reader {
	return lazyReader(sync.OnceValue(func() io.Reader {
		reader, writer := io.Pipe()
		context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(writer, source)
			writer.CloseWithError(err)
		}()
		return reader
	}))
}

type lazyReader func() io.Reader

func (open lazyReader) Read(p []byte) (int, error) { return open().Read(p) }
