// Layer normalisation. A warp takes a row.
#pragma once

#include "reduce.cuh"

// Moments standardise a row.
struct Moments {
  float mean, factor;

  DEVICE Eight apply(Eight x) const {
    EACH(i, 8) x[i] = (x[i] - mean) * factor;
    return x;
  }
};

DEVICE Moments momentsOf(Values in, int row, int width, bool rms, float epsilon) {
  float sum = 0, squares = 0;
  if (!rms) {
    forGroupsOfRow(row, width, lane(), WarpSize, [&](Group g) {
      Eight x = in.load(g.in(width), g.count);
      EACH(i, 8) sum += x[i];
    });
  }
  float mean = warpSum(sum) / width;
  forGroupsOfRow(row, width, lane(), WarpSize, [&](Group g) {
    Eight x = in.load(g.in(width), g.count);
    EACH(i, 8) if (i < g.count) squares += (x[i] - mean) * (x[i] - mean);
  });
  return {mean, 1 / sqrtf(warpSum(squares) / width + epsilon)};
}

KERNEL(normalize, BlockSize, int rows, int width, Values out, Values in, Values gain, Values bias, bool rms, float epsilon) {
  int row = warpInGrid();
  if (row >= rows) return;
  Moments moments = momentsOf(in, row, width, rms, epsilon);
  forGroupsOfRow(row, width, lane(), WarpSize, [&](Group g) {
    Eight x = moments.apply(in.load(g.in(width), g.count)), scale = gain.load(g.column, g.count), shift = bias.load(g.column, g.count);
    EACH(i, 8) x[i] = x[i] * scale[i] + shift[i];
    out.store(g.in(width), g.count, x);
  });
}

// normInputGrad also saves each row's moments for normGainGrad.
KERNEL(normInputGrad, BlockSize, int rows, int width, Values out, Moments* saved, Values in, Values gain, Values grad, bool rms,
       float epsilon) {
  int row = warpInGrid();
  if (row >= rows) return;
  Moments moments = momentsOf(in, row, width, rms, epsilon);
  if (lane() == 0) saved[row] = moments;

  auto forGradients = [&](auto body) {
    forGroupsOfRow(row, width, lane(), WarpSize, [&](Group g) {
      Eight forStandard = grad.load(g.in(width), g.count), scale = gain.load(g.column, g.count);
      EACH(i, 8) forStandard[i] *= scale[i];
      body(g, moments.apply(in.load(g.in(width), g.count)), forStandard);
    });
  };
  float mean = 0, along = 0;
  forGradients([&](Group, const Eight& standard, const Eight& forStandard) {
    EACH(i, 8) mean += forStandard[i], along += forStandard[i] * standard[i];
  });
  mean = rms ? 0 : warpSum(mean) / width;
  along = warpSum(along) / width;
  forGradients([&](Group g, const Eight& standard, Eight x) {
    EACH(i, 8) x[i] = moments.factor * (x[i] - along * standard[i] - mean);
    out.store(g.in(width), g.count, x);
  });
}

KERNEL(normGainGrad, BlockSize, int rows, int width, Values sums, const Moments* saved, Values in, Values grad) {
  addColumnSums(sums, rows, width, [&](Group g) {
    Eight x = saved[g.row].apply(in.load(g.in(width), g.count)), y = grad.load(g.in(width), g.count);
    EACH(i, 8) x[i] *= y[i];
    return x;
  });
}
