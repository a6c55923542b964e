#pragma once

#include "reduce.cuh"

// squareSum takes all elements as one row, which the whole grid shares.
KERNEL(squareSum, BlockSize, int count, Values total, Values in) {
  float sum = 0;
  forGroupsOfRow(0, count, blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x, [&](Group g) {
    Eight x = in.load(g.column, g.count);
    EACH(i, 8) sum += x[i] * x[i];
  });
  sum = blockSum(sum);
  if (threadIdx.x == 0) total.add(0, sum);
}

// AdamStep is graph.AdamStep.
struct AdamStep {
  float rate, gradientScale, meanBias, squareBias;
};

KERNEL(adamW, BlockSize, int rows, int width, Values weights, Values gradients, Values means, Values squares, const AdamStep* step,
       float beta1, float beta2, float epsilon, float decay, float rateScale) {
  forOwnGroup(rows, width, [&](Group g) {
    float root = sqrtf(step->squareBias), rate = step->rate * rateScale * root / step->meanBias, keep = 1 - step->rate * decay;
    size_t at = g.in(width);
    Eight weight = weights.load(at, g.count), gradient = gradients.load(at, g.count);
    Eight mean = means.load(at, g.count), square = squares.load(at, g.count);
    EACH(i, 8) {
      float scaled = gradient[i] * step->gradientScale;
      mean[i] = beta1 * mean[i] + (1 - beta1) * scaled;
      square[i] = beta2 * square[i] + (1 - beta2) * scaled * scaled;
      // FLT_MIN keeps an unused weight from 0/0 when epsilon is zero.
      weight[i] = keep * weight[i] - rate * mean[i] / (sqrtf(square[i] + FLT_MIN) + epsilon * root);
    }
    weights.store(at, g.count, weight);
    gradients.store(at, g.count, Eight{});
    means.store(at, g.count, mean);
    squares.store(at, g.count, square);
  });
}
