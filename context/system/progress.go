package system

import "context"

type progressKey struct{}

// WithProgress returns a context under which Translate calls done, from any goroutine, whenever a
// model ends a sentence. That is an estimate of progress: a sentence may be decoded several times.
func WithProgress(ctx context.Context, done func()) context.Context {
	return context.WithValue(ctx, progressKey{}, done)
}

// Progress returns the function that WithProgress put in ctx, or one that does nothing.
func Progress(ctx context.Context) func() {
	if done, ok := ctx.Value(progressKey{}).(func()); ok {
		return done
	}
	return func() {}
}
