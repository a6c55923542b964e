// Comes before the toolkit's cuda.h when gorgonia.org/cu is compiled.
#ifndef DOCMT_CUDA_H
#define DOCMT_CUDA_H

#include_next <cuda.h>

// cu calls cuInit as the program starts, and exits if there is no GPU. docmt calls it later itself.
static inline CUresult docmtSkipInit(unsigned int flags) { return CUDA_SUCCESS; }
#define cuInit docmtSkipInit

// CUDA 13 gave these other parameters. docmt calls none of them, but cu must compile.
#if CUDA_VERSION >= 13000
#undef cuCtxCreate
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuGraphAddDependencies
#undef cuGraphGetEdges
#define cuCtxCreate cuCtxCreate_v2
CUresult cuCtxCreate(CUcontext*, unsigned int, CUdevice);
CUresult cuMemAdvise(CUdeviceptr, size_t, CUmem_advise, CUdevice);
CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
CUresult cuGraphAddDependencies(CUgraph, const CUgraphNode*, const CUgraphNode*, size_t);
CUresult cuGraphGetEdges(CUgraph, CUgraphNode*, CUgraphNode*, size_t*);
#endif

#endif
