package tensorfile

import (
	"errors"
	"fmt"

	"github.com/nlpodyssey/gopickle/types"
)

// maxRank is above what PyTorch's own operators accept.
const maxRank = 64

// torchClasses are all that a checkpoint may name, besides gopickle's inert containers.
// gopickle's own pytorch package is not used because it copies every storage to the heap.
var torchClasses = map[string]any{
	"torch._utils._rebuild_tensor":    constructor(rebuildTensor),
	"torch._utils._rebuild_tensor_v2": constructor(rebuildTensor),
	"torch._utils._rebuild_parameter": constructor(rebuildParameter),
	"torch.BoolStorage":               Bool,
	"torch.ByteStorage":               U8,
	"torch.CharStorage":               I8,
	"torch.ShortStorage":              I16,
	"torch.IntStorage":                I32,
	"torch.LongStorage":               I64,
	"torch.HalfStorage":               F16,
	"torch.BFloat16Storage":           BF16,
	"torch.FloatStorage":              F32,
	"torch.DoubleStorage":             F64,
}

func findTorchClass(module, name string) (any, error) {
	if class, ok := torchClasses[module+"."+name]; ok {
		return class, nil
	}
	return nil, fmt.Errorf("refusing the Python class %q: only a state_dict of tensors can be read", module+"."+name)
}

// A constructor stands in for a Python function that a pickle calls.
type constructor func(args []any) (any, error)

func (c constructor) Call(args ...any) (any, error) { return c(args) }

// A storage is a run of elements that one or more tensors look into.
type storage struct {
	dtype DType
	size  int // in bytes, as the pickle declares it
	data  []byte
}

// storages are a checkpoint's storages by key.
type storages map[string]*storage

// load resolves the reference ("storage", class, key, device, elements[, view]).
func (s storages) load(id any) (any, error) {
	fields := tuple(id)
	if len(fields) < 5 || fields[0] != "storage" || (len(fields) > 5 && fields[5] != nil) {
		return nil, errors.New("a reference to something other than a whole storage")
	}
	dtype, _ := fields[1].(DType)
	key, hasKey := fields[2].(string)
	elements, hasElements := fields[4].(int)
	size, err := byteSize(dtype, []int{elements})
	if !hasKey || !hasElements || err != nil {
		return nil, errors.New("malformed reference to a storage")
	}
	if s[key] == nil {
		s[key] = &storage{dtype: dtype, size: size}
	}
	return s[key], nil
}

type torchTensor struct {
	storage        *storage
	offset         int
	shape, strides []int
}

var errMalformedTensor = errors.New("malformed tensor")

// rebuildTensor takes (storage, offset, shape, strides), and ignores what only training needs.
func rebuildTensor(args []any) (any, error) {
	if len(args) < 4 {
		return nil, errMalformedTensor
	}
	source, hasSource := args[0].(*storage)
	offset, hasOffset := args[1].(int)
	shape, hasShape := axes(args[2])
	strides, hasStrides := axes(args[3])
	if !hasSource || !hasOffset || !hasShape || !hasStrides {
		return nil, errMalformedTensor
	}
	return &torchTensor{storage: source, offset: offset, shape: shape, strides: strides}, nil
}

func rebuildParameter(args []any) (any, error) {
	if len(args) == 0 {
		return nil, errMalformedTensor
	}
	return args[0], nil
}

// tuple returns the fields of a Python tuple, and nil for anything else.
func tuple(value any) []any {
	if fields, ok := value.(*types.Tuple); ok {
		return *fields
	}
	return nil
}

// axes reads a tuple with a number for each axis.
func axes(value any) ([]int, bool) {
	fields, ok := value.(*types.Tuple)
	if !ok || fields.Len() > maxRank {
		return nil, false
	}
	numbers := make([]int, fields.Len())
	for i, field := range *fields {
		if numbers[i], ok = field.(int); !ok {
			return nil, false
		}
	}
	return numbers, true
}

// dictEntries returns the items of a dict or an OrderedDict, and nil for anything else.
func dictEntries(value any) []types.DictEntry {
	var entries []types.DictEntry
	switch dict := value.(type) {
	case *types.Dict:
		entries = *dict
	case *types.OrderedDict:
		for key, entry := range dict.Map {
			entries = append(entries, types.DictEntry{Key: key, Value: entry.Value})
		}
	}
	return entries
}
