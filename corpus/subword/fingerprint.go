package subword

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Fingerprint is a hash of the tokenizer's files. It differs between
// tokenizers that can give different ids.
func (t *Tokenizer) Fingerprint() string {
	hash := sha256.New()
	for _, name := range t.Files() {
		fmt.Fprintf(hash, "%s %x\n", name, sha256.Sum256(t.files[name]))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
