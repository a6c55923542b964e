package made

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"docmt/corpus"
)

// Pronouns takes two sentences that name the same noun, and puts a pronoun in its place in the
// second: after "Ich habe eine Lampe.", "Die Lampe ist kaputt." becomes "Sie ist kaputt.", and its
// source "It is broken." Genders and translations of nouns are learnt from the text.
func Pronouns(read Reader, options Options) ([]corpus.Document, error) {
	g, ok := grammars[options.To]
	if !ok || options.From != "" && options.From != "en" {
		return nil, fmt.Errorf("pronouns can be made only in %s, alone or translated from en", strings.Join(slices.Sorted(maps.Keys(grammars)), " and "))
	}
	m := &pronounMaker{joiner: newJoiner(options), lexicon: newLexicon(g), nouns: map[noun]*uses{}}
	if err := eachPair(read, m.lexicon.count); err != nil {
		return nil, err
	}
	if err := eachPair(read, m.collect); err != nil {
		return nil, err
	}
	for _, n := range slices.SortedFunc(maps.Keys(m.nouns), noun.compare) {
		for _, second := range m.nouns[n].replaced.pairs {
			m.join(m.nouns[n].named.pairs, second)
		}
	}
	return m.shuffled(), nil
}

type pronounMaker struct {
	*joiner
	lexicon *lexicon
	nouns   map[noun]*uses
}

// uses holds the sentences that name a noun, and those in which a pronoun has replaced it.
type uses struct {
	named, replaced sample
}

func (m *pronounMaker) collect(source, target sentence) {
	for i := range target.words {
		n, at, ok := m.lexicon.find(source, target, i)
		if !ok {
			continue
		}
		if m.nouns[n] == nil {
			m.nouns[n] = &uses{}
		}
		if len(target.words) <= contextWords {
			m.offer(&m.nouns[n].named, pair{source.text, target.text, target.text})
		}
		replaced := pair{origin: target.text}
		if replaced.target, ok = m.lexicon.replace(target, i); ok && source.text != "" {
			replaced.source, ok = replaceEnglish(source, at, m.lexicon.plurals[target.word(i-1)], m.random)
		}
		if ok {
			m.offer(&m.nouns[n].replaced, replaced)
		}
	}
}
