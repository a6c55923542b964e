package cuda

import "sync/atomic"

var preferred atomic.Int64

// Prefer chooses the process's GPU among the visible ones, counting round them again if there are
// too few. It has no effect once Find or Open has been called.
func Prefer(ordinal int) { preferred.Store(int64(ordinal)) }
