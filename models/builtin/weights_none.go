//go:build nobuiltin

package builtin

import "embed"

var weights embed.FS
