package models

import "math"

// sinusoids returns a row for each position: sines in the first half, cosines in the second.
func sinusoids(positions, width int) []float32 {
	const longestWave = 10000
	table, sines := make([]float32, positions*width), (width+1)/2
	for i := range sines {
		frequency := math.Pow(longestWave, -2*float64(i)/float64(width))
		for position := range positions {
			sin, cos := math.Sincos(float64(position) * frequency)
			table[position*width+i] = float32(sin)
			if sines+i < width {
				table[position*width+sines+i] = float32(cos)
			}
		}
	}
	return table
}

// distanceBuckets returns T5's bucket for each distance from -farthest to farthest, where a
// positive distance means that the key follows the query. Near distances have a bucket each and
// far ones share buckets that widen geometrically. A decoder spends them all on the past.
func distanceBuckets(buckets, farthest int, causal bool) []int32 {
	if !causal {
		buckets /= 2
	}
	exact := buckets / 2
	table := make([]int32, 2*farthest+1)
	for distance := range farthest + 1 {
		bucket := distance
		if distance >= exact {
			share := math.Log(float64(distance)/float64(exact)) / math.Log(float64(farthest)/float64(exact))
			// The nudge keeps a distance that is exactly on a boundary from rounding below it.
			bucket = min(exact+int(share*float64(buckets-exact)+1e-9), buckets-1)
		}
		table[farthest-distance] = int32(bucket)
		if !causal && distance > 0 {
			table[farthest+distance] = int32(buckets + bucket)
		}
	}
	return table
}

// preferNear returns first biases, by bucket and head, that spare a new model from learning what
// a neighbour is. The heads look from next door to far away; an encoder's take left and right in turn.
func preferNear(buckets, heads int, causal bool) []float32 {
	const sharpest, bluntest = 1.5, 1.5 / 256
	sides := 2
	if causal {
		sides = 1
	}
	biases := make([]float32, buckets*heads)
	for i := range biases {
		bucket, head := i/heads, i%heads
		side, distance := bucket/(buckets/sides), math.Abs(float64(bucket%(buckets/sides)-1))
		if side != head%sides {
			distance += 2
		}
		biases[i] = float32(-distance * sharpest * math.Pow(bluntest/sharpest, float64(head-head%sides)/float64(heads)))
	}
	return biases
}
