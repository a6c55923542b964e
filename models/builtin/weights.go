//go:build !nobuiltin

package builtin

import "embed"

//go:embed weights
var weights embed.FS
