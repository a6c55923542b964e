package address

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOf(t *testing.T) {
	for lang, forms := range map[string]map[Form][]string{
		"de-AT": {
			Informal: {"Hast du Zeit?", "Das ist deins.", "Komm her!", "Bitte gib mir das Salz.", "Ich sehe euch.", "Hast du Hunger?"},
			Formal:   {"Haben Sie Zeit?", "Ich danke Ihnen.", "Wo ist Ihr Mantel?"},
			Mixed:    {"Kannst du mir Ihre Karte geben?"},
			None:     {"Sie ist müde.", "Sie sind müde.", "Er sagte: „Sie kommt.“", "Ich gab ihr ihre Karte.", "Daphne du Maurier schrieb es.", "Das mach ich."},
		},
		"fr": {
			Informal: {"Tu viens ?", "Je t’aime.", "Où est ton frère ?", "Viens ici.", "Ne dis rien.", "La clé de ton frère."},
			Formal:   {"Vous venez ?", "Entrez.", "Voici votre clé."},
			None:     {"Il a un rendez-vous chez Lopez.", "Où va-t-il ?", "Va-t-il venir ?", "Il s'est tu.", "Le ton monte.", "J'en ai assez."},
		},
		"ru": {
			Informal: {"Ты здесь?", "Знаешь, я устал.", "Это твоё.", "Не бойся.", "Скажи правду.", "Не открывай его.", "Улыбнись."},
			Formal:   {"Вы здесь?", "Садитесь.", "Скажите правду.", "Куда идёте?", "Ко мне приходите завтра."},
			None:     {"Он лишь спал.", "Это в газете.", "Речь о новом визите.", "Я дал книгу Никите.", "Будь он тут, знал бы.", "Китай велик.", "Вернулись все.", "Я на сайте."},
		},
		"es": {Informal: {"¿Tienes tu llave?"}, Formal: {"¿Y usted?"}, None: {"Bebo té."}},
		"it": {Informal: {"Ti vedo."}, Formal: {"Come sta, Lei?"}, None: {"Lei dorme."}},
		"nl": {Informal: {"Kom je?"}, Formal: {"Komt u?", "U bent laat."}, None: {"De U.S. Open begint."}},
		"uk": {Informal: {"Це твій дім."}, Formal: {"Дякую вам."}},
		"en": {None: {"Thank you."}},
	} {
		for form, sentences := range forms {
			for _, sentence := range sentences {
				assert.Equal(t, form.String(), For(lang).Of(sentence).String(), sentence)
			}
		}
	}
}

func TestTheSourceSettlesDoubts(t *testing.T) {
	for _, c := range []struct {
		to, translation, from, source string
		want                          Form
	}{
		{"de", "Sie sind müde.", "en", "You are tired.", Formal},
		{"de", "Sie sind müde.", "en", "They are tired.", None},
		{"de", "Sie sind müde.", "fr", "Tu es fatigué.", Formal},
		{"de", "Sie kennen dich.", "en", "They know you.", Informal},
		{"de", "Ihr Hut ist da.", "en-GB", "Your hat is here.", Formal},
		{"fr", "Vous êtes prêts ?", "en", "Are you two ready?", None},
		{"fr", "Vous allez bien ?", "en", "Are you all right?", Formal},
		{"fr", "Chavez a gagné.", "en", "Chavez won.", None},
	} {
		assert.Equal(t, c.want, FormOf(For(c.to).MarksIn(c.translation, c.from, c.source)), c.source)
	}
}

func TestSwitch(t *testing.T) {
	for lang, openings := range map[string]map[string]string{
		"de": {
			"Können Sie mir helfen?": "Kannst du", "Sie haben recht.": "Du hast", "Ich danke Ihnen.": "Ich danke dir",
			"Setzen Sie sich bitte.": "Setz dich", "Ich sehe Sie.": "Ich sehe dich", "Wo arbeiten Sie?": "Wo arbeitest du",
			"Wenn Sie wollen, gern.": "Wenn du willst", "Ihre Tasche ist da.": "Deine", "Öffnen Sie Ihre Tasche.": "Öffne deine",
			"Wo wohnst du?": "Wo wohnen Sie", "Du bist spät.": "Sie sind", "Komm her!": "Kommen Sie", "Ist das dein Hut?": "Ist das Ihr",
			"Wenn Sie ihn sehen, gut.": "Wenn du ihn siehst", "Wie heißt du?": "Wie heißen Sie", "Erinnerst du dich?": "Erinnern Sie",
		},
		"fr": {
			"Pouvez-vous venir ?": "Peux-tu", "Vous avez raison.": "Tu as", "Je vous aime.": "Je t'aime", "Je vous vois.": "Je te",
			"C'est pour vous.": "C'est pour toi", "Asseyez-vous.": "Assieds-toi", "Fermez la porte.": "Ferme la", "Voici votre clé.": "Voici ta",
			"Vous ne savez rien.": "Tu", "Que faites-vous ?": "Que fais-tu", "Vous pourriez venir.": "Tu pourrais",
			"Veux-tu du thé ?": "Voulez-vous", "Tu parles trop.": "Vous parlez", "Je t'aime.": "Je vous", "Viens ici.": "Venez",
		},
		"ru": {
			"Вы здесь?": "Ты", "Я думал о вас.": "Я думал о тебе", "Хотите чаю?": "Хочешь", "Скажите правду.": "Скажи правду",
			"Садитесь, прошу.": "Садись", "Видите дом?": "Видишь", "Это твоя книга.": "Это ваша", "Не бойся.": "Не бойтесь", "Дай мне.": "Дайте",
		},
	} {
		for sentence, opening := range openings {
			marks := For(lang).MarksIn(sentence, "en", "you")
			require.NotEmpty(t, marks, sentence)
			assert.Contains(t, For(lang).Switch(sentence, marks[0]), opening)
		}
	}
}

func TestExamplesHaveTheirForm(t *testing.T) {
	for lang, g := range grammars {
		for _, form := range []Form{Informal, Formal} {
			assert.Equal(t, g.CanSwitch(), g.Of(g.Example(form)) == form, lang)
		}
	}
}

func FuzzSwitch(f *testing.F) {
	for _, seed := range []string{"Können Sie", "-tu -vous t'", "vous é", "ите Вы", "du", "Ihr Sie, dich"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sentence string) {
		for _, g := range grammars {
			for _, mark := range g.MarksIn(sentence, "en", "you") {
				for _, opening := range g.Switch(sentence, mark) {
					assert.True(t, utf8.ValidString(opening) || !utf8.ValidString(sentence), opening)
				}
			}
		}
	})
}
