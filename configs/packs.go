package configs

import _ "embed"

// Packs lists what is added to a model to make its translations consistent.
//
//go:embed packs.yaml
var Packs []byte
