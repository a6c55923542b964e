package subword

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
)

// unitsPerBlock is how the array grows: all children of a node lie in one block.
const unitsPerBlock = 256

// charsmapCompiler lays a trie out as a double array. The child of a node for
// a label is at base^label, its value at base^0, and no two nodes share a base.
type charsmapCompiler struct {
	units           []unit
	taken, usedBase []bool
	values          map[string]uint32
}

// compileCharsmap compiles rules, of which there is at least one. None has a
// zero byte, and they take fewer than two million units, past which offsets
// would need the wide form.
func compileCharsmap(rules map[string]string) charsmap {
	c := charsmapCompiler{values: make(map[string]uint32, len(rules))}
	keys := slices.Sorted(maps.Keys(rules))
	var replacements strings.Builder
	offsets := map[string]uint32{}
	for _, key := range keys {
		offset, ok := offsets[rules[key]]
		if !ok {
			offset = uint32(replacements.Len())
			offsets[rules[key]] = offset
			replacements.WriteString(rules[key] + "\x00")
		}
		c.values[key] = offset
	}
	c.grow()
	c.units[0], c.taken[0], c.usedBase[0] = 0, true, true
	c.place(0, keys, 0)
	return charsmap{c.units, replacements.String()}
}

// grow adds a block of free units, marked as values so that no label matches them.
func (c *charsmapCompiler) grow() {
	c.units = append(c.units, slices.Repeat([]unit{unitIsValue}, unitsPerBlock)...)
	c.taken = append(c.taken, make([]bool, unitsPerBlock)...)
	c.usedBase = append(c.usedBase, make([]bool, unitsPerBlock)...)
}

// place lays out what is below a node: sorted keys that agree up to depth.
func (c *charsmapCompiler) place(node int, keys []string, depth int) {
	labels, groups := groupByLabel(keys, depth)
	base := c.claim(labels)
	c.units[node] |= unit(node^base) << unitOffsetShift
	for i, label := range labels {
		if label == 0 {
			c.units[node] |= unitHasValue
			c.units[base] = unitIsValue | unit(c.values[groups[i][0]])
			continue
		}
		c.units[base^label] = unit(label)
		c.place(base^label, groups[i], depth+1)
	}
}

// groupByLabel splits sorted keys by their byte at depth, 0 for one that has ended.
func groupByLabel(keys []string, depth int) (labels []int, groups [][]string) {
	for _, key := range keys {
		label := 0
		if depth < len(key) {
			label = int(key[depth])
		}
		if len(labels) == 0 || labels[len(labels)-1] != label {
			labels, groups = append(labels, label), append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], key)
	}
	return labels, groups
}

// claim finds a base with room for labels. Looking only in the last two blocks
// wastes a few units and keeps the time linear.
func (c *charsmapCompiler) claim(labels []int) int {
	base := max(0, len(c.units)-2*unitsPerBlock)
	collides := func(label int) bool { return c.taken[base^label] }
	for base < len(c.units) && (c.usedBase[base] || slices.ContainsFunc(labels, collides)) {
		base++
	}
	if base == len(c.units) {
		c.grow()
	}
	c.usedBase[base] = true
	for _, label := range labels {
		c.taken[base^label] = true
	}
	return base
}

// marshal is the inverse of parseCharsmap.
func (c *charsmap) marshal() []byte {
	blob := binary.LittleEndian.AppendUint32(nil, uint32(len(c.units)*unitSize))
	for _, u := range c.units {
		blob = binary.LittleEndian.AppendUint32(blob, uint32(u))
	}
	return append(blob, c.replacements...)
}
