// CUDA's threads, as fibres. Blocks run one after another, and each thread runs until it must wait
// for others, so a missing barrier shows as a wrong result and a misplaced one as a deadlock.
#pragma once

#include <setjmp.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>

#include "emulator.h"

static Extent threadIdx, blockIdx, blockDim, gridDim;

namespace threads {

constexpr unsigned Lanes = 32, Most = 1024, StackBytes = 64 << 10;

struct Barrier {
  unsigned waiting, round;
};

static jmp_buf scheduler, fibres[Most];
static bool running[Most], progressed;
static const Work* body;
static Barrier ofBlock, ofWarps[Most / Lanes];

static void yield() {
  if (!_setjmp(fibres[threadIdx.x])) _longjmp(scheduler, 1);
}

static void fibre() {
  for (;;) {
    yield();
    (*body)();
    running[threadIdx.x] = false, progressed = true;
  }
}

// create starts a fibre, which stops at once in its first yield.
static void create() {
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = {malloc(StackBytes), 0, StackBytes};
  makecontext(&context, fibre, 0);
  if (!_setjmp(scheduler)) setcontext(&context);
}

static void resume() {
  if (!_setjmp(scheduler)) _longjmp(fibres[threadIdx.x], 1);
}

static void meet(Barrier& barrier, unsigned members) {
  unsigned round = barrier.round;
  progressed = true;
  if (++barrier.waiting == members) barrier = {0, round + 1};
  while (barrier.round == round) yield();
}

// exchange returns what each lane of the warp has offered.
template <class T>
const T* exchange(const T& offer) {
  static T offers[2][Most];  // a lane may be one round ahead of another
  Barrier& barrier = ofWarps[threadIdx.x / Lanes];
  T* ofRound = offers[barrier.round % 2];
  ofRound[threadIdx.x] = offer;
  meet(barrier, Lanes);
  return ofRound + threadIdx.x / Lanes * Lanes;
}

static void runBlock() {
  for (unsigned i = 0; i < blockDim.x; i++) running[i] = true;
  for (bool anyRunning = true; anyRunning;) {
    anyRunning = progressed = false;
    for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) {
      if (running[threadIdx.x]) resume();
      anyRunning |= running[threadIdx.x];
    }
    if (!progressed) {
      fputs("emulator: threads wait for others that will never come\n", stderr);
      abort();
    }
  }
}

}  // namespace threads

void runGrid(Extent blocks, unsigned count, const Work& thread) {
  static unsigned created;
  for (; created < count; created++) threadIdx.x = created, threads::create();
  gridDim = blocks, blockDim = {count, 1, 1}, threads::body = &thread;
  for (blockIdx.z = 0; blockIdx.z < blocks.z; blockIdx.z++) {
    for (blockIdx.y = 0; blockIdx.y < blocks.y; blockIdx.y++) {
      for (blockIdx.x = 0; blockIdx.x < blocks.x; blockIdx.x++) threads::runBlock();
    }
  }
}
