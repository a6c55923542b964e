// Package ranks lets the processes that mpirun or srun has started work together. It loads MPI at
// run time, and only in such a process.
package ranks

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
)

// Group is the processes of one job. All of them must call its methods in the same order, and none
// after one has failed. A nil Group is a process that works alone.
type Group struct {
	link       link
	rank, size int
	// localRank counts the earlier ranks on this machine, and sharers all that have its cores.
	localRank, sharers int
}

// link holds MPI's collective operations. Each returns when it is done or ctx has ended.
type link interface {
	sum32(ctx context.Context, values []float32) error
	sum64(ctx context.Context, values []float64) error
	broadcast(ctx context.Context, data []byte, from int) error
	gather(ctx context.Context, own, all []byte) error
	finalize()
}

// Join returns the group that this process was started in, if all its ranks name the same task.
// Otherwise, and without a launcher, it returns nil.
func Join(ctx context.Context, task string) (*Group, error) {
	launched := findLaunch(ctx)
	if launched.size < 2 {
		return nil, nil
	}
	g, err := connect(launched.libraries)
	if err == nil && g.size != launched.size {
		err = fmt.Errorf("the MPI library counts %d: it must be the launcher's own", g.size)
	}
	if err != nil {
		return nil, fmt.Errorf("this is one of %d ranks, but %w; %s names the library, or is %q for processes that work alone",
			launched.size, err, Variable, off)
	}
	same, err := g.meet(ctx, task)
	if err != nil {
		return nil, err
	}
	if !same {
		g.Leave()
		return nil, nil
	}
	return g, nil
}

// meet finds the ranks that share this one's machine and cores, and whether all share its task.
func (g *Group) meet(ctx context.Context, task string) (sameTask bool, err error) {
	const part = sha256.Size
	host, err := os.Hostname()
	if err != nil {
		return false, err
	}
	var own []byte
	for _, fact := range []string{task, host, allowedCores()} {
		sum := sha256.Sum256([]byte(fact))
		own = append(own, sum[:]...)
	}
	all := make([]byte, g.size*len(own))
	if err := g.link.gather(ctx, own, all); err != nil {
		return false, err
	}
	for rank, other := range slices.Collect(slices.Chunk(all, len(own))) {
		if !bytes.Equal(other[:part], own[:part]) {
			return false, nil
		}
		if rank < g.rank && bytes.Equal(other[:2*part], own[:2*part]) {
			g.localRank++
		}
		if bytes.Equal(other, own) {
			g.sharers++
		}
	}
	return true, nil
}

// Leave ends a job that went well. A rank that failed must exit without it: the others may be
// waiting for it, and the launcher then ends them.
func (g *Group) Leave() {
	if g != nil {
		g.link.finalize()
	}
}

type contextKey struct{}

// WithContext returns a context whose work is shared in the group.
func (g *Group) WithContext(ctx context.Context) context.Context {
	return context.WithValue(ctx, contextKey{}, g)
}

// Of returns the group that shares the work of ctx.
func Of(ctx context.Context) *Group {
	g, _ := ctx.Value(contextKey{}).(*Group)
	return g
}

// Rank is this process's number, from 0.
func (g *Group) Rank() int { return g.orAlone().rank }

// Leads reports whether this is rank 0.
func (g *Group) Leads() bool { return g.Rank() == 0 }

// Size is the number of ranks.
func (g *Group) Size() int { return g.orAlone().size }

// LocalRank is this process's number among those on its machine.
func (g *Group) LocalRank() int { return g.orAlone().localRank }

// Sharers is the number of ranks that run on the same cores as this one, itself included.
func (g *Group) Sharers() int { return g.orAlone().sharers }

func (g *Group) orAlone() Group {
	if g == nil {
		return Group{size: 1, sharers: 1}
	}
	return *g
}

// Sum replaces a few numbers with their sums over all ranks. It sleeps while it waits for those.
func (g *Group) Sum(ctx context.Context, values []float64) error {
	if g == nil {
		return nil
	}
	return g.link.sum64(ctx, values)
}

// SumBulk is Sum for up to 2 GiB, when the ranks have just met. It keeps a core busy.
func (g *Group) SumBulk(ctx context.Context, values []float32) error {
	if g == nil {
		return nil
	}
	return g.link.sum32(ctx, values)
}

// Meet returns once every rank has called it.
func (g *Group) Meet(ctx context.Context) error { return g.Sum(ctx, make([]float64, 1)) }

// Everywhere reports whether something holds on every rank.
func (g *Group) Everywhere(ctx context.Context, holds bool) (bool, error) {
	count := make([]float64, 1)
	if holds {
		count[0] = 1
	}
	err := g.Sum(ctx, count)
	return int(count[0]) == g.Size(), err
}

// Copy fills data with the leader's bytes.
func (g *Group) Copy(ctx context.Context, data []byte) error {
	if g == nil {
		return nil
	}
	return g.link.broadcast(ctx, data, 0)
}

// Tell gives every rank the value that one of them has. It is a pointer, and travels as JSON.
func (g *Group) Tell(ctx context.Context, from int, value any) error {
	if g == nil {
		return nil
	}
	data, err := json.Marshal(value)
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	if err := errors.Join(err, g.link.broadcast(ctx, length, from)); err != nil {
		return err
	}
	if g.rank != from {
		data = make([]byte, binary.LittleEndian.Uint64(length))
	}
	if err := g.link.broadcast(ctx, data, from); err != nil || g.rank == from {
		return err
	}
	return json.Unmarshal(data, value)
}
