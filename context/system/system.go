// Package system defines the two questions that every translation system answers, so that
// commands and suites need not know whether they hold a sentence model, a context model or a
// wrapper around either.
package system

import "context"

// System translates documents and scores candidate translations. It is safe for concurrent use.
type System interface {
	// Translate returns, for each passage, one Translation for each of its Source sentences.
	// Passages are independent: no context passes from one to another.
	Translate(ctx context.Context, passages []Passage, search Search) ([][]Translation, error)

	// Score returns, for each item, the log-probability (natural logarithm, summed over tokens,
	// the end of the sentence included) of each candidate. Higher is better.
	Score(ctx context.Context, items []Item) ([][]float64, error)

	// Signature names everything that decides the results, on one line.
	Signature() string
}

// TokenScorer is a system that can say where a candidate is unlikely.
type TokenScorer interface {
	// ScoreTokens is Score with a log-probability for each token of each candidate, the end token last.
	ScoreTokens(ctx context.Context, items []Item) ([][][]float32, error)
}

// Pair is a sentence with its translation.
type Pair struct {
	Source, Target string
}

// Passage is a run of consecutive sentences of one document.
type Passage struct {
	// Context holds the sentences just before Source, oldest first. A system uses as many as
	// its window takes.
	Context []Pair
	Source  []string
	// Prefixes, when not empty, holds for each sentence the text that its translation must
	// start with.
	Prefixes []string
}

// Translation holds the hypotheses for one sentence, best first. There is at least one.
type Translation []Hypothesis

// Hypothesis is one translation of a sentence.
type Hypothesis struct {
	Text string
	// Score is the log-probability divided by the number of tokens.
	Score float64
	// Unfinished says that the length limit ended the search before the model did.
	Unfinished bool
}

// Item asks how likely each candidate is as the translation of Source, after Context.
type Item struct {
	Context    []Pair
	Source     string
	Candidates []string
}

// UnknownMark stands for the model's unknown token in a hypothesis when Search.MarkUnknown is set.
const UnknownMark = "\uFFFC"

// Search says how to look for translations. The zero value is the system's own default.
type Search struct {
	// Beam is the number of hypotheses kept at each step; 1 is greedy search.
	Beam int
	// NBest is the number of hypotheses wanted for each sentence.
	NBest int
	// Close keeps to the hypotheses that a search for the best alone would end with. They cost
	// nothing more, but there may be fewer than NBest.
	Close bool
	// Temperature above zero draws NBest samples instead of searching.
	Temperature float64
	// Seed makes samples repeatable.
	Seed uint64
	// NoRepeat forbids any run of this many tokens to occur twice in a hypothesis.
	NoRepeat int
	// MinLengthRatio forbids ending before this many target tokens for each source token.
	MinLengthRatio float64
	// MarkUnknown writes UnknownMark for the unknown token, which is otherwise left out.
	MarkUnknown bool
	// BanUnknown keeps the search from choosing the unknown token.
	BanUnknown bool
}
