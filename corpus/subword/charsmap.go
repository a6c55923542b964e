package subword

import (
	"encoding/binary"
	"errors"
	"strings"
)

// charsmap is SentencePiece's compiled list of rewriting rules: a double-array
// trie in the darts-clone format, whose values are offsets into a block of
// replacements that each end in a zero byte. The zero value has no rules.
type charsmap struct {
	units        []unit
	replacements string
}

// unit is one cell of the double array: either a node, with its label and the
// offset to its children, or a value.
type unit uint32

const (
	unitIsValue     = 1 << 31
	unitHasValue    = 1 << 8
	unitWideOffset  = 1 << 9
	unitOffsetShift = 10
	unitSize        = 4

	// maxRuleBytes stops the search in a damaged trie that has a cycle.
	maxRuleBytes = 256
)

// label never equals a byte in a value unit.
func (u unit) label() uint32 { return uint32(u) & (unitIsValue | 0xFF) }
func (u unit) value() uint32 { return uint32(u) &^ unitIsValue }

func (u unit) offset() uint32 {
	if u&unitWideOffset != 0 {
		return uint32(u) >> unitOffsetShift << 8
	}
	return uint32(u) >> unitOffsetShift
}

func parseCharsmap(blob []byte) (charsmap, error) {
	if len(blob) == 0 {
		return charsmap{}, nil
	}
	errDamaged := errors.New("the normaliser's character map is damaged")
	if len(blob) < unitSize {
		return charsmap{}, errDamaged
	}
	size, body := uint64(binary.LittleEndian.Uint32(blob)), blob[unitSize:]
	if size == 0 || size%unitSize != 0 || size >= uint64(len(body)) || body[len(body)-1] != 0 {
		return charsmap{}, errDamaged
	}
	c := charsmap{units: make([]unit, size/unitSize), replacements: string(body[size:])}
	for i := range c.units {
		c.units[i] = unit(binary.LittleEndian.Uint32(body[i*unitSize:]))
	}
	return c, nil
}

// match finds the longest rule that text starts with. It returns the rule's
// replacement and the number of bytes it replaces, 0 if there is no rule.
func (c *charsmap) match(text string) (replacement string, length int) {
	if len(c.units) == 0 {
		return "", 0
	}
	size := uint32(len(c.units))
	at, valueAt := c.units[0].offset(), uint32(0)
	for i := range min(len(text), maxRuleBytes) {
		at ^= uint32(text[i])
		if at >= size || c.units[at].label() != uint32(text[i]) {
			break
		}
		node := c.units[at]
		at ^= node.offset()
		if node&unitHasValue != 0 && at < size {
			length, valueAt = i+1, at
		}
	}
	if length == 0 || int(c.units[valueAt].value()) >= len(c.replacements) {
		return "", 0
	}
	replacement, _, _ = strings.Cut(c.replacements[c.units[valueAt].value():], "\x00")
	return replacement, length
}
