package cpu

import "golang.org/x/sys/unix"

// preferHugePages saves address translations, which are costly in a virtual machine and frequent
// when a kernel walks down the columns of a wide matrix. It is only advice.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
