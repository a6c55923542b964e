package made

import (
	"fmt"

	"docmt/corpus"
	"docmt/corpus/address"
)

// Address joins sentences that address someone in the same way. It makes as many formal examples
// as informal ones, so that a model can only go by the first sentence.
func Address(read Reader, options Options) ([]corpus.Document, error) {
	grammar := address.For(options.To)
	if grammar == nil {
		return nil, fmt.Errorf("docmt does not know the forms of address of %q", options.To)
	}
	j, byForm := newJoiner(options), map[address.Form]*sample{address.Informal: {}, address.Formal: {}}
	err := eachPair(read, func(source, target sentence) {
		marks := grammar.Marks(target.text)
		if source.text != "" {
			marks = grammar.MarksIn(target.text, options.From, source.text)
		}
		if s := byForm[address.FormOf(marks)]; s != nil {
			j.offer(s, pair{source.text, target.text, target.text})
		}
	})
	informal, formal := byForm[address.Informal].pairs, byForm[address.Formal].pairs
	if err != nil || len(informal) == 0 || len(formal) == 0 {
		return nil, err
	}
	for i := range max(len(informal), len(formal)) {
		j.join(informal, informal[i%len(informal)])
		j.join(formal, formal[i%len(formal)])
	}
	return j.shuffled(), nil
}
