// Package stem has moved to corpus/stem.
package stem

import "docmt/corpus/stem"

// Stemmer is stem.Stemmer.
type Stemmer = stem.Stemmer

// For is stem.For.
func For(lang string) Stemmer { return stem.For(lang) }
