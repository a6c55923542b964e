package corpus

import (
	"cmp"
	"compress/gzip"
	"io"

	"docmt/internal/atomicfile"
)

// Create writes a file that appears whole or not at all, compressed if its name ends in .gz.
func Create(path string, write func(io.Writer) error) error {
	return atomicfile.Write(path, func(file io.Writer) error {
		if !IsCompressed(path) {
			return write(file)
		}
		packed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
		return cmp.Or(write(packed), packed.Close())
	})
}
