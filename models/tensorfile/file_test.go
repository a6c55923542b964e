package tensorfile

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scripts/tensorfile_fixtures.py writes the same tensors to each of these.
var fixtures = []string{"model.safetensors", "zip.bin", "protocol4.bin", "legacy.bin"}

func fixture(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return data
}

func TestOpenReadsWhatPyTorchWrote(t *testing.T) {
	values := []float32{1.5, -2, 0x1p-20, float32(math.Inf(1))}
	tensors := []struct {
		name   string
		dtype  DType
		shape  []int
		values []float32
	}{
		{"matrix", F32, []int{2, 3}, []float32{0, 1, 2, 3, 4, 5}},
		{"tied", F32, []int{2, 3}, []float32{0, 1, 2, 3, 4, 5}},
		{"transposed", F32, []int{3, 2}, []float32{0, 3, 1, 4, 2, 5}},
		{"row", F32, []int{3}, []float32{3, 4, 5}},
		{"column", F32, []int{2}, []float32{1, 4}},
		{"permuted", F32, []int{2, 2, 2}, []float32{0, 2, 4, 6, 1, 3, 5, 7}},
		{"parameter", F32, []int{4}, values},
		{"half", F16, []int{4}, values},
		{"bfloat", BF16, []int{4}, values},
		{"double", F64, []int{4}, values},
		{"scalar", F32, []int{}, []float32{7}},
		{"empty", F32, []int{0, 3}, []float32{}},
	}
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			file, err := Open(filepath.Join("testdata", name))
			require.NoError(t, err)
			assert.Len(t, file.Names(), len(tensors)+1)
			for _, want := range tensors {
				tensor, ok := file.Tensor(want.name)
				require.True(t, ok, want.name)
				got, err := tensor.Float32()
				require.NoError(t, err)
				assert.Equal(t, want.dtype, tensor.DType, want.name)
				assert.Equal(t, want.shape, tensor.Shape, want.name)
				assert.Equal(t, want.values, got, want.name)
			}
			positions, _ := file.Tensor("positions")
			_, err = positions.Float32()
			assert.ErrorContains(t, err, "I64")

			require.NoError(t, file.Close())
			assert.NoError(t, file.Close())
			_, ok := file.Tensor("matrix")
			assert.False(t, ok)
		})
	}
}

func TestFloat32CopiesOnlyUnalignedData(t *testing.T) {
	values := []float32{1, 2}
	aligned, err := Tensor{DType: F32, Data: Bytes(values)}.Float32()
	require.NoError(t, err)
	assert.Same(t, &values[0], &aligned[0])

	shifted := Bytes(make([]float32, 3))[1:9]
	copy(shifted, Bytes(values))
	unaligned, err := Tensor{DType: F32, Data: shifted}.Float32()
	require.NoError(t, err)
	assert.Equal(t, values, unaligned)
}

func safetensors(header string, dataBytes int) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + string(make([]byte, dataBytes))
}

func TestOpenNamesTheFileAndTheCause(t *testing.T) {
	const a = `"a":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}`
	const legacy = "\x80\x02" + legacyMagic + "."
	tests := []struct{ name, content, cause string }{
		{"empty", "", "empty"},
		{"web page", "<!DOCTYPE html><html>", "neither"},
		{"lfs pointer", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{"huge header", "\xff\xff\xff\xff\xff\xff\xff\xff{", "over the limit"},
		{"bad json", safetensors(`{"a"`, 0), "not valid JSON"},
		{"repeated name", safetensors("{"+a+","+a+"}", 4), "twice"},
		{"short data", safetensors("{"+a+"}", 3), "cut short"},
		{"spare data", safetensors("{"+a+"}", 6), "2 bytes follow"},
		{"gap", safetensors(`{"a":{"dtype":"U8","shape":[1],"data_offsets":[1,2]}}`, 2), "gap"},
		{"overlap", safetensors(`{`+a+`,"b":{"dtype":"U8","shape":[1],"data_offsets":[3,4]}}`, 4), "overlaps"},
		{"wrong size", safetensors(`{"a":{"dtype":"F32","shape":[2],"data_offsets":[0,4]}}`, 4), "takes 8 bytes"},
		{"no shape", safetensors(`{"a":{"dtype":"F32","data_offsets":[0,4]}}`, 4), "needs a shape"},
		{"unknown type", safetensors(`{"a":{"dtype":"Q4","shape":[],"data_offsets":[0,4]}}`, 4), `"Q4"`},
		{"overflow", safetensors(`{"a":{"dtype":"U8","shape":[4294967296,4294967296],"data_offsets":[0,0]}}`, 0), "impossible shape"},
		{"metadata not text", safetensors(`{"__metadata__":{"a":1}}`, 0), "__metadata__"},
		{"unknown class", string(fixture(t, "class.bin")), "argparse.Namespace"},
		{"nested dict", string(fixture(t, "nested.bin")), "state_dict"},
		{"pickle claims 4 GB", legacy + "X\xff\xff\xff\xff.", "cut short"},
		{"pickle claims a huge frame", legacy + "\x95\x00\x00\x00\x00\x00\x01\x00\x00.", "damaged"},
		{"pickle key without value", legacy + "}(Nu.", "malformed pickle"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "weights")
			require.NoError(t, os.WriteFile(path, []byte(test.content), 0o600))
			_, err := Open(path)
			require.ErrorContains(t, err, path)
			assert.Contains(t, err.Error()[len(path):], test.cause)
		})
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, name := range fixtures {
		data := fixture(t, name)
		for length := range data {
			_, err := parse(data[:length])
			require.Error(t, err, "%s cut to %d bytes", name, length)
		}
	}
}

func TestStridedViewStaysInsideItsStorage(t *testing.T) {
	tests := map[string]struct {
		offset         int
		shape, strides []int
	}{
		"offset past the end":     {6, []int{1}, []int{1}},
		"last element outside":    {1, []int{2, 3}, []int{3, 1}},
		"negative stride":         {5, []int{2}, []int{-1}},
		"overflowing stride":      {0, []int{3}, []int{math.MaxInt}},
		"a stride is missing":     {0, []int{2, 3}, []int{1}},
		"larger than its storage": {0, []int{1 << 30}, []int{0}},
	}
	for name, test := range tests {
		_, err := stridedView(U8, make([]byte, 6), test.offset, test.shape, test.strides)
		assert.Error(t, err, name)
	}
}

// fuzzParse checks that whatever is accepted holds as many bytes as its shapes say.
func fuzzParse(f *testing.F, seeds ...string) {
	f.Helper()
	for _, name := range seeds {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parse(data)
		if err != nil {
			return
		}
		for _, name := range file.Names() {
			tensor, _ := file.Tensor(name)
			size, err := byteSize(tensor.DType, tensor.Shape)
			require.NoError(t, err)
			require.Len(t, tensor.Data, size)
		}
	})
}

func FuzzSafetensors(f *testing.F) { fuzzParse(f, "model.safetensors") }

func FuzzTorch(f *testing.F) { fuzzParse(f, "zip.bin", "protocol4.bin", "legacy.bin") }
