package sampler

import "math/bits"

// feistelRounds is above the four that suffice in theory, which shuffle a few items unevenly.
const feistelRounds = 12

// permute returns the item at place i of the shuffle of n items that key picks. A Feistel network
// permutes the numbers below a power of four; applying it until the result is below n permutes those.
func permute(i, n, key uint64) uint64 {
	half := max((bits.Len64(n-1)+1)/2, 2)
	mask := uint64(1)<<half - 1
	for {
		left, right := i>>half, i&mask
		for round := range uint64(feistelRounds) {
			left, right = right, left^(hash(key+round, right)&mask)
		}
		if i = left<<half | right; i < n {
			return i
		}
	}
}

// hash mixes numbers with SplitMix64's finaliser. Saved positions rely on its never changing.
func hash(values ...uint64) uint64 {
	var h uint64
	for _, value := range values {
		h = (h ^ value) + 0x9e3779b97f4a7c15
		h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>27) * 0x94d049bb133111eb
		h ^= h >> 31
	}
	return h
}
