// Attention on tensor cores, for bfloat16 heads of 32 or 64 columns.
//
// Sentences are short, so one warp takes one head of one segment, 16 queries by 16 keys at a time,
// and keeps everything in registers. blockIdx.y is the head, and the gridDim.z warps of a segment
// take turns at its tiles.
//
// A tensor core wants lane 4r + c to hold columns 2c and 2c + 1 of row r of each 8x8 block. A lane
// loads eight neighbours instead, and treats them as its part of four blocks. That shuffles a head's
// columns, but alike in every operand and result, so it cancels out.
#pragma once

#include "attention.cuh"

constexpr int TileRows = 16, TileBlockSize = 128;
// MaxDistances bounds the distance bias whose gradient a block adds up in shared memory.
constexpr int MaxDistances = 1024;

// Each lane has a part of two rows of a tile, one in either half.
DEVICE int ownRow(int half) { return lane() / 4 + 8 * half; }
DEVICE int ownColumn(int run) { return 32 * run + 8 * (lane() % 4); }

// Tile is 16 rows of a head, as pairs of bfloat16 by half and block.
template <int Size>
struct Tile {
  uint32_t pairs[2][Size / 8];

  // Rows from count on are zeros. rowAt locates the others.
  template <class RowAt>
  DEVICE Tile(Values from, int count, RowAt rowAt) : pairs{} {
    EACH(half, 2) if (ownRow(half) < count) {
      const uint16_t* row = from.halves() + rowAt(ownRow(half));
      EACH(run, Size / 32) {
        uint4 p = *reinterpret_cast<const uint4*>(row + ownColumn(run));
        pairs[half][4 * run] = p.x, pairs[half][4 * run + 1] = p.y, pairs[half][4 * run + 2] = p.z, pairs[half][4 * run + 3] = p.w;
      }
    }
  }
};

// Square is the 16x16 dot products of the rows of two tiles. A lane has eight of them.
struct Square {
  float v[2][4] = {};

  template <int Size>
  DEVICE Square(const Tile<Size>& a, const Tile<Size>& b) {
    EACH(step, Size / 16) EACH(half, 2) {
      const uint32_t left[4] = {a.pairs[0][2 * step], a.pairs[1][2 * step], a.pairs[0][2 * step + 1], a.pairs[1][2 * step + 1]};
      const uint32_t right[2] = {b.pairs[half][2 * step], b.pairs[half][2 * step + 1]};
      multiplyFragments(v[half], left, right);
    }
  }

  DEVICE float& operator[](int i) { return v[i / 4][i % 4]; }
  DEVICE static int halfOf(int i) { return i / 2 % 2; }
  DEVICE static int rowOf(int i) { return ownRow(halfOf(i)); }
  DEVICE static int columnOf(int i) { return i / 4 * 8 + 2 * (lane() % 4) + i % 2; }
};

// TileSums is a tile in float32, by block, and then by half and column.
template <int Size>
struct TileSums {
  float v[Size / 8][4] = {};

  DEVICE void addProduct(Square& weights, const Tile<Size>& tile) {
    uint32_t left[4];
    EACH(i, 4) left[i] = roundPair(weights[2 * i], weights[2 * i + 1]);
    EACH(block, Size / 8) {
      const uint32_t right[2] = {transposeFragment(tile.pairs[0][block]), transposeFragment(tile.pairs[1][block])};
      multiplyFragments(v[block], left, right);
    }
  }

  DEVICE void scale(int half, float factor) { EACH(block, Size / 8) v[block][2 * half] *= factor, v[block][2 * half + 1] *= factor; }

  // forGroups gives out the lane's part of the first count rows, times factor.
  template <class Body>
  DEVICE void forGroups(int count, float factor, Body body) const {
    EACH(half, 2) if (ownRow(half) < count) EACH(run, Size / 32) {
      Eight x;
      EACH(i, 8) x[i] = factor * v[4 * run + i / 2][2 * half + i % 2];
      body(ownRow(half), ownColumn(run), x);
    }
  }
};

// TileSoftmax is the softmaxes of a lane's two rows. Four lanes share a row.
struct TileSoftmax {
  Softmax rows[2];
  // shrink is what the last call of add has done to earlier terms.
  float shrink[2];

  // add replaces scores with their terms.
  DEVICE void add(Square& scores) {
    float most[2] = {-INFINITY, -INFINITY};
    EACH(i, 8) most[Square::halfOf(i)] = fmaxf(most[Square::halfOf(i)], scores[i]);
    EACH(half, 2) shrink[half] = rows[half].raise(overLanes<4>(most[half], Larger()));
    EACH(i, 8) {
      scores[i] = rows[Square::halfOf(i)].term(scores[i]);
      rows[Square::halfOf(i)].sum += scores[i];
    }
  }

  DEVICE void mergeLanes() { EACH(half, 2) rows[half].sum = overLanes<4>(rows[half].sum, Plus()); }
};

// Saved is what the backward pass for queries leaves for that for keys, by row and head.
struct alignas(8) Saved {
  float logNormalizer, mean;
};

// Head is a warp's work. Queries and keys are counted within the segment.
template <int Size>
struct Head {
  Attention a;
  Segment s;
  int head;

  DEVICE explicit Head(Attention a) : a(a), s(warpInGrid() < a.segmentCount ? a.segments[warpInGrid()] : Segment{}), head(blockIdx.y) {}

  template <class Body>
  DEVICE static void forOwnTiles(int count, Body body) {
    for (int first = TileRows * blockIdx.z; first < count; first += TileRows * gridDim.z) body(first);
  }

  DEVICE size_t queryAt(int query) const { return a.queryAt(s.firstQuery + query, head); }
  DEVICE size_t savedAt(int query) const { return size_t(s.firstQuery + query) * a.heads + head; }

  DEVICE Tile<Size> queryTile(Values from, int first) const {
    return Tile<Size>(from, s.queries - first, [&](int row) { return queryAt(first + row); });
  }

  DEVICE Tile<Size> keyTile(int first, int offset = 0) const {
    return Tile<Size>(a.keyValues, s.keys - first, [&](int row) { return a.keyAt(s, first + row, head) + offset; });
  }

  DEVICE Tile<Size> valueTile(int first) const { return keyTile(first, a.width()); }

  // forSeenKeys gives out each tile of keys that the queries from first on may see, with its scores.
  template <class Body>
  DEVICE void forSeenKeys(int first, const Tile<Size>& queries, Body body) const {
    for (int place = 0; place < a.seenFrom(s, s.positionOf(first + TileRows - 1)); place += TileRows) {
      Tile<Size> keys = keyTile(place), values = valueTile(place);
      Square scores(queries, keys);
      EACH(i, 8) scores[i] = a.score(scores[i], s, head, s.positionOf(first + Square::rowOf(i)), place + Square::columnOf(i));
      body(place, scores, keys, values);
    }
  }

  DEVICE void storeQueries(Values to, int first, float factor, const TileSums<Size>& sums) const {
    sums.forGroups(s.queries - first, factor, [&](int row, int column, const Eight& x) { to.store(queryAt(first + row) + column, 8, x); });
  }

  DEVICE void forward(int first, Values out) const {
    TileSoftmax softmax;
    TileSums<Size> sums;
    forSeenKeys(first, queryTile(a.queries, first), [&](int, Square& scores, const Tile<Size>&, const Tile<Size>& values) {
      softmax.add(scores);
      EACH(half, 2) sums.scale(half, softmax.shrink[half]);
      sums.addProduct(scores, values);
    });
    softmax.mergeLanes();
    EACH(half, 2) sums.scale(half, 1 / softmax.rows[half].sum);
    storeQueries(out, first, 1, sums);
  }

  // measure finds each row's softmax, and under it the mean gradient of the row's probabilities.
  DEVICE void measure(int first, const Tile<Size>& queries, const Tile<Size>& grads, Saved (&rows)[2]) const {
    TileSoftmax softmax;
    float sums[2] = {};
    forSeenKeys(first, queries, [&](int, Square& scores, const Tile<Size>&, const Tile<Size>& values) {
      Square forProbabilities(grads, values);
      softmax.add(scores);
      EACH(half, 2) sums[half] *= softmax.shrink[half];
      EACH(i, 8) sums[Square::halfOf(i)] += scores[i] * forProbabilities[i];
    });
    softmax.mergeLanes();
    EACH(half, 2) rows[half] = {softmax.rows[half].logNormalizer(), overLanes<4>(sums[half], Plus()) / softmax.rows[half].sum};
  }

  DEVICE void backToQueries(int first, Values grad, Saved* saved, Values forQueries, float* forBias) const {
    Tile<Size> queries = queryTile(a.queries, first), grads = queryTile(grad, first);
    Saved rows[2];
    measure(first, queries, grads, rows);
    EACH(half, 2) if (lane() % 4 == 0 && first + ownRow(half) < s.queries) saved[savedAt(first + ownRow(half))] = rows[half];

    TileSums<Size> sums;
    forSeenKeys(first, queries, [&](int place, Square& scores, const Tile<Size>& keys, const Tile<Size>& values) {
      Square forScores(grads, values);
      EACH(i, 8) {
        Saved row = rows[Square::halfOf(i)];
        forScores[i] = __expf(scores[i] - row.logNormalizer) * (forScores[i] - row.mean);
        if (forBias && forScores[i] != 0) {
          atomicAdd(forBias + a.biasRow(s.positionOf(first + Square::rowOf(i)), place + Square::columnOf(i)), forScores[i]);
        }
      }
      sums.addProduct(forScores, keys);
    });
    storeQueries(forQueries, first, a.scale, sums);
  }

  // backToKeys works on transposed squares: a row for each key, and a column for each query.
  DEVICE void backToKeys(int place, Values grad, const Saved* saved, Values forKeyValues) const {
    Tile<Size> keys = keyTile(place), values = valueTile(place);
    TileSums<Size> forKeys, forValues;
    for (int first = a.causal ? max(place - s.positionOf(0), 0) : 0; first < s.queries; first += TileRows) {
      Tile<Size> queries = queryTile(a.queries, first), grads = queryTile(grad, first);
      Square probabilities(keys, queries), forScores(values, grads);
      EACH(i, 8) {
        int query = first + Square::columnOf(i);
        Saved column = query < s.queries ? saved[savedAt(query)] : Saved{INFINITY, 0};
        probabilities[i] = __expf(a.score(probabilities[i], s, head, s.positionOf(query), place + Square::rowOf(i)) - column.logNormalizer);
        forScores[i] = probabilities[i] * (forScores[i] - column.mean);
      }
      forValues.addProduct(probabilities, grads);
      forKeys.addProduct(forScores, queries);
    }
    auto addAt = [&](int offset) {  // atomically, since segments may share keys
      return [&, offset](int row, int column, const Eight& x) { forKeyValues.add(a.keyAt(s, place + row, head) + offset + column, 8, x); };
    };
    forKeys.forGroups(s.keys - place, a.scale, addAt(0));
    forValues.forGroups(s.keys - place, 1, addAt(a.width()));
  }
};

template <int Size>
DEVICE void queryGradTiles(Head<Size> h, Values grad, Saved* saved, Values forQueries, Values forBias) {
  __shared__ float biasSums[MaxDistances];
  int distances = forBias.present() ? h.a.distances : 0;
  for (int i = threadIdx.x; i < distances; i += blockDim.x) biasSums[i] = 0;
  __syncthreads();
  h.forOwnTiles(h.s.queries, [&](int first) { h.backToQueries(first, grad, saved, forQueries, forBias.present() ? biasSums : nullptr); });
  __syncthreads();
  for (int i = threadIdx.x; i < distances; i += blockDim.x) {
    if (biasSums[i] != 0) forBias.add(i * h.a.heads + h.head, biasSums[i]);
  }
}

#define TILE_KERNELS(Size)                                                                                                         \
  KERNEL(attendTiles##Size, TileBlockSize, ATTENTION_PARAMETERS, Values out) {                                                     \
    Head<Size> h(ATTENTION);                                                                                                       \
    h.forOwnTiles(h.s.queries, [&](int first) { h.forward(first, out); });                                                         \
  }                                                                                                                                \
  KERNEL(queryGradTiles##Size, TileBlockSize, ATTENTION_PARAMETERS, Values grad, Saved* saved, Values forQueries, Values forBias) { \
    queryGradTiles(Head<Size>(ATTENTION), grad, saved, forQueries, forBias);                                                       \
  }                                                                                                                                \
  KERNEL(keyGradTiles##Size, TileBlockSize, ATTENTION_PARAMETERS, Values grad, const Saved* saved, Values forKeyValues) {          \
    Head<Size> h(ATTENTION);                                                                                                       \
    h.forOwnTiles(h.s.keys, [&](int place) { h.backToKeys(place, grad, saved, forKeyValues); });                                   \
  }

TILE_KERNELS(32)
TILE_KERNELS(64)
