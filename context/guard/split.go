package guard

import (
	"math"
	"strings"
	"unicode"

	"docmt/context/system"
)

// boundary is a kind of place to cut a sentence. A greater one does less harm.
type boundary int

const (
	betweenCharacters boundary = iota
	betweenWords
	afterComma
	afterClause
	afterSentence
)

func endsSentence(text string) bool {
	return unicode.Is(unicode.Sentence_Terminal, lastRune(text))
}

// trimClosers takes spaces, quotation marks and brackets off the end of text.
func trimClosers(text string) string {
	return strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Pe, unicode.Quotation_Mark)
	})
}

// boundaryBetween says what kind of place lies between two halves of a text.
func boundaryBetween(before, after string) boundary {
	spaced := unicode.IsSpace(lastRune(before))
	before = trimClosers(before)
	const firstWide = '\u3000' // punctuation from here on needs no space after it
	switch r := lastRune(before); {
	case !spaced && (r < firstWide || !unicode.IsPunct(r) || !unicode.IsLetter(firstRune(after))):
		return betweenCharacters
	case endsSentence(before) && !unicode.IsLower(firstRune(after)) && !endsAbbreviation(before):
		return afterSentence
	case strings.ContainsRune(";:；：!?…", r) || unicode.Is(unicode.Dash, r):
		return afterClause
	case strings.ContainsRune(",，、،", r):
		return afterComma
	}
	return betweenWords
}

// endsAbbreviation errs on the safe side: sentences were split before they came here, so a full
// stop after a short word more likely ends "Mr." or "3." than a sentence.
func endsAbbreviation(text string) bool {
	const longest = len("Prof.")
	word := text[strings.LastIndexAny(text[:len(text)-1], " .")+1:]
	return strings.HasSuffix(word, ".") && len(word) <= longest && (len(word) <= 2 || !unicode.IsLower(firstRune(word)))
}

// halve cuts text in two at the best boundary that is no worse than worst, outside every span and
// not near an end. It returns nil if there is none.
func (g *guard) halve(text string, worst boundary) []string {
	const smallestShare = 0.15
	spans := g.findSpans(text, false)
	cut, best := 0, math.Inf(-1)
	for i, r := range text {
		for len(spans) > 0 && spans[0].end <= i {
			spans = spans[1:]
		}
		if i == 0 || unicode.IsSpace(r) || unicode.IsMark(r) || len(spans) > 0 && spans[0].start < i {
			continue
		}
		share := float64(min(i, len(text)-i)) / float64(len(text))
		kind := boundaryBetween(text[max(0, i-longestWord):i], text[i:])
		if share < smallestShare && kind != afterSentence {
			kind = min(kind, betweenWords)
		}
		// Balance outweighs two steps in kind, which keeps the halving of a long text shallow.
		if merit := float64(kind) + 5*share; kind >= worst && merit > best {
			cut, best = i, merit
		}
	}
	if cut == 0 {
		return nil
	}
	return []string{text[:cut], text[cut:]}
}

// aroundSpans cuts text at both ends of everything that could be hidden in it.
func (g *guard) aroundSpans(text string) []string {
	spans := g.findSpans(text, true)
	var pieces []string
	for i, gap := range gapsBetween(text, spans) {
		if gap != "" {
			pieces = append(pieces, gap)
		}
		if i < len(spans) {
			pieces = append(pieces, text[spans[i].start:spans[i].end])
		}
	}
	return pieces
}

// join makes one translation of those of a sentence's parts: the best of each, then the second
// best of each, and so on.
func (g *guard) join(parts []*job, translations []system.Translation) system.Translation {
	depth := 0
	for _, translation := range translations {
		depth = max(depth, len(translation))
	}
	joined := make(system.Translation, depth)
	for rank := range joined {
		var text strings.Builder
		score, size := 0.0, 0
		for i, part := range parts {
			h := translations[i][min(rank, len(translations[i])-1)]
			piece := strings.TrimSpace(h.Text)
			if i > 0 {
				text.WriteString(g.seam(parts[i-1], part))
				piece = g.continueSentence(part, piece)
			}
			if i < len(parts)-1 {
				piece = leaveOpen(part, piece)
			}
			text.WriteString(piece)
			score += h.Score * float64(len(part.source))
			size += len(part.source)
		}
		joined[rank] = system.Hypothesis{Text: text.String(), Score: score / float64(size)}
	}
	return joined
}

// seam returns the space, if any, between the translations of two neighbouring parts.
func (g *guard) seam(left, right *job) string {
	spaced := unicode.IsSpace(lastRune(left.source)) || unicode.IsSpace(firstRune(right.source))
	if spaced || left.needsModel() && right.needsModel() {
		return " "
	}
	return ""
}

// continueSentence takes back the capital that a model gives to a part from the middle of a sentence.
func (g *guard) continueSentence(part *job, piece string) string {
	word := wordPattern.FindString(piece)
	if !unicode.IsLower(firstRune(strings.TrimSpace(part.source))) || !strings.HasPrefix(piece, word) || strings.Contains(part.source, word) {
		return piece
	}
	return g.target.likeliest(word, mapFirstLetter(word, unicode.ToLower)) + piece[len(word):]
}

// leaveOpen takes back the full stop that a model gives to a part that does not end a sentence.
func leaveOpen(part *job, piece string) string {
	source := strings.TrimSpace(part.source)
	if endsSentence(source) || !part.needsModel() {
		return piece
	}
	if len(piece) > len(part.prefix) {
		piece = strings.TrimSuffix(piece, ".")
	}
	if r := lastRune(source); strings.ContainsRune(",;:", r) && !unicode.IsPunct(lastRune(piece)) {
		piece += string(r)
	}
	return piece
}
