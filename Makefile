PYTHON ?= python3
FUZZTIME ?= 20s
GOLANGCI_VERSION := v2.12.2

# Tools are installed on first use, inside the checkout.
GOLANGCI := .cache/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
LINT_VENV := .cache/lint-venv
BENCH_VENV := .venv

# Together with linux/amd64, these cover every supported system and processor.
CROSS_TARGETS ?= linux/arm64 darwin/arm64 windows/amd64

export CGO_ENABLED ?= 0
# Property tests repeat themselves. RAPID_SEED=0 draws fresh cases.
export RAPID_SEED ?= 1

.PHONY: build test test-avx512 test-arm64 lint lint-go lint-python cross dist generate fuzz bench
.NOTPARALLEL:

build:
	go build -o bin/ ./cmd/docmt

test:
	go test $(TESTFLAGS) ./...

# Runs the AVX-512 kernels under an emulator. The script lists the packages it needs.
test-avx512:
	scripts/test-avx512.sh

# Runs the arm64 kernels under qemu-user, and compares a translation with this machine's.
test-arm64:
	scripts/test-arm64.sh

lint: lint-go lint-python

lint-go: $(GOLANGCI)
	$(GOLANGCI) run

lint-python: $(LINT_VENV)/installed
	$(LINT_VENV)/bin/ruff check
	$(LINT_VENV)/bin/ruff format --check bench scripts
	$(LINT_VENV)/bin/mypy

cross:
	set -e; for target in $(CROSS_TARGETS); do \
		GOOS=$${target%/*} GOARCH=$${target#*/} go build ./...; \
	done

# Writes the release archives to dist/. The CUDA build is among them if a toolkit is installed.
dist: DIST_TARGETS ?= $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64) $(if $(wildcard $(NVCC)),cuda)
dist:
	scripts/dist.sh $(DIST_TARGETS)

# The arm64 kernels need llvm-mc.
generate:
	go generate ./...

# go test fuzzes one target at a time.
fuzz:
	set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME); \
		done; \
	done

# Each comparison is a script in bench/ that takes the program and prints its table.
# To run one with other arguments: make bench-NAME ARGS='...'
bench: bench-combine bench-corpus bench-parity bench-translate bench-serve bench-scoring bench-training

bench-scoring: ARGS = $(or $(wildcard ../shared/data/suites/contrapro-en-de/contrapro.text.en.gz),contrapro) --every 8
bench-combine: ARGS = $(wildcard ../shared/data/testsets/wmt22/system-outputs/*en-ru*)
bench-corpus: ARGS = --wanted ../shared/data/corpora/multi30k/train --sample ../shared/data/corpora/multi30k/val \
	--other ../shared/data/corpora/sentences/en-de/tatoeba.tsv.gz
bench-training: ARGS = ../shared/data/corpora/multi30k/train.en.gz ../shared/data/corpora/multi30k/train.de.gz

bench-%: build $(BENCH_VENV)/installed
	$(BENCH_VENV)/bin/python bench/$*.py bin/docmt $(ARGS)

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(LINT_VENV)/installed: .ci/requirements.txt
$(BENCH_VENV)/installed: bench/requirements.txt
$(LINT_VENV)/installed $(BENCH_VENV)/installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $^
	touch $@

include internal/cuda/cuda.mk
