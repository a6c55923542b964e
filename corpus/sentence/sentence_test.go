package sentence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/corpus"
	"docmt/corpus/sentence"
)

// In each text, a bar marks the end of a sentence.
var examples = []struct{ name, lang, text string }{
	{"plain", "en", "It rains.| Does it?| Yes!| Good"},
	{"titles", "en", "Mr. Ames met Dr. Lee and Prof. Fry.| They left."},
	{"initials", "en", "J. R. Hart and Ann B. Cole came.| So did I.| Tom took plan B.| It failed."},
	{"dotted", "en", "The U.S. Senate met at 3 p.m. on Monday in the U.S.| It voted."},
	{"closing abbreviation", "en", "Bring pens, ink etc. and paper, glue etc.| Anna pays."},
	{"numbers", "en", "See No. 5 and fig. 2.| It costs 3.50.| 20 came.| She said no.| We left."},
	{"list numbers", "en", "1. Open it.| 2. Shut it."},
	{"quotes", "en", `"Stop!" he said.| "Why?" Anna asked.| "It is late.| Go home."| She went.`},
	{"curly quotes", "en", "“Who is there?”| A dog barked.| ‘Odd.’| He slept."},
	{"brackets", "en", "It is big (really!) and red.| (We checked.)| He wrote [...] Paris (!) Twice."},
	{"ellipses", "en", "Well... maybe.| Wait…| Then . . . nothing.| But... I know."},
	{"addresses", "en", "See https://example.org/a.B?x=1.| Write to A.Bell@example.org.| Done."},
	{"footnote and emoji", "en", "It is old.[12]| Great! 👍🏽| See you."},
	{"colour codes", "en", "\x1b[32mDone.\x1b[0m| It is ready."},
	{"names without a capital", "en", "It sold.| iPhones did too.| Yahoo! News said so."},
	{"chat", "en", "hello there.| how are you?| fine, e.g. today"},
	{"capitals", "en", "MR. AMES IS HERE.| OPEN THE DOOR."},
	{"tag with a region", "EN-gb", "Capt. Ames left.| We stayed."},
	{"ordinals", "de", "Am 3. Oktober kam der 20. Gast.| Er wurde 80.| Dann kam 1990.| Anna ging."},
	{"abbreviations", "de", "Das gilt z. B. für ca. 3 Mio. Euro bzw. Dollar in der Hauptstr. 5 usw.| Anna zahlt."},
	{"low quotes", "de", "„Kommst du?“, fragte er.| „Nein.“| Sie ging.| »Über Nacht?«| Ja."},
	{"spaced marks", "fr", "« Tu viens ? » dit-il.| « Non ! »| M. Roux partit.| Quoi\u00A0?| Rien."},
	{"spaced straight quotes", "fr", `Il dit : " Je pars. "| Elle resta.| " Bien. "| Fin.`},
	{"dialogue", "fr", "— Déjà ? demanda J.-P. Roux.| — Oui.| Il y en a.| Marie le sait."},
	{"dialogue", "ru", "— Привет! — сказал он.| — Как дела?| — Так себе… — ответила она."},
	{"abbreviations", "ru", "А. С. Пушкин жил в г. Москве, на ул. Арбат, в 1831 г.| Он писал стихи и т. д.| Это я.| Иван знает."},
	{"unicode rules", "es", "¿Viene el Sr. García?| Sí.| J. Ruiz también."},
	{"long sentences", "zh", strings.Repeat(strings.Repeat("雨", 170)+"。|", 5) + strings.Repeat("雨", 999) + "。|好。"},
	{"language not known", "", "下雨了。|好。"},
	{"no spaces", "zh", "下雨了。|你来吗？|好。"},
}

func TestSplitFindsSentences(t *testing.T) {
	for _, example := range examples {
		t.Run(example.lang+" "+example.name, func(t *testing.T) {
			want := strings.Split(strings.ReplaceAll(example.text, "| ", "|"), "|")
			assert.Equal(t, want, sentence.Strings(strings.ReplaceAll(example.text, "|", ""), example.lang))
		})
	}
}

func TestSplitGivesByteOffsets(t *testing.T) {
	assert.Equal(t, []corpus.Span{{Start: 1, End: 6}, {Start: 8, End: 15}}, sentence.Split(" Да.\t Нет. ", "ru"))
	assert.Empty(t, sentence.Split(" \n", "en"))
}

func requireNothingLost(t require.TestingT, text, lang string) {
	at := 0
	for _, span := range sentence.Split(text, lang) {
		require.Empty(t, strings.TrimSpace(text[at:span.Start]))
		piece := text[span.Start:span.End]
		require.NotEmpty(t, piece)
		require.Equal(t, strings.TrimSpace(piece), piece)
		at = span.End
	}
	require.Empty(t, strings.TrimSpace(text[at:]))
}

func TestSplitLosesNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{" ", " ", ".", "!", "…", `"`, "»", "(", ")", "—", "Mr", "A", "the", "3", "Да", "\u00A0", "\n", "。"})
	rapid.Check(t, func(t *rapid.T) {
		lang := rapid.SampledFrom([]string{"en", "de", "fr", "ru", "ja"}).Draw(t, "lang")
		requireNothingLost(t, strings.Join(rapid.SliceOfN(pieces, 0, 60).Draw(t, "text"), ""), lang)
	})
}

func FuzzSplit(f *testing.F) {
	for _, example := range examples {
		f.Add(strings.ReplaceAll(example.text, "|", ""), example.lang)
	}
	f.Fuzz(func(t *testing.T, text, lang string) { requireNothingLost(t, text, lang) })
}

func BenchmarkSplit(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "Mr. Ames said that it would rain before the evening came. ", "stops": ".", "initials": "A. ", "numbers": "1 ", "spaces": " ", "brackets": ")",
	} {
		text := "Go." + strings.Repeat(unit, 1<<18/len(unit))
		for _, lang := range []string{"en", "es"} {
			b.Run(lang+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					sentence.Split(text, lang)
				}
			})
		}
	}
}
