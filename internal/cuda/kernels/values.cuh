// How kernels read and write tensors, whichever type they are stored in.
#pragma once

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>

// EACH is a loop of fixed length, unrolled so that the arrays it indexes stay in registers.
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// Eight neighbours in a row: 16 bytes of bfloat16, the widest load there is.
struct Eight {
  float v[8];
  DEVICE float& operator[](int i) { return v[i]; }
  DEVICE float operator[](int i) const { return v[i]; }
};

DEVICE float lowOf(uint32_t pair) { return __uint_as_float(pair << 16); }
DEVICE float highOf(uint32_t pair) { return __uint_as_float(pair & 0xffff0000u); }
DEVICE bool isAligned(const void* address) { return reinterpret_cast<uintptr_t>(address) % 16 == 0; }

// Values is the address of float32 numbers, that address plus one for bfloat16, or null for an
// absent tensor, which loads as zeros. So each kernel is written once for every mix of types.
struct Values {
  char* tagged;

  DEVICE bool present() const { return tagged != nullptr; }
  DEVICE bool halved() const { return reinterpret_cast<uintptr_t>(tagged) & 1; }
  DEVICE float* floats() const { return reinterpret_cast<float*>(tagged); }
  DEVICE uint16_t* halves() const { return reinterpret_cast<uint16_t*>(tagged - 1); }

  DEVICE float get(size_t at) const { return halved() ? lowOf(halves()[at]) : floats()[at]; }

  DEVICE void set(size_t at, float x) const {
    if (halved()) {
      halves()[at] = uint16_t(roundPair(x, 0));
    } else {
      floats()[at] = x;
    }
  }

  // add is atomic.
  DEVICE void add(size_t at, float x) const {
    if (halved()) {
      atomicAddHalf(halves() + at, x);
    } else {
      atomicAdd(floats() + at, x);
    }
  }

  // load returns count numbers, and zeros after them.
  DEVICE Eight load(size_t at, int count) const {
    Eight x = {};
    if (!present()) return x;
    if (!whole(at, count)) {
      EACH(i, 8) if (i < count) x[i] = get(at + i);
    } else if (halved()) {
      uint4 p = *reinterpret_cast<const uint4*>(halves() + at);
      x = {{lowOf(p.x), highOf(p.x), lowOf(p.y), highOf(p.y), lowOf(p.z), highOf(p.z), lowOf(p.w), highOf(p.w)}};
    } else {
      const float4* from = reinterpret_cast<const float4*>(floats() + at);
      float4 a = from[0], b = from[1];
      x = {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}};
    }
    return x;
  }

  DEVICE void store(size_t at, int count, const Eight& x) const {
    if (!whole(at, count)) {
      EACH(i, 8) if (i < count) set(at + i, x[i]);
    } else if (halved()) {
      *reinterpret_cast<uint4*>(halves() + at) = {roundPair(x[0], x[1]), roundPair(x[2], x[3]), roundPair(x[4], x[5]), roundPair(x[6], x[7])};
    } else {
      float4* to = reinterpret_cast<float4*>(floats() + at);
      to[0] = {x[0], x[1], x[2], x[3]};
      to[1] = {x[4], x[5], x[6], x[7]};
    }
  }

  DEVICE void add(size_t at, int count, const Eight& x) const {
    if (halved() && whole(at, count)) {
      EACH(i, 4) atomicAddPair(halves() + at + 2 * i, x[2 * i], x[2 * i + 1]);
    } else {
      EACH(i, 8) if (i < count) add(at + i, x[i]);
    }
  }

  // whole says that the numbers can be moved as vectors.
  DEVICE bool whole(size_t at, int count) const { return count == 8 && (halved() ? isAligned(halves() + at) : isAligned(floats() + at)); }
};

// Group is up to eight neighbours in a matrix.
struct Group {
  int row, column, count;

  DEVICE Group(int row, int column, int width) : row(row), column(column), count(min(8, width - column)) {}
  // in returns the group's offset in a matrix whose rows are stride apart.
  DEVICE size_t in(int stride) const { return size_t(row) * stride + column; }
};

// forOwnGroup gives each thread of the grid one group of a matrix.
template <class Body>
DEVICE void forOwnGroup(int rows, int width, Body body) {
  unsigned groupsInRow = (width + 7) / 8, index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index / groupsInRow < unsigned(rows)) body(Group(index / groupsInRow, index % groupsInRow * 8, width));
}

// forGroupsOfRow shares a row out among members threads.
template <class Body>
DEVICE void forGroupsOfRow(int row, int width, int member, int members, Body body) {
  for (int column = 8 * member; column < width; column += 8 * members) body(Group(row, column, width));
}
