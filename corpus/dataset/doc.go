// Package dataset reads test sets and training corpora in the formats that the field publishes.
//
// ReadTexts loads a test-set file whole. Find works out which corpora some paths name, and
// Corpus.Read streams their documents in memory that does not grow with the corpus.
package dataset
