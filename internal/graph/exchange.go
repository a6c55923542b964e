package graph

import "context"

// Exchange sums float32 tensors, in place, with their like in other processes.
type Exchange interface {
	// Start says that the ops given so far complete t. Its sum may be made beside later ones.
	// All processes must start their tensors in the same order.
	Start(t Tensor)
	// Finish waits for the sums of all that was started.
	Finish(ctx context.Context) error
	Close()
}

// Peers is what an Exchanger needs of the other processes in order to reach their devices.
type Peers interface {
	Rank() int
	Size() int
	// Copy fills data with the bytes that rank 0 has.
	Copy(ctx context.Context, data []byte) error
	// Everywhere reports whether something holds in every process.
	Everywhere(ctx context.Context, holds bool) (bool, error)
}

// Exchanger is a Device that can reach others of its kind without going through the host.
type Exchanger interface {
	// OpenExchange is called by all peers together, and fails on all or on none.
	OpenExchange(ctx context.Context, peers Peers) (Exchange, error)
}
