// Softmaxes over the vocabulary. A block takes a row of logits, which is padded to stride.
#pragma once

#include "reduce.cuh"

struct LogitRows {
  Values values;
  int width, stride, masked;

  DEVICE bool allows(int token) const { return token < width && token != masked; }

  // forGroups gives out the block's row, with minus infinity for what is masked or padding.
  template <class Body>
  DEVICE void forGroups(Body body) const {
    forGroupsOfRow(blockIdx.x, stride, threadIdx.x, blockDim.x, [&](Group g) {
      Eight x = values.load(g.in(stride), 8);
      EACH(i, 8) if (!allows(g.column + i)) x[i] = -INFINITY;
      body(g, x);
    });
  }
};

KERNEL(logNormalizers, RowBlockSize, float* out, Values logits, int width, int stride, int masked) {
  Softmax softmax;
  LogitRows{logits, width, stride, masked}.forGroups([&](Group, const Eight& x) { softmax.add(x); });
  softmax.mergeBlock();
  if (threadIdx.x == 0) out[blockIdx.x] = softmax.logNormalizer();
}

// RowToken is a row of the integer inputs that name a logit.
struct RowToken {
  int row, token;
};

// chosenLogProbs answers the choices whose rows are among those that logits holds. A thread takes a choice.
KERNEL(chosenLogProbs, BlockSize, int count, int, Values out, const RowToken* choices, Values logits, int firstRow, int rows, int stride,
       int masked, const float* normalizers) {
  forOwnGroup(count, 1, [&](Group g) {
    int row = choices[g.row].row - firstRow, token = choices[g.row].token;
    if (row < 0 || row >= rows) return;
    out.set(g.row, token == masked ? -INFINITY : logits.get(size_t(row) * stride + token) - normalizers[row]);
  });
}

// crossEntropy adds the row's loss to total and, if asked, replaces the logits with their gradient.
KERNEL(crossEntropy, RowBlockSize, Values total, Values logits, int width, int stride, int masked, const int* targets, Values weights,
       float smoothing, bool backward) {
  LogitRows rows{logits, width, stride, masked};
  int target = targets[blockIdx.x];
  float weight = weights.get(blockIdx.x), ofTarget = logits.get(size_t(blockIdx.x) * stride + target);
  float smoothShare = smoothing / (width - (masked >= 0));

  Softmax softmax;
  float sum = 0;
  rows.forGroups([&](Group g, const Eight& x) {
    softmax.add(x);
    EACH(i, 8) if (rows.allows(g.column + i)) sum += x[i];
  });
  softmax.mergeBlock();
  sum = blockSum(sum);
  if (threadIdx.x == 0) total.add(0, weight * (softmax.logNormalizer() - (1 - smoothing) * ofTarget - smoothShare * sum));
  if (!backward) return;

  float inverse = 1 / softmax.sum;
  rows.forGroups([&](Group g, Eight x) {
    EACH(i, 8) {
      float wanted = g.column + i == target ? smoothShare + 1 - smoothing : smoothShare;
      x[i] = rows.allows(g.column + i) ? weight * (softmax.term(x[i]) * inverse - wanted) : 0;
    }
    logits.store(g.in(stride), 8, x);
  });
}
