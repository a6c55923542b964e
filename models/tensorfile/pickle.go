package tensorfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
)

// maxPickleBytes has room for about 100,000 tensors, whose elements are stored outside the pickle.
const maxPickleBytes = 16 << 20

// The opcodes of pickle's binary protocols that a dict of tensors can need, by their operands.
const (
	opStop        = '.'
	opGlobal      = 'c'    // two lines
	opFrame       = '\x95' // an 8-byte length, which the opcodes that follow fill
	opsBare       = "()]}NQRabestu\x85\x86\x87\x88\x89\x93\x94"
	opsByte       = "Khq\x80"
	opsTwoBytes   = "M"
	opsFourBytes  = "Jjr"
	opsEightBytes = "G"
	opsShortText  = "U\x8a\x8c" // a 1-byte length, then the bytes
	opsLongText   = "TX"        // a 4-byte length, then the bytes
)

// unpickle loads the pickle at the start of data and returns what follows it.
// loadStorage resolves references to tensor data, and is nil where none may appear.
func unpickle(data []byte, loadStorage func(id any) (any, error)) (value any, rest []byte, err error) {
	length, err := pickleLength(data)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		// gopickle panics on some malformed input, such as a dict with a key and no value.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("malformed pickle: %v", cause)
		}
	}()
	unpickler := pickle.NewUnpickler(bytes.NewReader(data[:length]))
	unpickler.FindClass = findTorchClass
	unpickler.PersistentLoad = loadStorage
	value, err = unpickler.Load()
	return value, data[length:], err
}

// pickleLength walks the opcodes up to STOP. It goes before gopickle, which allocates whatever
// length a file claims: one damaged byte there would exhaust memory.
func pickleLength(data []byte) (int, error) {
	for at := 0; at < len(data); {
		if at > maxPickleBytes {
			return 0, fmt.Errorf("the list of tensors is over the limit of %d bytes", maxPickleBytes)
		}
		if data[at] == opStop {
			return at + 1, nil
		}
		length, err := operandLength(data[at], data[at+1:])
		if err != nil {
			return 0, err
		}
		at += 1 + length
	}
	return 0, errCutShort
}

func operandLength(op byte, rest []byte) (int, error) {
	var operand [8]byte
	copy(operand[:], rest)
	among := func(ops string) bool { return strings.IndexByte(ops, op) >= 0 }
	switch {
	case among(opsBare):
		return 0, nil
	case among(opsByte):
		return 1, nil
	case among(opsTwoBytes):
		return 2, nil
	case among(opsFourBytes):
		return 4, nil
	case among(opsEightBytes), op == opFrame && binary.LittleEndian.Uint64(operand[:]) <= uint64(len(rest)):
		return 8, nil
	case among(opsShortText):
		return 1 + int(operand[0]), nil
	case among(opsLongText):
		return 4 + int(binary.LittleEndian.Uint32(operand[:])), nil
	case op == opGlobal:
		_, afterModule, _ := bytes.Cut(rest, []byte("\n"))
		_, afterName, _ := bytes.Cut(afterModule, []byte("\n"))
		return len(rest) - len(afterName), nil
	default:
		return 0, fmt.Errorf("damaged, or more than a dict of tensors (pickle opcode %#02x): save the model's state_dict", op)
	}
}
