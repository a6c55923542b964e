package guard

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"docmt/context/system"
)

func TestWhatTheModelSees(t *testing.T) {
	tests := []struct{ name, source, seen string }{
		{"ordinary", `"It's 5% more, e.g. in the U.S.," he said (and/or wrote).`, `"It's 5% more, e.g. in the U.S.," he said (and/or wrote).`},
		{"no letters", "— 42 🎉", ""},
		{"only an address", "https://example.com/a", ""},
		{"only another script", "Привет, мир!", ""},
		{"URL", "See (https://example.com/a_(b)?x=1), or www.example.org.", "See (X1), or X2."},
		{"mail and handle", "Ask zoë.k@example.org or @anna.", "Ask X1 or X2."},
		{"files", `Copy C:\new\a.txt, /usr/bin/go and notes.md to ~/docs.`, "Copy X1, X2 and X3 to X4."},
		{"files with accents", "Open résumé.pdf or Übersicht-2.tar.gz now.", "Open X1 or X2 now."},
		{"URL before a dash", "See https://example.com—it is good.", "See X1 - it is good."},
		{"printf", "%1$s has %d of %-5.2f and %(name)s.", "X1 has X2 of X3 and X4."},
		{"braces", "Hi {name}, {{ user.id }} or ${HOME} or {0:.2f} or {}.", "Hi X1, X2 or X3 or X4 or X5."},
		{"percentage", "Get 50%off or 100% free.", "Get 50%off or 100% free."},
		{"neighbours", "Use %s %d now.", "Use X1 now."},
		{"glued", `Press <b>Save</b> now\nplease.`, "Press X1 Save X2 now X3 please."},
		{"colour codes", "\x1b[1;31mError:\x1b(B\x1b[m no file.\x1b[K", "Error:X1 no file."},
		{"name in use", "The X1 costs %d.", "The X1 costs X2."},
		{"emoji inside", "My 👨‍👩‍👧 and 1️⃣ rule.", "My X1 and X2 rule."},
		{"emoji outside", "👍🏽 Good job! 🎉 🎉", "Good job!"},
		{"address after the end", "Read this. https://example.com", "Read this."},
		{"signs with digits", "Pay ¥1,000 for 10² or 3 m².", "Pay X1 for X2 or 3 X3."},
		{"layout signs", "© Acme® tools | more", "Acme X1 tools X2 more"},
		{"blanks", "I, ______, agree... to ........ it.", "I, X1, agree... to X2 it."},
		{"telephone", "Call +44 (0)20 7946 0958 or +1-555-0100, not +3 or 1+2 3 4.", "Call X1 or X2, not +3 or 1+2 3 4."},
		{"other script", "The word мир means peace.", "The word X1 means peace."},
		{"names", "Zoë's friend Łukasz.", "Zoe's friend Lukasz."},
		{"name like another word", "Zoe and Zoë.", "Zoe and X1."},
		{"short name", "Ask Đỗ first.", "Ask X1 first."},
		{"typography", "— ‹Wait›—he said, 5‑fold.", "- 'Wait' - he said, 5-fold."},
		{"capitals", "THE DOOR IS IN PARIS, NATO SAID AT https://x.org/Ab.", "The door is in Paris, NATO said at X1."},
		{"run of capitals", "Please, for the sake of us all, DO NOT OPEN it.", "Please, for the sake of us all, do not open it."},
		{"acronyms", "Both the US, UK, EU and LLC (APO.N) agree.", "Both the US, UK, EU and LLC (APO.N) agree."},
		{"data", "The key is " + strings.Repeat("ab", 60) + " now.", "The key is X1 now."},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			g := guarded(copying(), "en", "de")
			assert.Equal(t, tt.seen, g.prepare(tt.source, "", style{}).text)
			if tt.name != "run of capitals" {
				assert.Equal(t, tt.source, bestText(t, g, tt.source), "a copy gives the source back")
			}
		})
	}
}

func TestWordsOfTheSourceLanguageAreTranslated(t *testing.T) {
	german := phrasebook(map[string]string{"özil mag österreich.": "özil likes Austria.", "öl!": "oil!"})
	assert.Equal(t, "Oil!", bestText(t, guarded(german, "de", "en"), "Öl!"))
	assert.Equal(t, "Özil likes Austria.", bestText(t, guarded(german, "de", "en"), "Özil mag Österreich."))

	french := phrasebook(map[string]string{"Zoe aime Israel.": "Zoe loves Israel."})
	assert.Equal(t, "Zoë loves Israel.", bestText(t, guarded(french, "fr", "en"), "Zoë aime Israël."))
}

func TestOpeningQuoteHugsItsWord(t *testing.T) {
	inner := phrasebook(map[string]string{`"Old?" he asked.`: `" Alt?" fragte er.`})
	assert.Equal(t, `"Alt?" fragte er.`, bestText(t, guarded(inner, "en", "de"), `"Old?" he asked.`))
}

func TestFrenchSpeechKeepsItsQuotationMarks(t *testing.T) {
	tests := []struct{ source, written, want string }{
		{`"Go."`, "« Pars.", "« Pars. »"},
		{`"Go."`, "Pars.", "« Pars. »"},
		{`“Go.`, "Pars.", "« Pars."},
		{`Go.”`, "Pars.", "Pars. »"},
		{`"Go," he said, "now."`, "« Pars », dit-il, « vite.", "« Pars », dit-il, « vite. »"},
		{`He said, "Go."`, "Il dit : « Pars ».", "Il dit : « Pars »."},
		{`"Go," he said.`, "Il dit : « Pars ».", "Il dit : « Pars »."},
		{`"Go."`, "- Pars.", "- Pars."},
		{`Width: 5"`, "Largeur : 5 po", "Largeur : 5 po"},
	}
	for _, tt := range tests {
		inner := phrasebook(map[string]string{tt.source: tt.written})
		assert.Equal(t, tt.want, bestText(t, guarded(inner, "en", "fr"), tt.source))
	}
}

func TestNamesMayChangeScript(t *testing.T) {
	inner := phrasebook(map[string]string{"Zoe sings.": "Зои поёт."})
	assert.Equal(t, "Зои поёт.", bestText(t, guarded(inner, "en", "ru"), "Zoë sings."))
}

func TestUnknownTokenIsSpeltOut(t *testing.T) {
	tests := []struct{ to, input, output, want string }{
		{"de", "", "_sterreich will _nderungen am _lpreis für _ltere.", "Österreich will Änderungen am Ölpreis für Ältere."},
		{"de", "", "Die _ste und die _NDERUNG", "Die Äste und die ÄNDERUNG"},
		{"de", "A Citroen.", "Ein Citro_n.", "Ein Citroen."},
		{"de", "", "Es kostet _ 8 in Sa_o.", "Es kostet _ 8 in Sa_o."},
		{"fr", "", "_ No_l, ma s_ur est na_ve. _a va. _il", "À Noël, ma sœur est naïve. Ça va. Œil"},
		{"fr", "Israel and Milos", "Isra_l et Milo_", "Israël et Milos"},
		{"fr", "", "_tes-vous là _ midi", "Êtes-vous là _ midi"},
		{"ro", "", "_i _ara", "Și Țara"},
		{"it", "", "_ vero", "_ vero"},
	}
	for _, tt := range tests {
		t.Run(tt.want, func(t *testing.T) {
			got := guarded(nil, "en", tt.to).fillUnknown(tt.input, strings.ReplaceAll(tt.output, "_", unk))
			assert.Equal(t, tt.want, strings.ReplaceAll(got, unk, "_"))
		})
	}
}

func TestHalve(t *testing.T) {
	tests := []struct {
		text  string
		worst boundary
		want  []string
	}{
		{"We came, we saw it all; we left, at last.", afterComma, []string{"We came, we saw it all; ", "we left, at last."}},
		{"It rained. We stayed in, and read a book.", afterComma, []string{"It rained. ", "We stayed in, and read a book."}},
		{"They all met Mr. Smith at 1,000 feet.", afterComma, nil},
		{"Well, that is all there is to say about it today.", afterComma, nil},
		{"Then use {count, number} of them", afterComma, nil},
		{"one two six ten", betweenWords, []string{"one two ", "six ten"}},
		{"我们来了，他们走了。", afterComma, []string{"我们来了，", "他们走了。"}},
	}
	for _, tt := range tests {
		t.Run(tt.text, func(t *testing.T) {
			g := guarded(nil, "en", "de")
			g.source.vocabulary, g.source.latin = coversAll{}, false
			assert.Equal(t, tt.want, g.halve(tt.text, tt.worst))
		})
	}
}

type coversAll struct{ smallVocabulary }

func (coversAll) Covers(string) bool { return true }

// reading returns a guard whose model can read any text.
func reading(inner system.System, from string) *guard {
	g := guarded(inner, from, "en")
	g.source.vocabulary = coversAll{}
	return g
}

func TestAnAddressEndsWithoutASpace(t *testing.T) {
	d := reading(nil, "zh").prepare("请看https://example.com，再写信给li@example.org询问。", "", style{})
	assert.Equal(t, "请看 X1，再写信给 X2 询问。", d.text)
}

func TestAnAcronymInAScriptWithoutCaseIsNotShouting(t *testing.T) {
	inner := writing(func(string, system.Search) string { return "GDP grew this year." })
	assert.Equal(t, "GDP grew this year.", bestText(t, reading(inner, "zh"), "今年GDP增长了。"))
}

func TestAnyScriptIsTranslatedWhenTheLanguageIsNotKnown(t *testing.T) {
	inner := phrasebook(map[string]string{"Привет, мир!": "Hello, world!"})
	assert.Equal(t, "Hello, world!", bestText(t, reading(inner, ""), "Привет, мир!"))
}

func TestATranslationOpensLikeItsSource(t *testing.T) {
	for _, c := range []struct{ to, source, written, want string }{
		{"de", "Our story", "unsere Geschichte", "Unsere Geschichte"},
		{"de", "✅ Works", "geht", "✅ Geht"},
		{"tr", "Name", "isim", "İsim"},
		{"de", "our story", "unsere Geschichte", "unsere Geschichte"},
		{"de", "Using iPhone", "iPhone nutzen", "iPhone nutzen"},
		{"de", "Open notes.txt", "X1 öffnen", "notes.txt öffnen"},
	} {
		model := writing(func(string, system.Search) string { return c.written })
		assert.Equal(t, c.want, bestText(t, guarded(model, "en", c.to), c.source))
	}
}
