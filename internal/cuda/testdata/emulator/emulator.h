// A stand-in for the NVIDIA driver and cuBLASLt, so that the tests can run the real kernels on a CPU.
// It is compiled against NVIDIA's headers, which therefore check the constants on the Go side.
// It says nothing of speed, of races between blocks, or of what the real libraries accept.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>

using Work = std::function<void()>;

// submit does work at once, or adds it to the graph that stream is capturing. It fails on a thread
// that has no context.
bool submit(void* stream, Work work);

struct Extent {
  unsigned x, y, z;
};

struct Kernel {
  unsigned maxThreads;
  // bind copies the parameters, and returns what each thread runs.
  std::function<Work(void** parameters)> bind;
};

// findKernel returns null for an unknown name.
Kernel* findKernel(const std::string& name);
void runGrid(Extent blocks, unsigned threads, const Work& thread);

inline float widen(uint16_t half) {
  uint32_t bits = uint32_t(half) << 16;
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// narrow rounds to the nearest bfloat16.
inline uint16_t narrow(float x) {
  uint32_t bits;
  memcpy(&bits, &x, sizeof x);
  return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
