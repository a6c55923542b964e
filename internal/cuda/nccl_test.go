//go:build gpu

package cuda

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/graph"
)

// twins is rank 0 of some ranks that all do the same.
type twins int

func (twins) Rank() int                                              { return 0 }
func (n twins) Size() int                                            { return int(n) }
func (twins) Copy(context.Context, []byte) error                     { return nil }
func (twins) Everywhere(_ context.Context, holds bool) (bool, error) { return holds, nil }

func TestAnExchangeSumsWhatTheQueuedOpsLeave(t *testing.T) {
	if _, err := Find(); err != nil {
		t.Fatal(err)
	} else if _, err := loadNCCL(); err != nil {
		t.Skip(err)
	}
	device, ranks := open(t, graph.Float32), float32(1) // a real NCCL would wait for any others
	if strings.Contains(device.gpu.name, "emulated") {
		ranks = 3
	}
	sums, err := device.OpenExchange(t.Context(), twins(ranks))
	require.NoError(t, err)
	defer sums.Close()

	small, large := floats(t, device, 1, 2, 3, 4), floats(t, device, make([]float32, bucketBytes/floatBytes)...)
	require.NoError(t, device.Run(graph.Add{A: 10}, []graph.Tensor{small, {}}, []graph.Tensor{small}))
	sums.Start(small)
	assert.NotEmpty(t, device.queue, "a small tensor waits for more")
	sums.Start(large)
	assert.Empty(t, device.queue, "a full bucket leaves at once")
	require.NoError(t, sums.Finish(t.Context()))
	assert.Equal(t, []float32{10 * ranks, 20 * ranks, 30 * ranks, 40 * ranks}, valuesOf(small))
}
