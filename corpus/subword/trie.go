package subword

// trie maps byte strings to ids. All its edges live in one hash table, and a
// node is named by the slot of the edge that leads to it. That is nearly as
// quick to search as a double array, and far quicker to build.
type trie struct{ slots []trieSlot }

type trieSlot struct {
	edge  uint32 // parent<<8 | label; 0 in a free slot
	value int32  // the id plus one; 0 where no key ends
}

type trieNode uint32

// Slots 0 and 1 hold no edge, so that these two nodes have no value and a
// real edge is never 0.
const (
	trieDeadEnd trieNode = iota
	trieRoot
	trieFirstSlot
)

// newTrie makes room for keys of size bytes in all, at most maxTableBytes so
// that a node fits in 24 bits.
func newTrie(size int) *trie {
	return &trie{slots: make([]trieSlot, int(trieFirstSlot)+size+size/4+1)}
}

// probe returns the slot that holds edge, or the free one where it belongs.
func (t *trie) probe(edge uint32) trieNode {
	const goldenRatio = 0x9E3779B1
	usable := uint64(len(t.slots)) - uint64(trieFirstSlot)
	at := trieFirstSlot + trieNode(uint64(edge*goldenRatio)*usable>>32)
	for t.slots[at].edge != edge && t.slots[at].edge != 0 {
		if at++; int(at) == len(t.slots) {
			at = trieFirstSlot
		}
	}
	return at
}

// insert adds a key that is not empty, and reports whether it was new.
func (t *trie) insert(key string, id int32) bool {
	node := trieRoot
	for i := range len(key) {
		edge := uint32(node)<<8 | uint32(key[i])
		node = t.probe(edge)
		t.slots[node].edge = edge
	}
	if t.slots[node].value != 0 {
		return false
	}
	t.slots[node].value = id + 1
	return true
}

// step follows one edge from a node other than trieDeadEnd.
func (t *trie) step(node trieNode, label byte) trieNode {
	if child := t.probe(uint32(node)<<8 | uint32(label)); t.slots[child].edge != 0 {
		return child
	}
	return trieDeadEnd
}

// value returns the id of the key that ends at node, or noID.
func (t *trie) value(node trieNode) int32 { return t.slots[node].value - 1 }

// walk follows all of path from node.
func walk[Text string | []byte](t *trie, node trieNode, path Text) trieNode {
	for i := 0; i < len(path) && node != trieDeadEnd; i++ {
		node = t.step(node, path[i])
	}
	return node
}

// longestKey returns the length of the longest key that text starts with, or
// 0. A nil trie has no keys.
func longestKey[Text string | []byte](t *trie, text Text) int {
	if t == nil {
		return 0
	}
	longest := 0
	for i, node := 0, trieRoot; i < len(text) && node != trieDeadEnd; i++ {
		if node = t.step(node, text[i]); t.value(node) != noID {
			longest = i + 1
		}
	}
	return longest
}
