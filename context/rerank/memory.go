package rerank

import (
	"maps"
	"slices"

	"docmt/context/system"
	"docmt/corpus/address"
	"docmt/corpus/names"
	"docmt/corpus/word"
)

// memory is what a document has established so far. The first choice holds.
type memory struct {
	// spellings maps a source name, in lower case, to its translation.
	spellings map[string]string
	address   address.Form
}

// remember reads a context, in which only the wanted names matter.
func (s *System) remember(context []system.Pair, wanted word.Set) memory {
	m := memory{spellings: map[string]string{}, address: s.config.Formality}
	isNew := func(name word.Word) bool { return wanted[name.Lower] && m.spellings[name.Lower] == "" }
	for _, pair := range context {
		if overlong(pair) {
			continue
		}
		if len(wanted) > 0 && slices.ContainsFunc(names.In(pair.Source), isNew) {
			m.learnNames(s.config.To, names.Find(pair.Source, pair.Target))
		}
		if m.address == address.None {
			m.learnAddress(s.grammar.MarksIn(pair.Target, s.config.From, pair.Source))
		}
	}
	return m
}

func (m *memory) learnNames(lang string, renderings []names.Rendering) {
	for _, r := range renderings {
		if m.spellings[r.Name.Lower] == "" && r.Reliable(lang) {
			m.spellings[r.Name.Lower] = r.Word.Text
		}
	}
}

func (m *memory) learnAddress(marks []address.Mark) {
	if form := address.FormOf(marks); m.address == address.None && form != address.Mixed {
		m.address = form
	}
}

// view is all of a document that bears on one sentence.
type view struct {
	before  []system.Pair
	address address.Form
	// spellings has an entry for each name of the sentence, which is empty if the name is new.
	spellings []string
	// cache is filled on first use.
	cache []word.Word
}

// recall brings each sentence's view up to date with the choices before it, and returns the
// sentences that must be examined anew.
func (s *System) recall(d *document) []*sentence {
	reach := max(cacheReach, s.base.TargetReach(), s.lmReach())
	m := memory{spellings: maps.Clone(d.given.spellings), address: d.given.address}
	var stale []*sentence
	for i, current := range d.sentences {
		now := view{before: slices.Clone(d.before(i)), address: m.address}
		for _, name := range current.names {
			now.spellings = append(now.spellings, m.spellings[name.Lower])
		}
		old := current.view
		if current.rivals == nil || old.address != now.address || !slices.Equal(old.spellings, now.spellings) ||
			!slices.Equal(last(old.before, reach), last(now.before, reach)) {
			current.view, stale = now, append(stale, current)
		}
		if current.chosen != nil {
			m.learnNames(s.config.To, current.chosen.renderings)
			m.learnAddress(current.chosen.marks)
		}
	}
	return stale
}
