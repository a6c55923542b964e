// Sums and maxima across threads. Every thread of the warp or block must take part, and all get
// the result.
#pragma once

#include "values.cuh"

constexpr int WarpSize = 32;
// A kernel runs in blocks of BlockSize threads, or of up to RowBlockSize if each takes a row of logits.
constexpr int BlockSize = 256, RowBlockSize = 1024;

DEVICE int lane() { return threadIdx.x % WarpSize; }
DEVICE int warpInBlock() { return threadIdx.x / WarpSize; }
DEVICE int warpInGrid() { return blockIdx.x * (blockDim.x / WarpSize) + warpInBlock(); }

struct Plus {
  DEVICE float operator()(float a, float b) const { return a + b; }
};
struct Larger {
  DEVICE float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Smaller {
  DEVICE int operator()(int a, int b) const { return min(a, b); }
};

// overLanes merges x within each run of Lanes neighbours.
template <int Lanes, class T, class Merge>
DEVICE T overLanes(T x, Merge merge) {
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2) x = merge(x, __shfl_xor_sync(0xffffffffu, x, distance));
  return x;
}

template <class T, class Merge>
DEVICE T overBlock(T x, T neutral, Merge merge) {
  __shared__ T ofWarps[WarpSize];
  x = overLanes<WarpSize>(x, merge);
  __syncthreads();  // the last call may still be reading
  if (lane() == 0) ofWarps[warpInBlock()] = x;
  __syncthreads();
  return overLanes<WarpSize>(lane() < int(blockDim.x) / WarpSize ? ofWarps[lane()] : neutral, merge);
}

DEVICE float warpSum(float x) { return overLanes<WarpSize>(x, Plus()); }
DEVICE float blockSum(float x) { return overBlock(x, 0.0f, Plus()); }
DEVICE float blockMax(float x) { return overBlock(x, -INFINITY, Larger()); }

// Softmax gathers the denominator of a softmax in one pass. A score may be minus infinity.
struct Softmax {
  float largest = -FLT_MAX, sum = 0;

  // raise makes room for scores up to x, and returns the factor by which earlier terms have shrunk.
  DEVICE float raise(float x) {
    float before = largest;
    largest = fmaxf(largest, x);
    float shrink = __expf(before - largest);
    sum *= shrink;
    return shrink;
  }

  DEVICE float term(float x) const { return __expf(x - largest); }

  DEVICE void add(float x) {
    if (x > largest) raise(x);
    sum += term(x);
  }

  DEVICE void add(const Eight& x) {
    float most = x[0];
    EACH(i, 8) most = fmaxf(most, x[i]);
    raise(most);
    EACH(i, 8) sum += term(x[i]);
  }

  DEVICE void mergeBlock() {
    raise(blockMax(largest));
    sum = blockSum(sum);
  }

  DEVICE float probability(float x) const { return term(x) / sum; }
  DEVICE float logNormalizer() const { return largest + logf(sum); }
};

// addColumnSums adds up term over each column. A block takes BlockSize columns (by blockIdx.x) of
// every gridDim.y-th run of rows.
template <class Term>
DEVICE void addColumnSums(Values sums, int rows, int width, Term term) {
  constexpr int Warps = BlockSize / WarpSize;
  static_assert(8 * WarpSize == BlockSize, "a warp reads as many columns as the block has threads");
  __shared__ float ofWarps[Warps][BlockSize];
  int first = blockIdx.x * BlockSize, column = first + 8 * lane();
  Eight own = {};
  for (int row = blockIdx.y * Warps + warpInBlock(); row < rows && column < width; row += gridDim.y * Warps) {
    Eight x = term(Group(row, column, width));
    EACH(i, 8) own[i] += x[i];
  }
  EACH(i, 8) ofWarps[warpInBlock()][8 * lane() + i] = own[i];
  __syncthreads();
  float sum = 0;
  EACH(warp, Warps) sum += ofWarps[warp][threadIdx.x];
  if (first + int(threadIdx.x) < width) sums.add(first + threadIdx.x, sum);
}
