package address

import (
	"strings"

	"docmt/corpus/word"
)

var russian = &Grammar{
	read: readRussian, rewrite: rewriteRussian,
	examples: map[Form]string{Informal: "Ты можешь мне помочь?", Formal: "Вы можете мне помочь?"},
}

var (
	russianPronouns = newTwins(`ты:вы тебя:вас тебе:вам тебе:вас тобой:вами твой:ваш твоя:ваша твоё:ваше твое:ваше твои:ваши
		твоего:вашего твоей:вашей твоему:вашему твою:вашу твоим:вашим твоём:вашем твоем:вашем твоих:ваших твоими:вашими`)

	russianVerbs = conjugation{
		irregular: newTwins(`хочешь:хотите захочешь:захотите дашь:дадите отдашь:отдадите передашь:передадите продашь:продадите`),
		endings: newTwins(`ешь:ете ёшь:ёте ишь:ите ешься:етесь ёшься:ётесь ишься:итесь
			и:ите й:йте ь:ьте ись:итесь йся:йтесь ься:ьтесь`),
	}
	// Most informal commands end as nouns do, so those of common verbs are listed.
	russianCommands = word.NewSet(`будь дай давай иди уйди уходи подойди приходи заходи входи скажи расскажи покажи говори поговори
		смотри посмотри слушай послушай подожди погоди жди стой постой сядь садись встань вставай возьми бери держи помоги
		прости извини позволь поверь верь забудь помни пойми подумай думай делай сделай оставь перестань прекрати позвони
		звони принеси открой закрой отдай пусти отпусти попробуй спроси напиши найди останься вернись успокойся заткнись
		ложись держись бойся здравствуй прощай`)

	russianNonVerbs = word.NewSet(`лишь тишь бишь вишь ишь плешь брешь флешь
		защите элите орбите плите свите диете визите саммите сайте планете сюжете счете счёте
		май рай лай гай кай далай пожалуй пускай урожай трамвай сарай попугай поцелуй негодяй лентяй китай николай алтай дунай дубай шанхай уругвай парагвай`)
	// russianSubjects make a condition or a wish of a command: "будь я", "чёрт возьми", "дай бог".
	russianSubjects = word.NewSet("я он она они мы то чёрт черт бог боже господи")
	// russianLeadIns may stand before a command.
	russianLeadIns = word.NewSet("не ну и а но да просто только лучше тогда теперь пожалуйста")
	// russianPrepositions take the cases in which nouns end as verbs do: в газете, о визите.
	russianPrepositions = word.NewSet("в во на о об при по к ко")
)

func readRussian(at place) (form Form, doubtful bool) {
	w := at.word()
	switch form := russianPronouns.form(w.Lower); {
	case form != None:
		return form, false
	case at.isName() || russianNonVerbs[w.Lower]:
		return None, false
	case word.HasEnding(w.Lower, "ешь", "ёшь", "ишь", "дашь", "шься"), isRussianCommand(at):
		return Informal, false
	case isRussianPlural(at):
		return Formal, false
	}
	return None, false
}

func isRussianCommand(at place) bool {
	w := at.word()
	switch {
	case russianCommands[w.Lower]:
		return !russianSubjects[at.near(1).Lower] && !russianSubjects[at.near(-1).Lower]
	case word.HasEnding(w.Lower, "йся", "ься"):
		return !word.HasEnding(w.Lower, "ийся", "ейся", "ться", "чься")
	case !w.OpensClause() && !russianLeadIns[at.near(-1).Lower]:
		return false
	}
	return word.HasEnding(w.Lower, "ай", "яй", "уй", "ись") && !word.HasEnding(w.Lower, "лись", "шись", "тись", "пись", "чай", "край")
}

func isRussianPlural(at place) bool {
	lower := at.word().Lower
	switch {
	case word.HasEnding(lower, "тесь", "аете", "яете", "еете", "уете", "юете", "можете", "будете", "хотите", "ьте"):
		return true
	case at.within(-2, func(before string) bool { return russianPrepositions[before] }) && !endsPhrase(at.near(-1).Lower):
		return false
	case word.HasEnding(lower, "ете", "ёте"):
		return !word.HasEnding(lower, "тете", "вете", "зете", "кете", "лете", "лёте", "джете") || strings.HasSuffix(lower, "живете")
	}
	return word.HasEnding(lower, "ите", "йте")
}

// endsPhrase reports whether a word after a preposition is all that the preposition governs.
func endsPhrase(lower string) bool {
	return !russianPrepositions[lower] && !word.HasEnding(lower, "ом", "ем", "ём", "ой", "ей", "му", "его", "её", "ее", "их")
}

func rewriteRussian(at place, form Form) []edit {
	w := at.word()
	others := russianPronouns.others(w.Lower, form)
	switch {
	case w.Lower == "ты" || w.Lower == "вы":
		return unsettled(edits(w, w, others[0])) // the past tense has a gender only in the singular
	case others == nil:
		others = russianVerbs.others(w.Lower, form)
	case !russianPrepositions[at.near(-1).Lower]: // after which either of two cases may stand
		others = others[:1]
	}
	return edits(w, w, others...)
}
