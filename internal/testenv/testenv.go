// Package testenv gives tests the real data and models that the repository does not hold.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns the path of rel under ../shared/data, beside the checkout.
// It skips the test when nothing is there.
func Shared(tb testing.TB, rel string) string {
	tb.Helper()
	path := filepath.Join(moduleRoot(tb), "..", "shared", "data", filepath.FromSlash(rel))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("real data is absent: %v", err)
	}
	return path
}

// startDir is the folder of the package under test, read before any test can leave it.
var startDir, errStartDir = os.Getwd()

func moduleRoot(tb testing.TB) string {
	tb.Helper()
	if errStartDir != nil {
		tb.Fatal(errStartDir)
	}
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Skipf("real data is absent: %s is not in a checkout", startDir)
	return ""
}
