// Package configs holds the YAML files that are built into the program.
package configs

import _ "embed"

// Models lists the default models of each language pair.
//
//go:embed models.yaml
var Models []byte
