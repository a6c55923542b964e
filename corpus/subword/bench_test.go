package subword

import (
	"strings"
	"testing"

	"docmt/internal/testenv"
)

func eachPretrained(b *testing.B, run func(b *testing.B, dir string)) {
	b.Helper()
	b.Run("T5", func(b *testing.B) { run(b, testenv.HubModel(b, "google-t5/t5-small")) })
	b.Run("Marian", func(b *testing.B) { run(b, testenv.Shared(b, "opus-mt-tokenizer")) })
}

func BenchmarkLoad(b *testing.B) {
	eachPretrained(b, func(b *testing.B, dir string) {
		b.Helper()
		for b.Loop() {
			load(b, dir)
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	eachPretrained(b, func(b *testing.B, dir string) {
		b.Helper()
		encodeNTREX(b, load(b, dir).Target)
	})
	b.Run("BPE", func(b *testing.B) {
		encodeNTREX(b, learn(b, LearnOptions{Size: 8000}, multi30k(b)...).Target)
	})
}

func encodeNTREX(b *testing.B, v *Vocabulary) {
	b.Helper()
	lines := readLines(b, testenv.Shared(b, "testsets/ntrex/newstest2019-src.eng.txt"))
	b.SetBytes(int64(len(strings.Join(lines, ""))))
	for b.Loop() {
		for _, line := range lines {
			v.Encode(line)
		}
	}
}

func BenchmarkLearn(b *testing.B) {
	lines := multi30k(b)
	for b.Loop() {
		learn(b, LearnOptions{Size: 8000}, lines...)
	}
}

func multi30k(b *testing.B) []string {
	b.Helper()
	english := readLines(b, testenv.Shared(b, "corpora/multi30k/train.en.gz"))
	return append(english, readLines(b, testenv.Shared(b, "corpora/multi30k/train.de.gz"))...)
}
