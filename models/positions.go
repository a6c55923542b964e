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
