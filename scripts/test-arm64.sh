#!/usr/bin/env bash
# Runs the arm64 kernels on an amd64 Linux machine, as a CPU with dot products and as one without.
# It needs Go and: apt-get install qemu-user
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0 DOCMT_CACHE=$work/cache

# Without MPI the program is static, and needs no arm64 C library.
go build -tags nompi -o "$work/amd64" ./cmd/docmt
GOARCH=arm64 go build -tags nompi -o "$work/arm64" ./cmd/docmt
GOARCH=arm64 go test -c -o "$work" ./internal/cpu ./internal/cpu/kernel

# A set that the CPU lacks would be left out of the tests silently, but naming it here fails.
translate() {
	"$@" translate --quiet --threads 1 --model builtin/en-ru --from en --to ru examples/lighthouse.txt
}
translate "$work/amd64" >"$work/want"
DOCMT_CPU_ISA=dotprod translate qemu-aarch64 -cpu neoverse-n1 "$work/arm64" | diff "$work/want" -
translate qemu-aarch64 -cpu cortex-a72 "$work/arm64" | diff "$work/want" -

qemu-aarch64 -cpu neoverse-n1 "$work/kernel.test"
qemu-aarch64 -cpu neoverse-n1 "$work/cpu.test" -test.skip 'TestConformance/portable|TestConformance/./3' -rapid.checks 5
echo "the dotprod and neon kernels passed"
