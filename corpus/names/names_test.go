package names

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"docmt/corpus/word"
)

func TestFind(t *testing.T) {
	for _, c := range []struct {
		source, translation string
		want                []string
	}{
		{"Then Gerald met Phoebe in Chester.", "Тогда Джеральд встретил Фиби в Честере.", []string{"Gerald Джеральд", "Phoebe Фиби", "Chester Честере"}},
		{"Walter, talk to Hannah.", "Поговори с Ханной, Уолтер.", []string{"Hannah Ханной", "Walter Уолтер"}},
		{"Martin saw Martha.", "Марту видел Мартин.", []string{"Martha Марту", "Martin Мартин"}},
		{"Come in, NASA is here.", "Входи, НАСА здесь.", nil},
		{"Water is cold in Moscow.", "Wasser ist in Moskau kalt.", []string{"Moscow Moskau"}},
		{"Я видел Ольгу.", "I saw Olga.", []string{"Ольгу Olga"}},
	} {
		var found []string
		for _, r := range Find(c.source, c.translation) {
			found = append(found, r.Name.Text+" "+r.Word.Text)
		}
		assert.Equal(t, c.want, found, c.source)
	}
}

func TestReliable(t *testing.T) {
	for translation, want := range map[string]bool{"Это Плеяды.": true, "Это Pleiades.": false, "Это Плеiades.": false, "Это Следующие.": false} {
		assert.Equal(t, want, Find("The Pleiades.", translation)[0].Reliable("ru"), translation)
	}
}

func TestGarbled(t *testing.T) {
	for _, c := range [][3]string{
		{"Ask Gerald and Anna.", "Спроси Анну и Хрюна.", "Хрюна"},
		{"Gerald, go.", "Хрюн, иди.", "Хрюн"},
		{"Gerald went.", "Потом ушёл.", ""},
		{"Feed Gerald.", "Füttere den Hund.", ""},
	} {
		name := slices.DeleteFunc(In(c[0]), func(w word.Word) bool { return w.Text != "Gerald" })[0]
		assert.Equal(t, c[2], Garbled(name, c[0], c[1]).Text)
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		lang, a, b string
		same       bool
	}{
		{"ru", "Джеральд", "Джеральдом", true}, {"ru", "Ханной", "Ханна", true}, {"ru", "Мария", "Марии", true},
		{"ru", "Андрей", "Андрею", true}, {"ru", "Горький", "Горького", true}, {"ru", "Фиби", "Фиби", true},
		{"ru", "Ханна", "Хана", false}, {"ru", "Джеральд", "Геральд", false}, {"ru", "Уолтер", "Уолтерс", false},
		{"de", "Anna", "Annas", true}, {"cs", "Praha", "Praze", true}, {"de", "Müller", "Mueller", false},
	} {
		assert.Equal(t, c.same, Same(c.lang, c.a, c.b), "%s %s", c.a, c.b)
	}
}

func TestRespellKeepsTheCase(t *testing.T) {
	assert.Contains(t, Respell("ru", "Геральдом", "Джеральд"), "Джеральдом")
	assert.Contains(t, Respell("ru", "Хана", "Ханной"), "Ханна")
	assert.Contains(t, Respell("ru", "Геральд", "Джеральду"), "Джеральд")
	assert.Contains(t, Respell("ru", "Фебой", "Фиби"), "Фиби")
	assert.Equal(t, []string{"Müller"}, Respell("de", "Mueller", "Müller"))
}

func FuzzFind(f *testing.F) {
	f.Add("Ask Gerald.", "Спроси Джеральда, Ььь.")
	f.Fuzz(func(t *testing.T, source, translation string) {
		for _, r := range Find(source, translation) {
			assert.Equal(t, r.Word.Text, translation[r.Word.Start:r.Word.End])
			for _, form := range Respell("ru", r.Name.Text, r.Word.Text) {
				assert.True(t, Same("ru", form, r.Word.Text), form)
			}
		}
	})
}
