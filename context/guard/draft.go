package guard

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
)

// style chooses between ways to prepare a sentence. The zero value reads best; the others are safer.
type style struct {
	// numbers makes the stand-ins numbers instead of X1, X2 and so on.
	numbers bool
	// hideNames gives a stand-in to names that would otherwise be respelt.
	hideNames bool
	// hideNumbers gives a stand-in to each of these.
	hideNumbers []string
}

// draft is a sentence as the model is to see it, with what it takes to undo the changes.
type draft struct {
	// text is empty when there is nothing to translate.
	text string
	// prefix is the forced start of the translation, as the caller wrote it.
	prefix string
	// lead and trail are kept from the model and go back at the same ends.
	lead, trail string
	standIns
	respellings
	typography
	// capitals says that the sentence was written in capitals.
	capitals bool
	// lowered says that respelling took the capital off its first word.
	lowered bool
	// mayEchoTask says that the source is in one of the taskLanguages.
	mayEchoTask bool
}

func (g *guard) prepare(source, prefix string, how style) *draft {
	how.hideNames = how.hideNames || prefix != "" // the prefix may hold them, and must be kept to the letter
	spans := mergeSpans(source, append(g.findSpans(source, how.hideNames), g.numbers().spans(source, how.hideNumbers)...))
	gaps := gapsBetween(source, spans)
	plain := strings.Join(gaps, " ")
	if !hasLetters(plain) && strings.HasPrefix(source, prefix) {
		return &draft{}
	}
	d := &draft{prefix: prefix, capitals: prefix == "" && inCapitals(plain), mayEchoTask: g.source.readsTasks}
	if prefix == "" {
		spans, gaps = d.peel(source, spans, gaps)
	}
	for i, gap := range gaps {
		gaps[i] = g.source.recase(g.source.visible(gap), d.capitals, i == 0)
	}
	d.text, d.standIns = insertStandIns(source, spans, gaps, how.numbers)
	g.numbers().localise(d.standIns, how.hideNumbers)
	d.text, d.typography = g.source.plainTypography(d.text)
	opensWithCapital := unicode.IsUpper(firstRune(d.text))
	var distinct bool
	if d.text, d.respellings, distinct = g.respell(d.text); !distinct && !how.hideNames {
		how.hideNames = true
		return g.prepare(source, prefix, how)
	}
	d.lowered = opensWithCapital && unicode.IsLower(firstRune(d.text))
	return d
}

// gapsBetween returns the text before, between and after the spans.
func gapsBetween(text string, spans []span) []string {
	gaps := make([]string, 0, len(spans)+1)
	from := 0
	for _, s := range spans {
		gaps = append(gaps, text[from:s.start])
		from = s.end
	}
	return append(gaps, text[from:])
}

// peel moves to lead and trail the spans that stand outside the sentence, and returns the rest.
func (d *draft) peel(source string, spans []span, gaps []string) ([]span, []string) {
	if len(spans) > 0 && spans[0].ornament && strings.TrimSpace(gaps[0]) == "" {
		rest := strings.TrimLeftFunc(gaps[1], unicode.IsSpace)
		d.lead = source[:spans[0].end+len(gaps[1])-len(rest)]
		spans, gaps = spans[1:], gaps[1:]
		gaps[0] = rest
	}
	if last := len(spans) - 1; last >= 0 && strings.TrimSpace(gaps[last+1]) == "" {
		rest := strings.TrimRightFunc(gaps[last], unicode.IsSpace)
		if spans[last].ornament || rest != gaps[last] && endsSentence(rest) {
			d.trail = source[spans[last].start-len(gaps[last])+len(rest):]
			spans, gaps = spans[:last], append(gaps[:last], rest)
		}
	}
	return spans, gaps
}

// mask writes a text of the target language with the draft's stand-ins.
func (d *draft) mask(target string) string {
	return d.hide(strings.TrimSuffix(strings.TrimPrefix(target, d.lead), d.trail))
}

// restore turns what the model wrote into the translation of the original sentence.
func (g *guard) restore(d *draft, output string) string {
	if base, _ := g.target.language.Base(); base.String() == "fr" && d.prefix == "" {
		output = keepGuillemets(d.text, output)
	}
	output, _ = d.restoreSpelling(d.restoreTypography(tightenQuotes(d.text, output)))
	if d.lowered && d.prefix == "" {
		output = mapFirstLetter(output, unicode.ToUpper)
	}
	if d.capitals {
		output = cases.Upper(g.target.language).String(output)
	}
	return startWith(d.lead+d.reveal(output)+d.trail, d.prefix)
}

// startWith puts a forced prefix back, word for word, over the form that the tokenizer gave it.
func startWith(text, prefix string) string {
	forced, words := strings.Fields(prefix), strings.Fields(text)
	if strings.HasPrefix(text, prefix) || len(forced) == 0 {
		return text
	}
	if len(words) < len(forced) {
		return prefix
	}
	// The model may have gone on with the last word.
	last, written := []rune(forced[len(forced)-1]), []rune(words[len(forced)-1])
	rest := append([]string{string(written[min(len(last), len(written)):])}, words[len(forced):]...)
	if unicode.IsSpace(lastRune(prefix)) {
		return prefix + strings.TrimSpace(strings.Join(rest, " "))
	}
	return prefix + strings.Join(rest, " ")
}
