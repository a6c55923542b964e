// The functions of NCCL that docmt calls, and the driver's events. Every rank is taken to hold the
// same values as this one. Compiling with `-include nccl.h` checks them against NCCL's own header.

#include <cuda.h>

#include <cstring>

#ifndef NCCL_H_
enum ncclResult_t { ncclSuccess = 0, ncclInvalidArgument = 4, ncclInvalidUsage = 5 };
enum ncclDataType_t { ncclFloat32 = 7 };
enum ncclRedOp_t { ncclSum = 0 };
struct ncclUniqueId {
  char internal[128];
};
#endif

struct ncclComm {
  int ranks;
};
struct CUevent_st {
  bool recorded;
};

namespace {

int openGroups;
// ordered is the stream that has waited for an event since the last group of sums.
CUstream ordered;
bool polled;

ncclUniqueId theId() {
  ncclUniqueId id;
  for (size_t i = 0; i < sizeof id; i++) id.internal[i] = i + 1;
  return id;
}

}  // namespace

extern "C" {

const char* ncclGetErrorString(ncclResult_t) { return "emulated error"; }
ncclResult_t ncclGetUniqueId(ncclUniqueId* id) { return *id = theId(), ncclSuccess; }
ncclResult_t ncclCommAbort(ncclComm* comm) { return delete comm, ncclSuccess; }
ncclResult_t ncclCommGetAsyncError(ncclComm*, ncclResult_t* state) { return *state = ncclSuccess; }
ncclResult_t ncclGroupStart() { return openGroups++, ncclSuccess; }
ncclResult_t ncclGroupEnd() { return ordered = nullptr, --openGroups ? ncclInvalidUsage : ncclSuccess; }

ncclResult_t ncclCommInitRank(ncclComm** comm, int ranks, ncclUniqueId id, int rank) {
  ncclUniqueId wanted = theId();
  if (memcmp(&id, &wanted, sizeof id) || rank < 0 || rank >= ranks) return ncclInvalidArgument;
  return *comm = new ncclComm{ranks}, ncclSuccess;
}

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type, ncclRedOp_t op, ncclComm* comm, CUstream stream) {
  if (type != ncclFloat32 || op != ncclSum || stream != ordered) return ncclInvalidArgument;
  for (size_t i = 0; i < count; i++) static_cast<float*>(to)[i] = comm->ranks * static_cast<const float*>(from)[i];
  return ncclSuccess;
}

}  // extern "C"

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return *event = new CUevent_st{}, flags == CU_EVENT_DISABLE_TIMING ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuEventDestroy(CUevent event) { return delete event, CUDA_SUCCESS; }
CUresult cuEventRecord(CUevent event, CUstream) { return event->recorded = true, CUDA_SUCCESS; }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) { return ordered = event->recorded ? stream : nullptr, CUDA_SUCCESS; }

// Every other answer is that the stream is still busy.
CUresult cuStreamQuery(CUstream) { return (polled = !polled) ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; }

CUresult cuDeviceGetCount(int* count) { return *count = 1, CUDA_SUCCESS; }
