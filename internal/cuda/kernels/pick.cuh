// Choosing the next tokens. A block takes a row of float32 logits.
#pragma once

#include "vocabulary.cuh"

KERNEL(biasLogits, BlockSize, int count, int, Values logits, int width, const RowToken* biased, Values biases) {
  forOwnGroup(count, 1, [&](Group g) { logits.add(size_t(biased[g.row].row) * width + biased[g.row].token, biases.get(g.row)); });
}

// Candidate is a token with its logit. Of two equal logits, the lower token is the better.
struct Candidate {
  float logit;
  int token;
};

struct OwnRow {
  const float* logits;
  int width, masked;

  DEVICE OwnRow(const float* all, int width, int masked) : logits(all + size_t(blockIdx.x) * width), width(width), masked(masked) {}

  DEVICE float operator[](int token) const {
    float logit = logits[token];
    return token == masked ? -INFINITY : logit;
  }

  // forShare gives out the thread's share of the row, by rising token.
  template <class Body>
  DEVICE void forShare(Body body) const {
#pragma unroll 8
    for (int token = threadIdx.x; token < width; token += blockDim.x) body(Candidate{(*this)[token], token});
  }
};

// pickBest has each thread offer the best of its share. Only the one whose offer is taken looks again.
KERNEL(pickBest, RowBlockSize, int* tokens, Values logProbs, int count, const float* logits, int width, int masked) {
  const Candidate none = {-INFINITY, INT_MAX};
  OwnRow row(logits, width, masked);
  Softmax softmax;
  Candidate offer = none;
  row.forShare([&](Candidate c) {
    softmax.add(c.logit);
    if (c.logit > offer.logit) offer = c;
  });
  softmax.mergeBlock();

  for (int rank = 0; rank < count; rank++) {
    Candidate best = {blockMax(offer.logit), 0};
    best.token = overBlock(offer.logit == best.logit ? offer.token : none.token, none.token, Smaller());
    bool found = best.token != none.token;
    if (threadIdx.x == 0) {
      tokens[blockIdx.x * count + rank] = found ? best.token : 0;
      if (logProbs.present()) logProbs.set(blockIdx.x * count + rank, best.logit - softmax.logNormalizer());
    }
    if (found && offer.token == best.token && rank + 1 < count) {
      offer = none;
      row.forShare([&](Candidate c) {
        bool worse = c.logit < best.logit || (c.logit == best.logit && c.token > best.token);
        if (worse && c.logit > offer.logit) offer = c;
      });
    }
  }
}

// walk returns the place at which the weights add up to more than target, and leaves in target
// what remains there. Should rounding carry it past the end, it gives the last place with any weight.
template <class Weight>
DEVICE int walk(int from, int to, float& target, Weight weightAt) {
  int place = from;
  float before = 0, sum = 0;
  for (int i = from; i < to && sum <= target; i++) {
    float weight = weightAt(i);
    if (weight > 0) place = i, before = sum, sum += weight;
  }
  target -= before;
  return place;
}

// pickDrawn has each thread add up a span of tokens. A draw then finds its span, and its token in that.
KERNEL(pickDrawn, RowBlockSize, int* tokens, Values logProbs, int count, const float* logits, int width, int masked, Values draws,
       float temperature) {
  __shared__ float ofSpans[RowBlockSize];
  OwnRow row(logits, width, masked);
  Softmax softmax;
  row.forShare([&](Candidate c) { softmax.add(c.logit); });
  softmax.mergeBlock();

  int length = (width + blockDim.x - 1) / blockDim.x;
  auto endOf = [&](int span) { return min((span + 1) * length, width); };
  auto weightOf = [&](int token) { return __expf((row[token] - softmax.largest) / temperature); };
  float own = 0;
  for (int token = threadIdx.x * length; token < endOf(threadIdx.x); token++) own += weightOf(token);
  ofSpans[threadIdx.x] = own;
  float total = blockSum(own);  // whose barriers also publish ofSpans

  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    size_t at = size_t(blockIdx.x) * count + i;
    float target = draws.get(at) * total;
    int span = walk(0, blockDim.x, target, [&](int span) { return ofSpans[span]; });
    int token = tokens[at] = walk(span * length, endOf(span), target, weightOf);
    if (logProbs.present()) logProbs.set(at, row[token] - softmax.logNormalizer());
  }
}
