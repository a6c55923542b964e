// The part of CUDA C++ that the kernels use, and all that kernels/kernels.cu gives them.

#include <algorithm>
#include <map>
#include <tuple>

#include "threads.h"

using std::max;
using std::min;

struct alignas(16) uint4 {
  uint32_t x, y, z, w;
};
struct alignas(16) float4 {
  float x, y, z, w;
};

#define DEVICE inline
#define __shared__ static
#define __expf(x) expf(x)

static float __uint_as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
static void __syncthreads() { threads::meet(threads::ofBlock, blockDim.x); }

template <class T>
T __shfl_xor_sync(unsigned, T x, int distance) {
  return threads::exchange(x)[threadIdx.x % threads::Lanes ^ distance];
}

static void atomicAdd(float* to, float x) { *to += x; }
static void atomicAddHalf(uint16_t* to, float x) { *to = narrow(widen(*to) + widen(narrow(x))); }
static void atomicAddPair(uint16_t* to, float low, float high) { atomicAddHalf(to, low), atomicAddHalf(to + 1, high); }
static uint32_t roundPair(float low, float high) { return narrow(low) | uint32_t(narrow(high)) << 16; }

// The tensor cores' layouts are those of the PTX manual, under "Matrix Fragments for mma.m16n8k16".
// Of each 8x8 block, lane 4r + c holds elements 2c and 2c + 1 of row r; of a column, for b.
static int holderOf(int row, int column) { return 4 * (row % 8) + column % 8 / 2; }
static uint16_t halfOf(uint32_t pair, int column) { return pair >> 16 * (column % 2); }

static void multiplyFragments(float (&sums)[4], const uint32_t (&a)[4], const uint32_t (&b)[2]) {
  struct Operands {
    uint32_t a[4], b[2];
  };
  const Operands* lanes = threads::exchange(Operands{{a[0], a[1], a[2], a[3]}, {b[0], b[1]}});
  int lane = threadIdx.x % threads::Lanes;
  for (int i = 0; i < 4; i++) {
    int row = lane / 4 + 8 * (i / 2), column = 2 * (lane % 4) + i % 2;
    for (int k = 0; k < 16; k++) {
      sums[i] += widen(halfOf(lanes[holderOf(row, k)].a[row / 8 + 2 * (k / 8)], k)) * widen(halfOf(lanes[holderOf(column, k)].b[k / 8], k));
    }
  }
}

static uint32_t transposeFragment(uint32_t pair) {
  const uint32_t* lanes = threads::exchange(pair);
  int lane = threadIdx.x % threads::Lanes, row = lane / 4, column = 2 * (lane % 4);
  return halfOf(lanes[holderOf(column, row)], row) | uint32_t(halfOf(lanes[holderOf(column + 1, row)], row)) << 16;
}

static std::map<std::string, Kernel> kernels;

Kernel* findKernel(const std::string& name) { return kernels.count(name) ? &kernels[name] : nullptr; }

template <class... Parameters>
bool enrol(const char* name, unsigned maxThreads, void (*function)(Parameters...)) {
  static_assert(((sizeof(Parameters) <= 8) && ...), "package cu passes 8 bytes for each parameter");
  kernels[name] = {maxThreads, [function](void** from) -> Work {
                     auto next = [&] { return *from++; };
                     std::tuple<Parameters...> copies{*static_cast<Parameters*>(next())...};
                     return [=] { std::apply(function, copies); };
                   }};
  return true;
}

#define KERNEL(name, maxThreads, ...)                                                   \
  static void name##Kernel(__VA_ARGS__);                                                \
  static const bool name##Enrolled = enrol(#name, maxThreads, name##Kernel);            \
  static void name##Kernel(__VA_ARGS__)

#include "../../kernels/all.cuh"
