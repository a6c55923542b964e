// Package docmt translates whole documents and scores translations.
package docmt

import (
	"context"
	"errors"

	"docmt/context/system"
)

// Options describe a translation system. Only From and To are needed.
type Options struct {
	From, To string
	Model    string
	Raw      bool
}

// Translator is an assembled system.
type Translator struct {
	system.System
	options Options
}

// Open assembles the system that options describe.
func Open(_ context.Context, _ Options) (*Translator, error) {
	return nil, errors.New("no engine is built in yet")
}

// Close releases the system's models and threads.
func (t *Translator) Close() error { return nil }
