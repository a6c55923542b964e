package consistency

import "docmt/corpus/word"

// signs are the words that tell where a language's nouns stand.
type signs struct {
	// determiners open a noun phrase, and closers come after one.
	determiners, closers word.Set
	// vague words mean something else in every phrase, so they are no terms.
	vague word.Set
}

// nounSigns has the languages whose terms can be found.
var nounSigns = map[string]*signs{
	"en": {
		determiners: word.NewSet("the a an my your our their its his each every any another"),
		closers: word.NewSet(`of in on at to for from with by into about after before and or but that which who when if as
			is are was were has have had will would can could may must should does did you we i it they he she the a an`),
		vague: word.NewSet(`thing time case number way same other example instance people part piece point kind sort lot rest
			fact matter moment place side end first second third last next following more most best right good while year week`),
	},
	"de": {
		determiners: word.NewSet("der die das den dem des ein eine einen einem einer eines im am zum zur vom"),
		closers:     word.NewSet("der des von in im an am auf zu für mit aus nach und oder ist sind war waren hat haben wird werden wurde kann"),
		vague:       word.NewSet("ding sache zeit fall art weise beispiel leute teil punkt reihe seite ende jahr woche"),
	},
	"fr": {
		determiners: word.NewSet("le la les l un une du des au aux ce cet cette ces votre vos notre nos"),
		closers:     word.NewSet("de d du des à au aux en dans sur pour par avec et ou qui que est sont a ont était peut"),
		vague:       word.NewSet("chose temps foi cas nombre façon manière même autre exemple partie point sorte fait moment côté fin plu année"),
	},
}

// isNoun reports whether a use is plainly a noun: the whole of a phrase, but for its determiner.
func (s *signs) isNoun(u use) bool { return s.determiners[u.beside(-1)] && s.endsPhrase(u) }

// inPhrase reports whether a use has a determiner, perhaps with an adjective between.
func (s *signs) inPhrase(u use) bool {
	return s.determiners[u.beside(-1)] || s.determiners[u.beside(-2)] && !s.closers[u.beside(-1)]
}

func (s *signs) endsPhrase(u use) bool { return u.beside(1) == "" || s.closers[u.beside(1)] }

// standsAlike reports whether a use is the head of a noun phrase, or has the neighbours of another
// use where it is not. A noun that qualifies another is rightly translated in many ways.
func (s *signs) standsAlike(u, other use) bool {
	return (s.inPhrase(u) || u.beside(-1) == other.beside(-1)) && (s.endsPhrase(u) || u.beside(1) == other.beside(1))
}
