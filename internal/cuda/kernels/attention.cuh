// Attention in its plain form, for any type and head size: a warp takes one head of one query, and
// goes through the keys one at a time. attention_tiles.cuh has the fast form.
#pragma once

#include "reduce.cuh"

// Segment is graph.Segment.
struct Segment {
  int firstQuery, queries, firstKey, keys;

  // positionOf returns the place in the key list at which the segment's query stands.
  DEVICE int positionOf(int query) const { return keys - queries + query; }
};

// Attention holds what all attention kernels take first.
struct Attention {
  int rows, heads, headSize;
  Values queries, keyValues;
  const Segment* segments;
  int segmentCount;
  const int* keys;
  Values bias;
  int distances;
  float scale;
  bool causal;

  DEVICE int width() const { return heads * headSize; }
  DEVICE size_t queryAt(int row, int head) const { return size_t(row) * width() + head * headSize; }
  // keyAt locates a key in keyValues. Its value is width() further on.
  DEVICE size_t keyAt(Segment s, int place, int head) const { return size_t(keys[s.firstKey + place]) * 2 * width() + head * headSize; }
  // seenFrom counts the keys that a query at position may see.
  DEVICE int seenFrom(Segment s, int position) const { return causal ? min(position + 1, s.keys) : s.keys; }
  DEVICE int biasRow(int position, int place) const { return min(max(place - position + distances / 2, 0), distances - 1); }

  // score turns the dot product of a query and a key into what the softmax takes.
  DEVICE float score(float dot, Segment s, int head, int position, int place) const {
    if (place >= seenFrom(s, position)) return -INFINITY;
    return bias.present() ? dot * scale + bias.get(biasRow(position, place) * heads + head) : dot * scale;
  }
};

#define ATTENTION_PARAMETERS                                                                                                 \
  int rows, int heads, int headSize, Values queries, Values keyValues, const Segment *segments, int segmentCount, const int *keys, \
      Values bias, int distances, float scale, bool causal
#define ATTENTION Attention{rows, heads, headSize, queries, keyValues, segments, segmentCount, keys, bias, distances, scale, causal}

// firstWhere returns the first index below count that passes test, or count. All later ones must pass.
template <class Test>
DEVICE int firstWhere(int count, Test test) {
  int low = 0, high = count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (test(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// A lane holds every 32nd column of a head, so a head has at most 8 * WarpSize columns.
struct Query {
  Attention a;
  Segment segment;
  int row, head, position, seen;
  Eight vector;
  Softmax softmax;

  DEVICE Query(Attention a, int row, int head) : a(a), row(row), head(head) {
    segment = a.segments[firstWhere(a.segmentCount, [&](int i) { return a.segments[i].firstQuery > row; }) - 1];
    position = segment.positionOf(row - segment.firstQuery);
    seen = a.seenFrom(segment, position);
    vector = load(a.queries, at());
    for (int place = 0; place < seen; place++) softmax.add(score(place));
  }

  DEVICE size_t at() const { return a.queryAt(row, head); }
  DEVICE size_t keyAt(int place) const { return a.keyAt(segment, place, head); }
  DEVICE size_t valueAt(int place) const { return keyAt(place) + a.width(); }

  template <class Body>
  DEVICE void forColumns(Body body) const {
    EACH(i, 8) if (lane() + i * WarpSize < a.headSize) body(i, lane() + i * WarpSize);
  }

  DEVICE Eight load(Values from, size_t at) const {
    Eight x = {};
    forColumns([&](int i, int column) { x[i] = from.get(at + column); });
    return x;
  }

  DEVICE void store(Values to, const Eight& x) const {
    forColumns([&](int i, int column) { to.set(at() + column, x[i]); });
  }

  DEVICE void addTo(Values to, size_t at, float factor, const Eight& x) const {
    if (to.present()) forColumns([&](int i, int column) { to.add(at + column, factor * x[i]); });
  }

  // dot and gather take a key or a value, by where it is.
  DEVICE float dot(const Eight& x, size_t at) const {
    float sum = 0;
    forColumns([&](int i, int column) { sum += x[i] * a.keyValues.get(at + column); });
    return warpSum(sum);
  }

  DEVICE void gather(Eight& sums, float factor, size_t at) const {
    forColumns([&](int i, int column) { sums[i] += factor * a.keyValues.get(at + column); });
  }

  DEVICE float score(int place) const { return a.score(dot(vector, keyAt(place)), segment, head, position, place); }
  DEVICE float probability(int place) const { return softmax.probability(score(place)); }

  // passBack takes the gradient of a score on to the query and to its key.
  DEVICE void passBack(float forScore, int place, Eight& forQuery, Values forKeyValues) const {
    gather(forQuery, forScore * a.scale, keyAt(place));
    addTo(forKeyValues, keyAt(place), forScore * a.scale, vector);
  }
};

// In these kernels blockIdx.y is the head.

KERNEL(attend, BlockSize, ATTENTION_PARAMETERS, Values out) {
  if (warpInGrid() >= rows) return;
  Query q(ATTENTION, warpInGrid(), blockIdx.y);
  Eight sums = {};
  for (int place = 0; place < q.seen; place++) q.gather(sums, q.probability(place), q.valueAt(place));
  q.store(out, sums);
}

KERNEL(attendGrad, BlockSize, ATTENTION_PARAMETERS, Values grads, Values forQueries, Values forKeyValues, Values forBias) {
  if (warpInGrid() >= rows) return;
  Query q(ATTENTION, warpInGrid(), blockIdx.y);
  Eight grad = q.load(grads, q.at()), forQuery = {};
  float mean = 0;
  for (int place = 0; place < q.seen; place++) mean += q.probability(place) * q.dot(grad, q.valueAt(place));
  for (int place = 0; place < q.seen; place++) {
    float probability = q.probability(place), forScore = probability * (q.dot(grad, q.valueAt(place)) - mean);
    q.passBack(forScore, place, forQuery, forKeyValues);
    q.addTo(forKeyValues, q.valueAt(place), probability, grad);
    if (forBias.present() && lane() == 0) forBias.add(q.a.biasRow(q.position, place) * heads + q.head, forScore);
  }
  q.store(forQueries, forQuery);
}

struct Link {
  int row, place;
};

// LinkRange is the run of links that belong to one query row.
struct LinkRange {
  int from, to;

  DEVICE LinkRange(const Link* links, int count, int row)
      : from(firstWhere(count, [&](int i) { return links[i].row >= row; })), to(firstWhere(count, [&](int i) { return links[i].row > row; })) {}
};

KERNEL(attentionWeights, BlockSize, ATTENTION_PARAMETERS, const Link* links, int linkCount, Values out) {
  LinkRange own(links, linkCount, warpInGrid());
  if (own.from == own.to) return;
  Query q(ATTENTION, warpInGrid(), blockIdx.y);
  for (int i = own.from; i < own.to; i++) {
    float probability = q.probability(links[i].place);
    if (lane() == 0) out.set(size_t(i) * heads + q.head, probability);
  }
}

KERNEL(alignmentLoss, BlockSize, ATTENTION_PARAMETERS, const Link* links, int linkCount, Values weights, int head, Values total,
       Values forQueries, Values forKeyValues) {
  LinkRange own(links, linkCount, warpInGrid());
  if (own.from == own.to) return;
  Query q(ATTENTION, warpInGrid(), head);
  Eight forQuery = {};
  float loss = 0, allWeights = 0;
  for (int i = own.from; i < own.to; i++) {
    loss += weights.get(i) * (q.softmax.logNormalizer() - q.score(links[i].place));
    allWeights += weights.get(i);
    q.passBack(-weights.get(i), links[i].place, forQuery, forKeyValues);
  }
  for (int place = 0; place < q.seen; place++) q.passBack(allWeights * q.probability(place), place, forQuery, forKeyValues);
  q.addTo(forQueries, q.at(), 1, forQuery);
  if (lane() == 0) total.add(0, loss);
}
