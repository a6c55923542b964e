#pragma once

#include "reduce.cuh"

KERNEL(embed, BlockSize, int rows, int width, Values out, Values table, int tableStride, const int* ids, Values addend, float scale) {
  forOwnGroup(rows, width, [&](Group g) {
    Eight x = table.load(size_t(ids[g.row]) * tableStride + g.column, g.count), y = addend.load(g.in(width), g.count);
    EACH(i, 8) y[i] += scale * x[i];
    out.store(g.in(width), g.count, y);
  });
}

// embedGrad adds to sums, which leaves out the table's first frozen rows.
KERNEL(embedGrad, BlockSize, int rows, int width, Values sums, int frozen, const int* ids, Values grad, float scale) {
  forOwnGroup(rows, width, [&](Group g) {
    if (ids[g.row] < frozen) return;
    Eight x = grad.load(g.in(width), g.count);
    EACH(i, 8) x[i] *= scale;
    sums.add(size_t(ids[g.row] - frozen) * width + g.column, g.count, x);
  });
}

KERNEL(storeRows, BlockSize, int rows, int width, Values state, Values in, const int* slots) {
  forOwnGroup(rows, width, [&](Group g) { state.store(size_t(slots[g.row]) * width + g.column, g.count, in.load(g.in(width), g.count)); });
}
