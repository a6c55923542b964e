package main

import "runtime/debug"

// release is set by the linker when scripts/dist.sh builds an archive.
var release string

// version is the release, or else the tag or commit that the go command stamped into the binary.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
