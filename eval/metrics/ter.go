package metrics

import (
	"fmt"
	"math"
	"strings"
)

// TER is the number of edits that turn a hypothesis into a reference, in percent
// of the reference's length (Snover et al. 2006). An edit inserts, deletes or
// replaces a word, or shifts a phrase. It equals sacreBLEU's, and can exceed 100.
type TER struct {
	CaseSensitive bool
	Normalized    bool // split punctuation off words
	NoPunctuation bool // ignore . , ? : ; ! " ( )
	// Asian extends Normalized to each Chinese character, and both it and
	// NoPunctuation to East Asian punctuation.
	Asian bool
}

// Info implements Metric.
func (t TER) Info() Info {
	settings := fmt.Sprintf("%s|tok:tercom|norm:%s|punct:%s|asian:%s",
		caseSetting(!t.CaseSensitive), yesNo(t.Normalized), yesNo(!t.NoPunctuation), yesNo(t.Asian))
	return Info{Key: "ter", Name: "TER", Settings: settings, Goal: Lower, Decimals: 2}
}

// Stats implements Metric: the fewest edits to any reference, and the references' mean length.
func (t TER) Stats(s Segment) Stats {
	if len(s.References) == 0 {
		s.References = []string{""}
	}
	words := vocabulary{}
	hypothesis := words.encode(t.split(s.Hypothesis))
	fewest, length := math.MaxInt, 0
	for _, text := range s.References {
		reference := t.split(text)
		if t.Normalized {
			// sacreBLEU normalises references twice, and the second pass can split more.
			reference = t.split(strings.Join(reference, " "))
		}
		fewest = min(fewest, editsWithShifts(hypothesis, words.encode(reference)))
		length += len(reference)
	}
	return Stats{float64(fewest), float64(length) / float64(len(s.References))}
}

// Score implements Metric. Against empty references, any text scores 100.
func (TER) Score(stats Stats) float64 {
	edits, length := stats[0], stats[1]
	if length == 0 {
		return 100 * min(edits, 1)
	}
	return 100 * (edits / length)
}

var (
	isAsianMark = inRanges(
		0x3001, 0x3002, 0x3008, 0x3011, 0x3014, 0x301f, 0x30fb, 0x30fb, 0xff01, 0xff02, 0xff08, 0xff09,
		0xff0c, 0xff0c, 0xff0e, 0xff0e, 0xff1a, 0xff1b, 0xff1f, 0xff1f, 0xff61, 0xff65,
	)
	asianMarks = rule{find: findRune(isAsianMark)}
	ideographs = rule{find: findRune(inRanges(
		0x2e80, 0x2eff, 0x31c0, 0x31ef, 0x3200, 0x4dbf, 0x4e00, 0x9fff, 0xf900, 0xfaff, 0xfe30, 0xfe4f,
	))}
)

// split tokenises as Tercom does.
func (t TER) split(text string) []string {
	text = lowerIf(!t.CaseSensitive, strings.TrimRightFunc(text, isSpace))
	if t.Normalized {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\n-", ""), "\n", " ")
		text = strings.ReplaceAll(asciiSymbols.apply(" "+unescape(text)+" "), "'s ", " 's ")
		text = apply(text, stopAfterWord, stopBeforeWord, dashAfterDigit)
		if t.Asian {
			text = apply(text, ideographs, asianMarks)
		}
	}
	if t.NoPunctuation {
		text = strings.Map(t.dropPunctuation, text)
	}
	return fields(text)
}

func (t TER) dropPunctuation(r rune) rune {
	if strings.ContainsRune(`.,?:;!"()`, r) || t.Asian && isAsianMark(r) {
		return -1
	}
	return r
}

// HTER is TER against a person's correction of the hypothesis itself.
type HTER struct {
	TER
}

// Info implements Metric.
func (h HTER) Info() Info {
	info := h.TER.Info()
	info.Key, info.Name, info.PostEdits = "hter", "HTER", true
	return info
}

// Stats implements Metric.
func (h HTER) Stats(s Segment) Stats {
	return h.TER.Stats(Segment{Hypothesis: s.Hypothesis, References: []string{s.PostEdit}})
}
