# The CUDA back end: see docs/gpu.md. The Makefile in the root includes this.

# The toolkit is the one that nvcc belongs to. Without one, micromamba installs it in the checkout.
OWN_TOOLKIT := .cache/cuda-13.0
NVCC ?= $(or $(shell command -v nvcc),$(wildcard $(or $(CUDA_HOME),/usr/local/cuda)/bin/nvcc),$(OWN_TOOLKIT)/bin/nvcc)
TOOLKIT = $(abspath $(dir $(realpath $(NVCC)))..)
CUDA_INCLUDE = $(firstword $(wildcard $(TOOLKIT)/targets/*/include) $(TOOLKIT)/include)

# Code for 8.0 also runs on the rest of 8.x, and later GPUs compile the PTX when they first load it.
CUDA_TARGETS ?= -gencode=arch=compute_80,code=sm_80 '-gencode=arch=compute_90,code=[sm_90,compute_90]'

KERNEL_SOURCES := $(wildcard internal/cuda/kernels/*.cu*)
KERNELS := internal/cuda/kernels/kernels.fatbin
EMULATOR := .cache/cuda-emulator

# compat/ lets the program start where there is no driver, whose functions are bound at their first call.
CUDA_ENV = CGO_ENABLED=1 CGO_CFLAGS='-O1 -w -I$(CURDIR)/internal/cuda/compat -I$(CUDA_INCLUDE)' \
	CGO_LDFLAGS='-L$(CURDIR)/internal/cuda/compat -Wl,--export-dynamic,--unresolved-symbols=ignore-in-object-files,-z,lazy'
CUDA_TAGS = 'gpu $(TAGS)'

.PHONY: cuda test-cuda lint-cuda gpu-kit

BIN ?= bin/

cuda: $(KERNELS)
	$(CUDA_ENV) go build -tags $(CUDA_TAGS) -o $(BIN) ./cmd/docmt

# Runs the back end's tests on the CPU, with the kernels' real source.
test-cuda: $(KERNELS) $(EMULATOR)/libcuda.so.1
	$(CUDA_ENV) LD_LIBRARY_PATH=$(abspath $(EMULATOR)) go test -count=1 -tags $(CUDA_TAGS) $(TESTFLAGS) ./internal/cuda

lint-cuda: $(KERNELS) $(GOLANGCI)
	$(CUDA_ENV) $(GOLANGCI) run --build-tags $(CUDA_TAGS) ./internal/cuda/

# What scripts/gpu-check.sh needs, for a machine with a GPU but no Go.
gpu-kit: $(KERNELS)
	$(CUDA_ENV) go build -tags 'gpu nobuiltin' -ldflags=-s -o .cache/gpu-kit/docmt ./cmd/docmt
	$(CUDA_ENV) go test -c -tags 'gpu nobuiltin' -ldflags=-s -o .cache/gpu-kit/cuda.test ./internal/cuda
	mkdir -p .cache/gpu-kit/multi30k bin
	cp -f $(addprefix $(MULTI30K)/,$(foreach side,en de,train.$(side).gz val.$(side).gz)) .cache/gpu-kit/multi30k
	tar -czf bin/gpu-kit.tar.gz -C .cache/gpu-kit .

gpu-kit: MULTI30K ?= ../shared/data/corpora/multi30k

$(KERNELS): $(KERNEL_SOURCES) | $(NVCC)
	$(NVCC) -std=c++17 -lineinfo -fatbin -Xfatbin=-compress-all $(CUDA_TARGETS) -o $@ internal/cuda/kernels/kernels.cu

# One library stands in for the driver, cuBLASLt and NCCL. A misaligned or out-of-range access stops it, as on a GPU.
$(EMULATOR)/libcuda.so.1: $(KERNEL_SOURCES) $(wildcard internal/cuda/testdata/emulator/*) | $(NVCC)
	mkdir -p $(@D)
	$(CXX) -std=c++17 -O1 -shared -fPIC -U_FORTIFY_SOURCE -fno-strict-aliasing -fcf-protection=none -Wall -Wno-unknown-pragmas \
		-fsanitize=alignment,bounds -fsanitize-undefined-trap-on-error -isystem $(CUDA_INCLUDE) -o $@ $(filter %.cc,$^)
	for version in 12 13; do ln -sf $(@F) $(@D)/libcublasLt.so.$$version; done
	ln -sf $(@F) $(@D)/libnccl.so.2

# The emulator needs only the headers of cuBLAS, and not its gigabyte of libraries.
$(OWN_TOOLKIT)/bin/nvcc:
	@command -v micromamba >/dev/null || { echo 'Install a CUDA 12 or 13 toolkit, or micromamba: see docs/gpu.md' >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(abspath $(OWN_TOOLKIT)) --channel conda-forge cuda-version=13.0 cuda-nvcc-impl
	micromamba install --yes --quiet --prefix $(abspath $(OWN_TOOLKIT)) --channel conda-forge --no-deps 'libcublas-dev=13.1.0'
