// The functions of libcuda that docmt calls.

#include <cuda.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "emulator.h"

struct CUctx_st {};
struct CUmod_st {};
struct CUgraph_st {
  std::vector<Work> work;
};
struct CUgraphExec_st : CUgraph_st {};
struct CUstream_st {
  CUgraph capturing;
};

namespace {

constexpr size_t TotalBytes = size_t(2) << 30;

CUctx_st theContext;
CUmod_st theModule;
thread_local CUcontext current;
std::mutex turn;

// An allocation ends just before a page that cannot be touched, and follows another.
struct Allocation {
  char* pages;
  size_t pageBytes, bytes;
};
std::map<CUdeviceptr, Allocation> allocations;
size_t usedBytes;

size_t roundUp(size_t x, size_t step) { return (x + step - 1) / step * step; }
void* pointer(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
CUresult resultOf(bool submitted) { return submitted ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT; }

// now is for what a graph must not hold.
CUresult now(CUstream stream, Work work) {
  return stream->capturing ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : resultOf(submit(stream, work));
}

// give hands out a result of a call that needs a context.
template <class T, class U>
CUresult give(T* into, U value) {
  *into = value;
  return resultOf(current);
}

}  // namespace

bool submit(void* to, Work work) {
  std::lock_guard<std::mutex> lock(turn);
  if (!current) return false;
  if (CUgraph graph = static_cast<CUstream>(to)->capturing) {
    graph->work.push_back(work);
  } else {
    work();
  }
  return true;
}

CUresult cuInit(unsigned) {
  const char* visible = getenv("CUDA_VISIBLE_DEVICES");
  return visible && !*visible ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult result, const char** text) {
  *text = result == CUDA_ERROR_NO_DEVICE ? "no CUDA-capable device is detected" : "emulated error";
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int) { return *device = 0, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int size, CUdevice) { return snprintf(name, size, "emulated GPU"), CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return *context = &theContext, CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  return *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8 : 0, CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  constexpr uint32_t FatBinaryMagic = 0xba55ed50;
  return *static_cast<const uint32_t*>(image) == FatBinaryMagic ? give(module, &theModule) : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char* name) {
  return findKernel(name) ? give(function, reinterpret_cast<CUfunction>(findKernel(name))) : CUDA_ERROR_NOT_FOUND;
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  std::lock_guard<std::mutex> lock(turn);
  return *total = TotalBytes, give(free, TotalBytes - usedBytes);
}

// Memory starts out as NaN, so that reading what nothing wrote spoils the result.
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  std::lock_guard<std::mutex> lock(turn);
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (usedBytes + bytes > TotalBytes) return CUDA_ERROR_OUT_OF_MEMORY;
  size_t page = getpagesize(), usable = roundUp(bytes, page);
  char* pages = static_cast<char*>(mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + page, usable, PROT_READ | PROT_WRITE);
  memset(pages + page, 0xff, usable);
  CUdeviceptr start = reinterpret_cast<CUdeviceptr>(pages + page + usable - roundUp(bytes, 32));
  allocations[start] = {pages, usable + 2 * page, bytes};
  usedBytes += bytes;
  return give(address, start);
}

CUresult cuMemFree(CUdeviceptr address) {
  std::lock_guard<std::mutex> lock(turn);
  Allocation freed = allocations.at(address);
  allocations.erase(address);
  munmap(freed.pages, freed.pageBytes);
  usedBytes -= freed.bytes;
  return resultOf(current);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream s) { return now(s, [=] { memcpy(pointer(to), from, bytes); }); }
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream s) { return now(s, [=] { memcpy(to, pointer(from), bytes); }); }
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream s) { return cuMemcpyHtoDAsync(to, pointer(from), bytes, s); }

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
  return resultOf(submit(stream, [=] { memset(pointer(to), value, bytes); }));
}

CUresult cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned threads, unsigned threadsY, unsigned threadsZ,
                        unsigned, CUstream stream, void** parameters, void**) {
  Kernel* kernel = reinterpret_cast<Kernel*>(function);
  if (!x || !y || !z || y > 65535 || z > 65535 || threads > kernel->maxThreads || threadsY * threadsZ != 1) return CUDA_ERROR_INVALID_VALUE;
  return resultOf(submit(stream, [=, thread = kernel->bind(parameters)] { runGrid({x, y, z}, threads, thread); }));
}

CUresult cuStreamCreate(CUstream* stream, unsigned) { return give(stream, new CUstream_st{}); }
CUresult cuStreamDestroy(CUstream stream) { return delete stream, resultOf(current); }
CUresult cuStreamSynchronize(CUstream stream) { return now(stream, [] {}); }

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL ? give(&stream->capturing, new CUgraph_st) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) { return *graph = stream->capturing, give(&stream->capturing, nullptr); }
CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long) { return give(executable, new CUgraphExec_st{*graph}); }
CUresult cuGraphDestroy(CUgraph graph) { return delete graph, resultOf(current); }
CUresult cuGraphExecDestroy(CUgraphExec executable) { return delete executable, resultOf(current); }

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return now(stream, [=] {
    for (const Work& work : executable->work) work();
  });
}
