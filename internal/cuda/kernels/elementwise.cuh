#pragma once

#include "reduce.cuh"

KERNEL(addScaled, BlockSize, int rows, int width, Values out, Values a, Values b, float scaleA, float scaleB) {
  forOwnGroup(rows, width, [&](Group g) {
    Eight x = a.load(g.in(width), g.count), y = b.load(g.in(width), g.count);
    EACH(i, 8) x[i] = scaleA * x[i] + scaleB * y[i];
    out.store(g.in(width), g.count, x);
  });
}

KERNEL(multiplyElements, BlockSize, int rows, int width, Values out, Values a, Values b) {
  forOwnGroup(rows, width, [&](Group g) {
    Eight x = a.load(g.in(width), g.count), y = b.load(g.in(width), g.count);
    EACH(i, 8) x[i] *= y[i];
    out.store(g.in(width), g.count, x);
  });
}

// mixBits is the CPU's hash, so that a run drops the same elements on either device.
DEVICE uint32_t mixBits(uint32_t x) {
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

KERNEL(dropout, BlockSize, int rows, int width, Values out, Values in, Values residual, const uint32_t* seed, uint32_t site, float rate) {
  forOwnGroup(rows, width, [&](Group g) {
    uint32_t key = mixBits(mixBits(mixBits(*seed) + site) + g.row) + g.column, threshold = uint32_t(rate * (1 << 24));
    float scale = 1 / (1 - rate);
    Eight x = in.load(g.in(width), g.count), y = residual.load(g.in(width), g.count);
    EACH(i, 8) if (mixBits(key + i) >> 8 >= threshold) y[i] += scale * x[i];
    out.store(g.in(width), g.count, y);
  });
}
