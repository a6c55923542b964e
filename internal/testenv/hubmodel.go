package testenv

import (
	"errors"
	"testing"

	"docmt/models/hub"
)

// HubModel returns the folder of a real model, which it downloads into the user's cache once.
// It skips the test under -short, and when the hub cannot serve the model.
func HubModel(tb testing.TB, id string) string {
	tb.Helper()
	if testing.Short() {
		tb.Skipf("-short leaves out the real model %s", id)
	}
	client, err := hub.FromEnvironment()
	if err != nil {
		tb.Fatal(err)
	}
	snapshot, err := client.Get(tb.Context(), id)
	if errors.Is(err, hub.ErrRefused) || errors.Is(err, hub.ErrUnreachable) {
		tb.Skipf("the real model is absent: %v", err)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return snapshot.Dir
}
