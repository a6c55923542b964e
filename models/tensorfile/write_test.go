package tensorfile

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func constant(data []byte) func() ([]byte, error) {
	return func() ([]byte, error) { return data, nil }
}

func TestWriteRoundTripsInOrderAndAligned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metadata := rapid.MapOfN(rapid.String(), rapid.String(), 1, 3).Draw(t, "metadata")
		want := map[string]Tensor{}
		var entries []Entry
		var section []byte
		for _, name := range rapid.SliceOfNDistinct(rapid.String(), 0, 5, rapid.ID).Draw(t, "names") {
			dtype := rapid.SampledFrom([]DType{F32, I8, U8, BF16, I64}).Draw(t, "dtype")
			shape := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 3).Draw(t, "shape")
			size, err := byteSize(dtype, shape)
			require.NoError(t, err)
			data := rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "data")
			entries = append(entries, Entry{Name: name, DType: dtype, Shape: shape, Data: constant(data)})
			want[name] = Tensor{DType: dtype, Shape: shape, Data: data}
			section = append(section, data...)
		}

		var out bytes.Buffer
		require.NoError(t, Write(&out, metadata, entries))
		assert.True(t, bytes.HasSuffix(out.Bytes(), section))
		assert.Zero(t, (out.Len()-len(section))%Alignment)

		file, err := parse(out.Bytes())
		require.NoError(t, err)
		assert.Equal(t, metadata, file.Metadata)
		got := map[string]Tensor{}
		for _, name := range file.Names() {
			got[name], _ = file.Tensor(name)
		}
		assert.Equal(t, want, got)
	})
}

func TestWriteRefusesBadEntries(t *testing.T) {
	good := Entry{Name: "a", DType: U8, Data: constant([]byte{1})}
	failing := func() ([]byte, error) { return nil, errors.New("no source") }
	tests := map[string][]Entry{
		`"a": the name is taken`:            {good, good},
		`"__metadata__": the name is taken`: {{Name: metadataKey, DType: U8}},
		"takes 4 bytes, not 1":              {{Name: "a", DType: F32, Data: good.Data}},
		"impossible shape":                  {{Name: "a", DType: U8, Shape: []int{-1}}},
		`"a": no source`:                    {{Name: "a", DType: U8, Data: failing}},
	}
	for cause, entries := range tests {
		assert.ErrorContains(t, Write(io.Discard, nil, entries), cause)
	}
}
