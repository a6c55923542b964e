//go:build !gpu

package cuda

import "docmt/internal/graph"

// Find returns ErrNotBuilt.
func Find() (string, error) { return "", ErrNotBuilt }

// Open returns ErrNotBuilt.
func Open(int, graph.Type) ([]graph.Device, error) { return nil, ErrNotBuilt }
