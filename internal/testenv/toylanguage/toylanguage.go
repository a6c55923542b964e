// Package toylanguage makes documents in a made-up language, whose pronoun takes its gender from
// a noun in the sentence before.
package toylanguage

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/context/system"
)

var (
	// Pronouns are the translations of "It". The nouns take them in turn.
	Pronouns   = []string{"Ka", "Lo", "Mu"}
	nouns      = strings.Fields("lamp door boat stair rope bell wall key net")
	adjectives = strings.Fields("old new red wet tall")
	verbs      = strings.Fields("falls shines waits turns")
)

// Document is a sentence with a noun, and one with its pronoun.
type Document [2]system.Pair

// Documents returns every fifth document of the language as held out, and the others for training.
// Both parts have each second sentence equally often with each gender.
func Documents() (training, heldOut []Document) {
	for n, noun := range nouns {
		for a, adjective := range adjectives {
			for v, verb := range verbs {
				for w, next := range verbs {
					d := Document{
						{Source: fmt.Sprintf("The %s %s %s .", adjective, noun, verb), Target: fmt.Sprintf("Ze %so %si %sa .", noun, adjective, verb)},
						{Source: fmt.Sprintf("It %s .", next), Target: fmt.Sprintf("%s %sa .", Pronouns[n%len(Pronouns)], next)},
					}
					if (n+a+v+w)%len(adjectives) == 0 {
						heldOut = append(heldOut, d)
					} else {
						training = append(training, d)
					}
				}
			}
		}
	}
	return training, heldOut
}

// Write returns the path of a temporary TSV file that holds the documents.
func Write(tb testing.TB, documents []Document) string {
	tb.Helper()
	var text []byte
	for _, d := range documents {
		text = fmt.Appendf(text, "%s\t%s\n%s\t%s\n\n", d[0].Source, d[0].Target, d[1].Source, d[1].Target)
	}
	path := filepath.Join(tb.TempDir(), "toy.tsv")
	require.NoError(tb, os.WriteFile(path, text, 0o600))
	return path
}

// Settings make a recipe small enough to learn the language in seconds.
func Settings() []string {
	return []string{
		"model={width: 32, heads: 2, feed_forward: 64, encoder_layers: 2, decoder_layers: 1, max_tokens: 64}",
		"vocabulary.method=word", "batch_tokens=256", "optimizer.learning_rate=0.002",
	}
}
