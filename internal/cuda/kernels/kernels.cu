// The kernels, as nvcc compiles them. This file holds all that only a GPU can do; the emulator in
// ../testdata stands in for it and compiles the rest unchanged.

#include <cuda_bf16.h>

#include <cstdint>

// Parameters are at most 8 bytes each, and are passed by position from the Go file of the same name.
#define KERNEL(name, maxThreads, ...) extern "C" __global__ __launch_bounds__(maxThreads) void name(__VA_ARGS__)
#define DEVICE __device__ __forceinline__

// roundPair rounds two numbers to bfloat16, the first in the low half.
DEVICE uint32_t roundPair(float low, float high) {
  __nv_bfloat162_raw pair = __floats2bfloat162_rn(low, high);
  return pair.x | uint32_t(pair.y) << 16;
}

DEVICE void atomicAddHalf(uint16_t* to, float x) { atomicAdd(reinterpret_cast<__nv_bfloat16*>(to), __float2bfloat16_rn(x)); }

DEVICE void atomicAddPair(uint16_t* to, float low, float high) {
#if __CUDA_ARCH__ >= 900  // atomicAdd would wait for the old value
  asm volatile("red.global.add.noftz.bf16x2 [%0], %1;" : : "l"(__cvta_generic_to_global(to)), "r"(roundPair(low, high)) : "memory");
#else
  atomicAdd(reinterpret_cast<__nv_bfloat162*>(to), __floats2bfloat162_rn(low, high));
#endif
}

// multiplyFragments adds a 16x16 matrix times a 16x8 one to sums, on a tensor core.
DEVICE void multiplyFragments(float (&sums)[4], const uint32_t (&a)[4], const uint32_t (&b)[2]) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// transposeFragment transposes an 8x8 matrix of which lane 4r + c holds columns 2c and 2c + 1 of row r.
DEVICE uint32_t transposeFragment(uint32_t pair) {
  uint32_t transposed;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(transposed) : "r"(pair));
  return transposed;
}

#include "all.cuh"
