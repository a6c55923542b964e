package subword

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// Method is a way of choosing the pieces of a new vocabulary.
type Method string

// The methods. Words and Characters are baselines for BPE.
const (
	BPE        Method = "bpe"       // byte-pair encoding
	Words      Method = "word"      // the commonest runs of text between spaces
	Characters Method = "character" // single characters
)

var algorithms = map[Method]algorithm{BPE: bpeModel, Words: wordModel, Characters: characterModel}

// markerCount counts the pieces that every vocabulary has: EOS, unknown and pad.
const markerCount = 3

// LearnOptions describes a vocabulary to learn.
type LearnOptions struct {
	// Method is BPE if empty.
	Method Method
	// Size is the most ids to make, special ones included. A small text may
	// give fewer.
	Size int
	// Reserved lists special pieces, such as Separator or ">>fra<<".
	Reserved []string
}

// Learner learns one vocabulary for both sides of a model from a stream of
// text, in memory that does not grow with the stream. The same text in the
// same order gives the same files. It is not safe for concurrent use.
type Learner struct {
	options    LearnOptions
	normalizer normalizer
	counter    counter
	buffer     []byte
}

// NewLearner returns a Learner that has seen no text.
func NewLearner(options LearnOptions) (*Learner, error) {
	options.Method = cmp.Or(options.Method, BPE)
	if _, ok := algorithms[options.Method]; !ok {
		return nil, fmt.Errorf("unknown vocabulary method %q: use %s, %s or %s", options.Method, BPE, Words, Characters)
	}
	if least := markerCount + len(options.Reserved) + 1; options.Size < least || options.Size > maxPieces {
		return nil, fmt.Errorf("vocabulary size %d is outside %d to %d", options.Size, least, maxPieces)
	}
	if err := checkReserved(options.Reserved); err != nil {
		return nil, err
	}
	l := &Learner{options: options, normalizer: defaultNormalizer(), counter: newCounter(maxCountedUnits)}
	l.normalizer.rules = standardRules()
	return l, nil
}

// Add counts one sentence or line, in either language.
func (l *Learner) Add(text string) {
	l.buffer = l.normalizer.normalize(l.buffer, text)
	unitLength := chunkLength
	if l.options.Method == Words {
		unitLength = wordLength
	}
	for rest := l.buffer; len(rest) > 0; {
		length := unitLength(rest)
		l.counter.add(rest[:length])
		rest = rest[length:]
	}
}

// Learn makes a tokenizer from the text added so far. Its ids are laid out as
// in OPUS-MT: EOS is 0 and the unknown token 1; the reserved pieces follow;
// padding is last.
func (l *Learner) Learn(ctx context.Context) (*Tokenizer, error) {
	learnt, err := l.choosePieces(ctx)
	if err != nil {
		return nil, err
	}
	pieces := []piece{{text: eosText, kind: controlPiece}, {text: unknownText, kind: unknownPiece}}
	for _, text := range l.options.Reserved {
		pieces = append(pieces, piece{text: text, kind: controlPiece})
	}
	for rank, text := range learnt {
		pieces = append(pieces, piece{text: text, score: -float32(rank), kind: normalPiece})
	}
	pieces = append(pieces, piece{text: padText, kind: controlPiece})

	vocab, err := marshalVocab(pieces)
	if err != nil {
		return nil, err
	}
	spm := marshalModel(algorithms[l.options.Method], pieces, l.normalizer.rules)
	return assemble(files{sourceModelFile: spm, targetModelFile: spm, vocabFile: vocab})
}

// choosePieces returns the pieces that are not special, best first.
func (l *Learner) choosePieces(ctx context.Context) ([]string, error) {
	units := l.counter.ranked()
	if len(units) == 0 {
		return nil, errors.New("there is no text to learn a vocabulary from")
	}
	room := l.options.Size - markerCount - len(l.options.Reserved)
	switch l.options.Method {
	case Words:
		return firstTexts(units, room), nil
	case Characters:
		return firstTexts(rankCharacters(units), room), nil
	default:
		alphabet := chooseAlphabet(rankCharacters(units), room)
		merges, err := learnMerges(ctx, units, alphabet, room-len(alphabet))
		return slices.Concat(merges, alphabet), err
	}
}

// chooseAlphabet keeps every character while that leaves half the room for
// merges. Past that it keeps only those needed to cover nearly all the text.
func chooseAlphabet(characters []tally, room int) []string {
	const coverage = 0.9995
	var total, covered int64
	for _, c := range characters {
		total += c.count
	}
	needed := 0
	for ; float64(covered) < coverage*float64(total); needed++ {
		covered += characters[needed].count
	}
	return firstTexts(characters, min(room, max(room/2, needed)))
}
