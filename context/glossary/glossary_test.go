package glossary

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTermsAreFoundInASource(t *testing.T) {
	for _, c := range []struct {
		from, sentence string
		terms, want    []string
	}{
		{"en", "Accounts, accounting and an ACCOUNT's owner.", []string{"account"}, []string{"Accounts", "ACCOUNT"}},
		{"en", "Two boxes in the libraries.", []string{"box", "library"}, []string{"boxes", "libraries"}},
		{"en", "It is IT, not Bill's bill.", []string{"IT", "Bill"}, []string{"IT", "Bill"}},
		{"en", "File systems hold a file.", []string{"file", "file system"}, []string{"File systems", "file"}},
		{"en", "Send e-mails in C++ or C.", []string{"e-mail", "C++"}, []string{"e-mails", "C++"}},
		{"en", "See https://example.org/mouse or {mouse}.", []string{"mouse"}, nil},
		{"de", "Die Häuser des Hausmeisters.", []string{"Haus"}, []string{"Häuser"}},
		{"ru", "На столе в столице, с сетевым сигналом.", []string{"стол", "сетевой сигнал"}, []string{"столе", "сетевым сигналом"}},
		{"pl", "Nie mam myszy.", []string{"mysz"}, []string{"myszy"}},
		{"zh", "我的鼠标坏了", []string{"鼠标"}, []string{"鼠标"}},
	} {
		var terms []Term
		for _, source := range c.terms {
			terms = append(terms, Term{source, "x"})
		}
		var found []string
		for _, u := range Of(terms, c.from, "en").uses(c.sentence) {
			found = append(found, u.Of(c.sentence))
		}
		assert.Equal(t, c.want, found, c.sentence)
	}
}

func TestWhatCountsAsATermInATranslation(t *testing.T) {
	for _, c := range []struct {
		to, term string
		yes, no  []string
	}{
		{"de", "Rechner", []string{"Rechnern", "RECHNERS", "Rechnernetzwerk", "Heimrechner"}, []string{"Rechnung", "Computer"}},
		{"de", "Land", []string{"Länder", "Mittelmeerländer"}, []string{"Landung"}},
		{"fr", "réseau", []string{"réseaux", "Re\u0301seau"}, []string{"réserve"}},
		{"ru", "мышь", []string{"мыши", "мышью", "мышами"}, []string{"мышление", "мышка"}},
		{"ru", "ёлка", []string{"елку"}, []string{"ель"}},
	} {
		g := grammarOf(c.to)
		for _, w := range c.yes {
			assert.True(t, g.renders(w, c.term), w)
		}
		for _, w := range c.no {
			assert.False(t, g.renders(w, c.term), w)
		}
	}
}

func TestRussianForms(t *testing.T) {
	for w, want := range map[string][]string{
		"книга": {"книги", "книг", "книгами"}, "автомобиль": {"автомобиля", "автомобилем"}, "сигнал": {"сигнала", "сигналов"},
		"станция": {"станции", "станцией"}, "крупный": {"крупного", "крупном"}, "высокая": {"высокие", "высокую"},
	} {
		forms, _ := grammarOf("ru").forms(w)
		assert.Subset(t, forms, want)
	}
	forms, _ := grammarOf("ru").forms("ВОЗ")
	assert.Equal(t, []string{"ВОЗ"}, forms)
}

func TestATermTakesTheCaseOfItsPlace(t *testing.T) {
	for _, c := range [][4]string{
		{"souris", "", "Rat", "Souris"}, {"souris", "Le ", "rat", "souris"}, {"souris", "", "rat", "souris"},
		{"iPod", "", "Lecteur", "iPod"}, {"souris", "UN GROS ", "MULOT", "SOURIS"},
	} {
		assert.Equal(t, c[3], cased(c[0], c[1], c[2]))
	}
}
