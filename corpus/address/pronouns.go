package address

import "docmt/corpus/word"

// These languages are read by their pronouns alone. Words with another common meaning are left out.
var (
	bulgarian = byPronouns("ти теб тебе твой твоя твоят твоята твое твоето твои твоите", "вие ви вас ваш вашия вашият ваша вашата ваше вашето ваши вашите")
	czech     = byPronouns("jsi tě tebe tobě tebou tvůj tvá tvé tvoje tvého tvému tvou tvým tvých", "jste vy vás vám vámi váš vaše vašeho vašemu vaší vaši vašem vašim vašich")
	dutch     = byPronouns("jij je jou jouw jullie jezelf", "u uw uzelf")
	romanian  = byPronouns("tu tine te ție ţie îți îţi tău ta tăi tale", "dumneavoastră dvs vă")
	spanish   = byPronouns("tú te ti contigo tu tus tuyo tuya tuyos tuyas eres estás tienes puedes quieres", "usted ud")
	turkish   = byPronouns("sen seni sana sende senden senin seninle", "siz sizi size sizde sizden sizin sizinle")
	ukrainian = byPronouns("ти тебе тобі тобою твій твоя твоє твої твого твоєї твоєму твоїй твою твоїм твоїх", "ви вас вам вами ваш ваша ваше ваші вашого вашої вашому вашій вашу вашим ваших")

	italian         = &Grammar{read: readItalian}
	italianInformal = word.NewSet("tu ti te tuo tua tuoi tue hai puoi vuoi")
	italianFormal   = word.NewSet("lei suo sua suoi sue")
)

func byPronouns(informal, formal string) *Grammar {
	forms := map[Form]word.Set{Informal: word.NewSet(informal), Formal: word.NewSet(formal)}
	return &Grammar{read: func(at place) (Form, bool) {
		for form, pronouns := range forms {
			// A lone capital is an initial, as in "U.S.", unless a sentence follows it.
			if w := at.word(); pronouns[w.Lower] && (len(w.Text) > 1 || !w.Capitalised() || at.near(1).Gap == " ") {
				return form, false
			}
		}
		return None, false
	}}
}

// readItalian takes the third person for the polite one where a capital says so.
func readItalian(at place) (form Form, doubtful bool) {
	switch w := at.word(); {
	case italianInformal[w.Lower]:
		return Informal, false
	case italianFormal[w.Lower]:
		return Formal, !at.isName()
	}
	return None, false
}
