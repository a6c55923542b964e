package server

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"
)

// noteList takes the warnings of one translation. They quote the client's text, so they go to the
// client and not into the server's log.
type noteList struct {
	mutex sync.Mutex
	notes []string
}

// capture returns a context whose logger writes to the list.
func (l *noteList) capture(ctx context.Context) context.Context {
	plain := zerolog.ConsoleWriter{Out: l, NoColor: true, PartsOrder: []string{zerolog.MessageFieldName}}
	return zerolog.New(plain).Level(zerolog.WarnLevel).WithContext(ctx)
}

// Write takes one line of the log.
func (l *noteList) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.notes = append(l.notes, strings.TrimSpace(string(line)))
	return len(line), nil
}

func (l *noteList) all() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.notes)
}

// withoutNotes is for a further pass over a document, which would only repeat them.
func withoutNotes(ctx context.Context) context.Context { return zerolog.Nop().WithContext(ctx) }
