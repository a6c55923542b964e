package consistency

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/corpus/word"
	"docmt/internal/testenv"
)

// A fault is planted in a person's translation by changing one word in one sentence. Where to plant
// it is decided by plain counting, with none of the checks' own means.
type fault struct {
	line int
	word string
}

// planter changes a document and returns the fault, or reports that there is no place for one.
type planter func(d *Document, to string, random *rand.Rand) (fault, bool)

// readParallel returns the first documents of a corpus, up to a number of lines.
func readParallel(t *testing.T, name string, lines int) []Document {
	t.Helper()
	rows, err := corpus.ReadLines(testenv.Shared(t, "corpora/parallel/"+name+".tsv.gz"), "")
	require.NoError(t, err)
	var documents []Document
	for _, span := range corpus.SpansByBlankLines(rows[:min(lines, len(rows))]) {
		var d Document
		for i := span.Start; i < span.End; i++ {
			source, translation, _ := strings.Cut(rows[i], "\t")
			d.Segments = append(d.Segments, Segment{source, translation, i + 1, i + 1})
		}
		documents = append(documents, d)
	}
	return documents
}

// occurrence is a word of a segment's translation.
type occurrence struct {
	segment *Segment
	word    word.Word
}

func (o occurrence) replace(text string) fault {
	o.segment.Translation = o.segment.Translation[:o.word.Start] + text + o.segment.Translation[o.word.End:]
	return fault{o.segment.Line, text}
}

// steadyRendering picks a place of a source word that stands in at least times segments, and whose
// translation, known by its first letters, stands once in just those segments.
func steadyRendering(d *Document, times int, random *rand.Rand, inSource, inTarget func([]word.Word, int) bool) (occurrence, bool) {
	lines, wanted, renderings := map[string][]int{}, word.Set{}, map[string][]occurrence{}
	var keys []string
	for i := range d.Segments {
		segment := &d.Segments[i]
		sources, targets := word.Split(segment.Source), word.Split(segment.Translation)
		for k, w := range sources {
			lines[w.Lower], wanted[w.Lower] = append(lines[w.Lower], segment.Line), wanted[w.Lower] || inSource(sources, k)
		}
		for k, w := range targets {
			if key := fmt.Sprintf("%.5s", w.Lower); inTarget(targets, k) {
				keys, renderings[key] = append(keys, key), append(renderings[key], occurrence{segment, w})
			}
		}
	}
	spreads := word.Set{}
	for source, at := range lines {
		if wanted[source] && len(slices.Compact(slices.Clone(at))) == len(at) && len(at) >= times {
			spreads[fmt.Sprint(at)] = true
		}
	}
	random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	for _, key := range keys {
		var at []int
		for _, o := range renderings[key] {
			at = append(at, o.segment.Line)
		}
		if spreads[fmt.Sprint(at)] {
			return renderings[key][random.IntN(len(at))], true
		}
	}
	return occurrence{}, false
}

func isInnerCapital(words []word.Word, i int) bool {
	return words[i].Capitalised() && !words[i].Opens() && letters(words[i].Text) >= 5 && words[i].Text != strings.ToUpper(words[i].Text)
}

// respellings are the ways in which transcriptions of one name differ.
var respellings = strings.Fields("е э  э е  о а  а о  и е  у ю  г х  х г  в у  з с  с з  лл л  нн н  л лл  н нн  c k  k c  i y  y i  ll l  l ll  e a  o u")

func plantName(d *Document, _ string, random *rand.Rand) (fault, bool) {
	o, found := steadyRendering(d, 2, random, isInnerCapital, func(words []word.Word, i int) bool { return words[i].Capitalised() && letters(words[i].Text) >= 5 })
	if !found {
		return fault{}, false
	}
	runes := []rune(o.word.Text)
	first, middle, ending := string(runes[0]), string(runes[1:len(runes)-2]), string(runes[len(runes)-2:])
	for _, i := range random.Perm(len(respellings) / 2) {
		if changed := strings.Replace(middle, respellings[2*i], respellings[2*i+1], 1); changed != middle {
			return o.replace(first + changed + ending), true
		}
	}
	return fault{}, false
}

// plantTerm puts in a word that the corpus does not have, so nothing can be learned about it.
func plantTerm(d *Document, to string, random *rand.Rand) (fault, bool) {
	isNoun := func(words []word.Word, i int) bool {
		return i > 0 && words[i-1].Lower == "the" && !words[i].Capitalised() && letters(words[i].Text) >= 5
	}
	o, found := steadyRendering(d, 3, random, isNoun, func(words []word.Word, i int) bool {
		return letters(words[i].Text) >= 5 && words[i].Capitalised() == (to == "de")
	})
	if !found {
		return fault{}, false
	}
	backwards := []rune(o.word.Lower)
	slices.Reverse(backwards)
	if o.word.Capitalised() {
		return o.replace(word.Capitalise(string(backwards))), true
	}
	return o.replace(string(backwards)), true
}

var informalPronouns = map[string]string{"Ihnen": "dir", "Ihre": "deine", "вас": "тебя", "вам": "тебе", "votre": "ton", "vos": "tes"}

func plantAddress(d *Document, _ string, random *rand.Rand) (fault, bool) {
	var places []occurrence
	for i := range d.Segments {
		for _, w := range word.Split(d.Segments[i].Translation) {
			if informalPronouns[w.Text] != "" && !w.Opens() {
				places = append(places, occurrence{&d.Segments[i], w})
			}
		}
	}
	if len(places) < 2 {
		return fault{}, false
	}
	o := places[random.IntN(len(places))]
	return o.replace(informalPronouns[o.word.Text]), true
}

func (f fault) isAmong(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(finding Finding) bool {
		return slices.ContainsFunc(finding.Variants, func(v Variant) bool {
			return slices.ContainsFunc(v.Places, func(p Place) bool { return p.Line == f.line && (p.Word == f.word || v.Text == "informal") })
		})
	})
}

// TestPlantedFaults logs the figures of docs/consistency.md.
func TestPlantedFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out the real corpora")
	}
	const lines = 3000
	for _, c := range []struct {
		kind    Kind
		plant   planter
		corpora []string
		least   float64
	}{
		{Name, plantName, []string{"en-ru/wmt-news", "en-ru/fiction-chekhov", "en-de/wesnoth"}, 0.6},
		{Term, plantTerm, []string{"en-de/wmt-news", "en-ru/wmt-news", "en-fr/python-docs"}, 0.15},
		{Address, plantAddress, []string{"en-de/bcontrast", "en-ru/debian-www", "en-fr/python-docs"}, 0.95},
	} {
		for _, name := range c.corpora {
			t.Run(string(c.kind)+"/"+name, func(t *testing.T) {
				languages, documents, random := Languages{"en", name[3:5]}, readParallel(t, name, lines), rand.New(rand.NewPCG(1, 1))
				var faults []fault
				for i := range documents {
					if planted, ok := c.plant(&documents[i], languages.To, random); ok {
						faults = append(faults, planted)
					}
				}
				findings, err := Check(t.Context(), documents, languages, c.kind)
				require.NoError(t, err)
				planted := len(faults)
				found := len(slices.DeleteFunc(faults, func(f fault) bool { return !f.isAmong(findings) }))
				t.Logf("found %d of %d faults, in %d findings", found, planted, len(findings))
				assert.GreaterOrEqual(t, float64(found)/float64(planted), c.least)
			})
		}
	}
}
