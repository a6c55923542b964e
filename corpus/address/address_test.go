package address

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestOf(t *testing.T) {
	for lang, forms := range map[string]map[Form][]string{
		"de-AT": {
			Informal: {"Hast du Zeit?", "Das ist deins.", "Komm her!", "Bitte gib mir das Salz.", "Ich sehe euch.", "Hast du Hunger?"},
			Formal:   {"Haben Sie Zeit?", "Ich danke Ihnen.", "Wo ist Ihr Mantel?"},
			Mixed:    {"Kannst du mir Ihre Karte geben?", "Können du das?", "Du sind da."},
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
			None:     {"Он лишь спал.", "Это в газете.", "Речь о новом визите.", "Я дал книгу Никите.", "Будь он тут, знал бы.", "Китай велик.", "Чёрт возьми!", "Вернулись все.", "Я на сайте."},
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
	// A bar ends the opening, and nothing follows it in a partial rewrite.
	for lang, rewrites := range map[string]map[string]string{
		"de": {
			"Können Sie mir Ihre Karte geben?": "Kannst du mir deine| Karte geben?",
			"Sie haben recht.":                 "Du hast| recht.",
			"Ich danke Ihnen.":                 "Ich danke dir|.",
			"Setzen Sie sich bitte.":           "Setz dich| bitte.",
			"Wir sehen Sie.":                   "Wir sehen dich|.",
			"Wo arbeiten Sie?":                 "Wo arbeitest du|?",
			"Sie erinnern sich.":               "Du erinnerst dich|.",
			"Wenn Sie ihn sehen, warten Sie.":  "Wenn du ihn siehst, warte.|",
			"Wenn Sie Ihren Hut sehen, gut.":   "Wenn du deinen Hut siehst|, gut.",
			"Öffnen Sie die Tasche.":           "Öffne die| Tasche.",
			"Du bist spät.":                    "Sie sind| spät.",
			"Gut, und Sie finden es.":          "Gut, und du findest| es.",
			"Sie kommen und bleiben.":          "Du kommst|",
			"Seht ihr das?":                    "Sehen Sie| das?",
			"Ihr seid spät.":                   "Sie sind| spät.",
			"Wenn du kommst, sage es.":         "Wenn Sie kommen, sagen Sie| es.",
			"Komm her!":                        "Kommen Sie| her!",
			"Wie heißt du?":                    "Wie heißen Sie|?",
			"Erinnerst du dich an deinen Hut?": "Erinnern Sie sich an Ihren| Hut?",
		},
		"fr": {
			"Pouvez-vous venir ?":             "Peux-tu| venir ?",
			"Vous l'avez laissé ici.":         "Tu l'as| laissé ici.",
			"Je vous aime.":                   "Je t'aime|.",
			"C'est pour vous.":                "C'est pour toi|.",
			"Asseyez-vous.":                   "Assieds-toi|.",
			"Fermez votre porte.":             "Ferme ta| porte.",
			"Ne vous inquiétez pas.":          "Ne t'inquiète| pas.",
			"Ne te fâche pas.":                "Ne vous fâchez| pas.",
			"Dépêche-toi.":                    "Dépêchez-vous|.",
			"Vous ne vous souvenez pas.":      "Tu ne te souviens| pas.",
			"Si vous le voyez, dites-lui ça.": "Si tu le vois, dis|-lui ça.",
			"Vous êtes prêts.":                "Tu es|",
			"Veux-tu ton thé ?":               "Voulez-vous votre| thé ?",
			"Ne t'inquiète pas.":              "Ne vous inquiétez| pas.",
			"Tu ne l'as pas vu.":              "Vous ne l'avez| pas vu.",
			"Assieds-toi.":                    "Asseyez-vous|.",
		},
		"ru": {
			"Скажите, вы были там?":  "Скажи, ты|",
			"Я думал о вас.":         "Я думал о тебе|.",
			"Хотите ваш чай?":        "Хочешь твой| чай?",
			"Скажите правду.":        "Скажи правду|.",
			"Садитесь, прошу.":       "Садись|, прошу.",
			"Не бойся, я тебя вижу.": "Не бойтесь, я вас| вижу.",
		},
	} {
		for sentence, want := range rewrites {
			var got []string
			for _, r := range For(lang).Switch(sentence, "en", "you", FormOf(For(lang).MarksIn(sentence, "en", "you")).Other()) {
				if r.Partial {
					r.Text = r.Opening
				}
				got = append(got, r.Opening+"|"+strings.TrimPrefix(r.Text, r.Opening))
			}
			assert.Contains(t, got, want)
		}
	}
}

func TestSwitchMendsAVerbThatWasLeftBehind(t *testing.T) {
	assert.Equal(t, "Bist du sicher?", For("de").Switch("Sind du sicher?", "en", "Are you sure?", Informal)[0].Text)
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
			for _, form := range []Form{Informal, Formal} {
				for _, r := range g.Switch(sentence, "en", "you", form) {
					assert.True(t, strings.HasPrefix(r.Text, r.Opening), r)
					assert.True(t, utf8.ValidString(r.Opening) || !utf8.ValidString(sentence), r)
				}
			}
		}
	})
}
