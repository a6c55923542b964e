package configs

import "embed"

// Training holds the layers of training settings: training.yaml, then a file of sizes/ or
// fine-tuning/, then one of recipes/.
//
//go:embed training.yaml sizes fine-tuning recipes
var Training embed.FS
