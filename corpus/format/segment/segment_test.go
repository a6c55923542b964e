package segment_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/segment"
)

// In the tests' notation [ and ] are Markup, `x` is Verbatim, %s and %d are ordered Verbatim,
// ^ is a Point, | a Break and ¶ a Stop.
var notation = regexp.MustCompile("(?s)`[^`]*`|%[sd]|.")

func parse(text string) format.Marked {
	var b format.Builder
	marks := map[string]format.SpanKind{"^": format.Point, "|": format.Break, "¶": format.Stop}
	for id, piece := range notation.FindAllString(text, -1) {
		kind, isMark := marks[piece]
		switch {
		case isMark:
			b.Mark(kind, id)
		case piece == "[":
			b.Open(id)
		case piece == "]":
			b.Close()
		case piece[0] == '`' || piece[0] == '%':
			b.Add(format.Span{Kind: format.Verbatim, ID: id, Ordered: piece[0] == '%'}, piece)
		default:
			b.Text(piece)
		}
	}
	return b.Marked()
}

func show(text format.Marked) string {
	var out strings.Builder
	marks := map[format.SpanKind]string{format.Markup: "[", format.Point: "^", format.Break: "|", format.Stop: "¶"}
	for piece := range text.Pieces() {
		if piece.Closes {
			out.WriteString("]")
		} else if out.WriteString(piece.Text); piece.Span != nil {
			out.WriteString(marks[piece.Span.Kind])
		}
	}
	return out.String()
}

// link reads "source=target" pairs of words.
func link(source, target, pairs string) []segment.Link {
	find := func(text, word string) corpus.Span {
		return corpus.Span{Start: strings.Index(text, word), End: strings.Index(text, word) + len(word)}
	}
	var links []segment.Link
	for pair := range strings.FieldsSeq(pairs) {
		if from, to, _ := strings.Cut(pair, "="); strings.Contains(source, from) {
			links = append(links, segment.Link{Source: find(source, from), Target: find(target, to), Weight: 0.8})
		}
	}
	return links
}

func TestSpansFollowTheirWords(t *testing.T) {
	for _, c := range []struct{ name, source, translations, links, want string }{
		{"links", "She has [read] the book.", "Sie hat das Buch gelesen.", "She=Sie has=hat read=gelesen the=das book=Buch", "Sie hat das Buch [gelesen]."},
		{"siblings change places", "A [red] [car].", "Une voiture rouge.", "A=Une red=rouge car=voiture", "Une [voiture] [rouge]."},
		{"nested", "A [[red] car] came.", "Une voiture rouge vint.", "A=Une red=rouge car=voiture came=vint", "Une [voiture [rouge]] vint."},
		{"identical words", "We met [Anna] today.", "Heute trafen wir uns mit Anna.", "", "Heute trafen wir uns mit [Anna]."},
		{"position", "One [two] three.", "Eins zwei drei.", "", "Eins [zwei] drei."},
		{"whole sentences", "[One. Two.] Three.", "Eins.~Zwei.~Drei.", "", "[Eins. Zwei.] Drei."},
		{"across sentences", "One [two. Three] four.", "Eins zwei.~Drei vier.", "", "Eins [zwei. Drei] vier."},
		{"no word of its own", "It [is] raining.", "Llueve mucho.", "raining=Llueve It=mucho", "[Llueve] mucho."},
		{"inside a word", "Drink H[2]O daily.", "Täglich H2O trinken.", "", "Täglich H[2]O trinken."},
		{"inside a linked word", "Take C[14]H[12] now.", "Nimm C14H12 jetzt.", "C14H12=C14H12", "Nimm C[14]H[12] jetzt."},
		{"lost ending", "The 19[th] day.", "Der 19. Tag.", "The=Der day=Tag 19th=19", "Der 19[]. Tag."},
		{"footnote", "A red^ car came.", "Une voiture rouge vint.", "A=Une red=rouge car=voiture came=vint", "Une voiture rouge^ vint."},
		{"footnote before the stop", "He read the book^.", "Er hat das Buch gelesen.", "book=Buch", "Er hat das Buch gelesen^."},
		{"image between words", "Press ^ now.", "Drücke jetzt.", "", "Drücke ^ jetzt."},
		{"code moves", "Run `a. B` [on `c`].", "Auf {2} starte {1}.", "on=Auf Run=starte", "[Auf `c`] starte `a. B`."},
		{"code lost", "Run `a` now.", "Starte jetzt.", "", "Starte `a` jetzt."},
		{"code doubled", "Run `a` now.", "Starte {1} jetzt {1}.", "", "Starte `a` jetzt."},
		{"placeholder in the text", "Run `a` on {1}.", "Auf {1} starte {2}.", "", "Auf {1} starte `a`."},
		{"order kept", "%s has %d.", "{:2} hat {:1}.", "", "%s hat %d."},
		{"break at a pause", "I told him that| we would be late.", "Ich sagte ihm, dass wir zu spät kommen.", "", "Ich sagte ihm,| dass wir zu spät kommen."},
		{"a word between breaks", "a| b| and a very long rest", "eins zwei drei", "", "eins| zwei| drei"},
		{"markup on whole cues", "[We came home]| [very late.]", "Wir kamen sehr spät nach Hause.", "", "[Wir kamen sehr]| [spät nach Hause.]"},
		{"breaks without spaces", "It rains| today", "今天下雨", "", "今天|下雨"},
		{"stop", "Name¶Age", "Nom~Âge", "", "Nom¶Âge"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := segment.Split(parse(c.source), "en")
			var translations []segment.Translation
			for i, target := range strings.Split(c.translations, "~") {
				translations = append(translations, segment.Translation{Text: target, Links: link(text.Sentence(i), target, c.links)})
			}
			require.Len(t, translations, text.Len())
			assert.Equal(t, c.want, show(text.Join(translations, "de")))
		})
	}
}

func TestOnlySpansOnWordsNeedLinks(t *testing.T) {
	text := segment.Split(parse("[All bold.]^ Some `code`| here. One [word]."), "en")
	assert.Equal(t, []bool{false, false, true}, []bool{text.NeedsLinks(0), text.NeedsLinks(1), text.NeedsLinks(2)})
	assert.Equal(t, "Some {1} here.", text.Sentence(1))
	assert.Equal(t, "Etwas `code`.", text.Reveal(1, "Etwas {1}."))
	assert.Equal(t, "a X1  b  X2 ", segment.Readable("a {1} b {:2}"))
}

// shape lists each span with its parent, and then the spans that keep their order.
func shape(t require.TestingT, text format.Marked) (family, order []string) {
	var open []int
	var joined strings.Builder
	for piece := range text.Pieces() {
		switch joined.WriteString(piece.Text); {
		case piece.Closes:
			open = open[:len(open)-1]
		case piece.Span != nil:
			family = append(family, fmt.Sprint(open, piece.Span.ID, piece.Span.Kind, piece.Text))
			if kind := piece.Span.Kind; kind == format.Markup {
				open = append(open, piece.Span.ID)
			} else if piece.Span.Ordered || kind == format.Break || kind == format.Stop {
				order = append(order, fmt.Sprint(piece.Span.ID))
			}
		}
	}
	require.Equal(t, text.Text, joined.String())
	slices.Sort(family)
	return family, order
}

func TestEverySpanSurvivesAnyTranslation(t *testing.T) {
	join := func(pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30), func(drawn []string) string { return strings.Join(drawn, "") })
	}
	sources := join("[", "[", "]", "]", "^", "|", "¶", "`c`", "``", "%s", "%d", "one", "Two", " ", " ", " ", ". ", "!", ",", "雨", "。", "{1}")
	targets := join("eins", "Two", " ", " ", " ", ".", ",", "雨", "{1}", "{2}", "{:1}", "{:2}", "{:3}", "\u0301")
	rapid.Check(t, func(t *rapid.T) {
		source := parse(sources.Draw(t, "source"))
		text := segment.Split(source, rapid.SampledFrom([]string{"en", "zh"}).Draw(t, "language"))
		same, changed := make([]segment.Translation, text.Len()), make([]segment.Translation, text.Len())
		for i := range same {
			same[i].Text, changed[i].Text = text.Sentence(i), targets.Draw(t, "target")
			for at := range changed[i].Text {
				if from := rapid.IntRange(-20, len(same[i].Text)-1).Draw(t, "link"); from >= 0 {
					changed[i].Links = append(changed[i].Links, segment.Link{Source: corpus.Span{Start: from, End: from + 1}, Target: corpus.Span{Start: at, End: at + 1}, Weight: 0.5})
				}
			}
		}
		require.True(t, source.Equal(text.Join(same, "de")))

		result := text.Join(changed, "de")
		wantFamily, wantOrder := shape(t, source)
		family, order := shape(t, result)
		require.Equal(t, wantFamily, family)
		require.Equal(t, wantOrder, order)
		written := 0
		for _, translation := range changed {
			written += strings.Count(translation.Text, "eins")
		}
		require.Equal(t, written, strings.Count(strings.ReplaceAll(result.Text, " ", ""), "eins"))
	})
}

func TestLabelsAreTranslatedApart(t *testing.T) {
	var b format.Builder
	b.Text("Good bread | The shop ..... 2024 • Use the | sign")
	text := segment.Split(b.Marked(), "en")
	var sentences []string
	for i := range text.Len() {
		sentences = append(sentences, text.Sentence(i))
	}
	assert.Equal(t, []string{"Good bread", "The shop", "2024", "Use the | sign"}, sentences)
	assert.Equal(t, "a | b ..... c • d", text.Join([]segment.Translation{{Text: "a"}, {Text: "b"}, {Text: "c"}, {Text: "d"}}, "de").Text)
}
