// Package cuda is the back end that runs graphs on an NVIDIA GPU of compute capability 8.0 or later.
//
// It is compiled only with the build tag gpu, by `make cuda`. The tag is not called cuda, because
// that would also switch on gorgonia's own CUDA code, which needs cuDNN.
//
// Run turns each op into commands: launches of the kernels in kernels/, and matrix products for
// cuBLASLt. They wait in a queue until the host needs a result. A list of commands that keeps
// coming back, such as a step of the search, is recorded as a CUDA graph and replayed.
package cuda

import "errors"

// ErrNotBuilt is what a program without the back end answers.
var ErrNotBuilt = errors.New("this build of docmt has no CUDA back end; `make cuda` builds one that has")

// Lanes is how many devices should take turns on a GPU in inference, so that it works on one
// batch while the host prepares others.
const Lanes = 4
