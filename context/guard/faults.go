package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"docmt/context/system"
)

// fault is what is wrong with a hypothesis. A greater one is worse.
type fault int

const (
	sound fault = iota
	short
	untranslated
	unknownToken
	lostSpan
	lostNumber
	lostName
	looping
	// noTranslation is empty output, or the model's instructions given back.
	noTranslation
)

const (
	// A translation is short below shortRatio of its source's length, if that is shortFrom or more.
	shortRatio = 0.6
	shortFrom  = 40
	// A missing full stop means that it broke off, if its source has breaksOffFrom letters or more.
	breaksOffFrom = 120
	// It runs on above longRatio of its source's length plus longSlack.
	longRatio = 2.5
	longSlack = 30
	// longestLoop is the number of words in the longest repeated phrase that is looked for.
	longestLoop = 30
)

// diagnose returns the worst fault of what the model wrote for a draft.
func (d *draft) diagnose(h system.Hypothesis) fault {
	in, out := lowerWords(d.text), lowerWords(h.Text)
	inLength, outLength := length(d.text), length(h.Text)
	_, namesKept := d.restoreSpelling(h.Text)
	switch {
	case len(out) == 0 || d.prefix == "" && (dropsEveryWord(in, out, h.Text) || d.mayEchoTask && echoesTask(d.text, h.Text)):
		return noTranslation
	case h.Unfinished || d.prefix == "" && (outLength > longRatio*inLength+longSlack || loops(in, out) || stutters(in, out)):
		return looping
	case !namesKept:
		return lostName
	case !d.copied(d.text, h.Text):
		return lostSpan
	case strings.Contains(h.Text, system.UnknownMark):
		return unknownToken
	case echoesSource(d.text, out):
		return untranslated
	case inLength >= shortFrom && outLength < shortRatio*inLength || breaksOff(d.text, h.Text):
		return short
	}
	return sound
}

func lowerWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isAlphanumeric(r) })
}

// dropsEveryWord reports whether output only copies the numbers and stand-ins of the words in, with
// no sign such as % in place of the others. Short words may rightly go: "in 2020".
func dropsEveryWord(in, out []string, output string) bool {
	isWord := func(word string) bool { return hasLetters(strings.TrimPrefix(word, "x")) }
	isLong := func(word string) bool { return isWord(word) && length(word) > float64(len("the")) }
	isSign := func(r rune) bool { return unicode.IsSymbol(r) || strings.ContainsRune("%§#", r) }
	return slices.ContainsFunc(in, isLong) && !strings.ContainsFunc(output, isSign) &&
		!slices.ContainsFunc(out, func(word string) bool { return isWord(word) || !slices.Contains(in, word) })
}

// length measures text in letters, so weighted that translations come out about equally long.
func length(text string) float64 {
	total := 0.0
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Han, r):
			total += 3
		case unicode.In(r, unicode.Hangul, unicode.Hiragana, unicode.Katakana):
			total += 2
		case isAlphanumeric(r):
			total++
		}
	}
	return total
}

// echoesSource reports whether nearly all of the lower-case words of input are among the words
// out. Names, titles and short labels may rightly stay as they are.
func echoesSource(input string, out []string) bool {
	words, copied := 0, 0
	for _, word := range wordPattern.FindAllString(input, -1) {
		if unicode.IsLower(firstRune(word)) {
			words++
			if slices.Contains(out, word) {
				copied++
			}
		}
	}
	return (words >= 3 || words >= 1 && endsSentence(input)) && 5*copied >= 4*words
}

// breaksOff reports whether the translation of a long sentence stops in the middle, as T5's do on
// reaching the length that it was trained to.
func breaksOff(input, output string) bool {
	return length(input) >= breaksOffFrom && endsSentence(trimClosers(input)) && !endsSentence(trimClosers(output))
}

// loops reports whether out repeats itself much more than in does. A doubled word is grammar
// ("nous nous"), unless it is all there is.
func loops(in, out []string) bool {
	if len(in) == 1 && len(out) == 2 && out[0] == out[1] {
		return true
	}
	inCopies, inWords := repetition(in)
	outCopies, outWords := repetition(out)
	if inCopies > 0 {
		return outCopies > inCopies+1 || outWords > 2*inWords+2
	}
	return outCopies >= 2 || outWords >= 3
}

// stutters reports whether a word of out repeats a letter or a syllable as no word of in does. No
// spelling has more than three in a row.
func stutters(in, out []string) bool {
	const fewestCopies = 4
	most := func(words []string) (most int) {
		for _, word := range words {
			if !strings.ContainsFunc(word, unicode.IsDigit) {
				copies, _ := repetition([]rune(word))
				most = max(most, copies)
			}
		}
		return most
	}
	copies := most(out)
	return copies >= fewestCopies && copies > 3*most(in)
}

// repetition returns the most extra copies of a phrase that follow it directly, and the most
// words in such copies. Its words may be letters too.
func repetition[Word comparable](words []Word) (copies, repeated int) {
	for period := 1; period <= min(longestLoop, len(words)/2); period++ {
		streak := 0
		for i := period; i < len(words); i++ {
			if streak++; words[i] != words[i-period] {
				streak = 0
			}
			if streak >= period {
				copies, repeated = max(copies, streak/period), max(repeated, streak)
			}
		}
	}
	return copies, repeated
}

// T5 is told to "translate English to German: ", and now and then copies or translates that too.
const languageName = `\b(?:[ae]ngl|german|deutsch|allemand|french|fran[czç]|rou?m[aâ]n|rumän)\pL*`

var (
	languagePattern = regexp.MustCompile(`(?i)` + languageName)
	taskPattern     = regexp.MustCompile(`(?i)^(?:\S+ ){0,3}(?:l')?` + languageName + `(?:[ -]\pL+){0,2}[ -]` + languageName)
)

// taskLanguages are those in which languageName can tell whether the source names a language too.
var taskLanguages = []string{"en", "de", "fr", "ro"}

func echoesTask(input, output string) bool {
	return taskPattern.MatchString(output) && !languagePattern.MatchString(input)
}
