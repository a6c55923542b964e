package consistency

import (
	"slices"
	"strings"

	"docmt/corpus/address"
)

// checkAddress compares the forms of address within each voice. The text outside quotation marks is
// one voice. Each segment's quoted speech is another, since its speaker may be anyone.
func checkAddress(text []*sentencePair, languages Languages) []Finding {
	grammar, voices := address.For(languages.To), map[*Segment]int{}
	var places [][address.Mixed][]Place
	var quoted speech
	for _, pair := range text {
		for _, mark := range grammar.MarksIn(pair.Translation, languages.From, pair.Source) {
			marked := pair.Translation[mark.Start:mark.End]
			if languages.To == "ru" && strings.HasSuffix(strings.TrimSuffix(marked, "ся"), "шь") {
				continue // without its pronoun, this form of a verb says what anyone does
			}
			var voice *Segment
			if quoted.covers(pair.whole, pair.offset+mark.Start) {
				voice = pair.whole
			}
			if _, known := voices[voice]; !known {
				voices[voice], places = len(places), append(places, [address.Mixed][]Place{})
			}
			found := &places[voices[voice]][mark.Form]
			if len(*found) == 0 || (*found)[len(*found)-1].Segment != pair.Segment {
				*found = append(*found, Place{Word: marked, Offset: mark.Start, Segment: pair.Segment})
			}
		}
	}
	var findings []Finding
	for _, byForm := range places {
		variants := []Variant{{address.Formal.String(), byForm[address.Formal]}, {address.Informal.String(), byForm[address.Informal]}}
		slices.SortStableFunc(variants, func(a, b Variant) int { return len(b.Places) - len(a.Places) })
		if len(variants[1].Places) > 0 {
			findings = append(findings, Finding{Variants: variants})
		}
	}
	return findings
}

// speech knows where the quotation marks of one segment's translation are.
type speech struct {
	segment *Segment
	marks   []int
}

// covers reports whether a place in a segment's translation may be someone's quoted words.
func (s *speech) covers(segment *Segment, offset int) bool {
	if s.segment != segment {
		*s = speech{segment: segment}
		for at, r := range segment.Translation {
			if strings.ContainsRune(`"“”„«»`, r) {
				s.marks = append(s.marks, at)
			}
		}
	}
	before, _ := slices.BinarySearch(s.marks, offset)
	// With an odd number of marks, a quotation runs on from another segment or into one.
	return before%2 == 1 || len(s.marks)%2 == 1 || strings.HasPrefix(segment.Translation, "—")
}
