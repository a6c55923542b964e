package subword

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// exercise checks what holds for any vocabulary and any text.
func exercise(t *testing.T, v *Vocabulary, text string) {
	t.Helper()
	ids := v.Encode(text)
	for _, id := range ids {
		require.True(t, id >= 0 && int(id) < v.Size(), "id %d", id)
	}
	require.True(t, utf8.ValidString(v.Decode(ids, "?")))
}

func FuzzModel(f *testing.F) {
	for name := range readGolden[smallGolden](f, "small.json").Variants {
		f.Add(readTestdata(f, name+".spm"), "The ﬁne keeper\xff <b>ж")
	}
	f.Add(tinyT5()[t5ModelFile], "ab")
	f.Fuzz(func(t *testing.T, model []byte, text string) {
		if tokenizer, err := assemble(files{t5ModelFile: model}); err == nil {
			exercise(t, tokenizer.Source, text)
		}
	})
}

func FuzzVocab(f *testing.F) {
	base := tinyMarian()
	f.Add(base[vocabFile], []byte(`{"source": [{"id": 14, "piece": "ä"}]}`), ">>fra<< abä")
	f.Fuzz(func(t *testing.T, vocab, added []byte, text string) {
		if tokenizer, err := assemble(base.with(vocabFile, vocab).with(additionsFile, added)); err == nil {
			exercise(t, tokenizer.Source, text)
		}
	})
}

func FuzzCharsmap(f *testing.F) {
	rules := compileCharsmap(map[string]string{"a": "", "ab": " x "})
	f.Add(rules.marshal(), "a ab")
	f.Fuzz(func(t *testing.T, blob []byte, text string) {
		if rules, err := parseCharsmap(blob); err == nil {
			_, length := rules.match(text)
			require.LessOrEqual(t, length, len(text))
		}
	})
}

func FuzzNormalizer(f *testing.F) {
	for _, text := range readGolden[smallGolden](f, "small.json").Awkward {
		f.Add(text)
	}
	n := standardNormalizer()
	f.Fuzz(func(t *testing.T, text string) {
		normal := n.normalize(nil, text)
		require.True(t, utf8.Valid(normal))
		require.False(t, bytes.ContainsAny(normal, " \t\n"))
		require.NotContains(t, string(normal), spaceMark+spaceMark)
		require.False(t, bytes.HasSuffix(normal, []byte(spaceMark)))
	})
}

// With byte fallback nothing is unknown, so the ids must spell the normal form.
func FuzzEncodeLosesNothing(f *testing.F) {
	f.Add("The keeper <b>counted</s> 灯 \xff")
	vocabularies := []*Vocabulary{variant(f, "unigram-bytes"), variant(f, "bpe-bytes")}
	for _, v := range vocabularies {
		v.model.denormalizer = normalizer{}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, v := range vocabularies {
			normal := appendUnescaped(nil, string(v.model.normalizer.normalize(nil, text)))
			require.Equal(t, strings.TrimSpace(string(normal)), v.Decode(v.Encode(text), "?"))
		}
	})
}
