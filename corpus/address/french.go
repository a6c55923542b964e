package address

import (
	"slices"
	"strings"

	"docmt/corpus/word"
)

var french = &Grammar{
	read: readFrench, rewrite: rewriteFrench,
	examples: map[Form]string{Informal: "Peux-tu m'aider ?", Formal: "Pouvez-vous m'aider ?"},
}

var (
	frenchPronouns = newTwins(`tu:vous te:vous toi:vous ton:votre ta:votre tes:vos tienne:vôtre tien:vôtre`)

	frenchPresent = conjugation{
		irregular: newTwins(`es:êtes as:avez vas:allez fais:faites dis:dites peux:pouvez veux:voulez dois:devez sais:savez
			viens:venez reviens:revenez deviens:devenez souviens:souvenez tiens:tenez prends:prenez comprends:comprenez
			apprends:apprenez vois:voyez crois:croyez bois:buvez reçois:recevez connais:connaissez mets:mettez promets:promettez
			pars:partez sors:sortez sens:sentez mens:mentez dors:dormez sers:servez cours:courez vis:vivez suis:suivez lis:lisez
			écris:écrivez ris:riez conduis:conduisez appelles:appelez rappelles:rappelez achètes:achetez préfères:préférez
			espères:espérez inquiètes:inquiétez lèves:levez essaies:essayez envoies:envoyez assieds:asseyez tais:taisez
			sois:soyez aies:ayez puisses:puissiez fasses:fassiez oublies:oubliez étudies:étudiez`),
		endings: newTwins(`es:ez ais:iez ras:rez eras:erez res:rez iras:irez is:issez ends:endez onds:ondez erds:erdez`),
	}
	// An informal command looks like other persons, so only those of common verbs are known.
	frenchCommands = conjugation{
		irregular: newTwins(`va:allez viens:venez reviens:revenez fais:faites dis:dites sois:soyez aie:ayez prends:prenez mets:mettez
			attends:attendez regarde:regardez écoute:écoutez laisse:laissez donne:donnez arrête:arrêtez excuse:excusez
			assieds:asseyez tais:taisez lève:levez appelle:appelez essaie:essayez envoie:envoyez crois:croyez suis:suivez
			sors:sortez pars:partez bois:buvez lis:lisez écris:écrivez inquiète:inquiétez souviens:souvenez oublie:oubliez`),
		endings: newTwins(`e:ez is:issez ends:endez onds:ondez erds:erdez`),
	}

	frenchNonVerbs     = word.NewSet("chez nez assez rez lez merguez")
	frenchDeterminers  = word.NewSet("le un ce du au son mon ton votre notre leur même bon quel de des les")
	frenchClitics      = word.NewSet("ne n me m vous le la l les lui leur nous y en")
	frenchPrepositions = word.NewSet("à de pour avec sans chez sur par en vers contre après avant devant derrière comme que et est")
)

func readFrench(at place) (form Form, doubtful bool) {
	w, before, after := at.word(), at.near(-1), at.near(1)
	switch {
	case w.Lower == "t" && w.Gap != "-" && isApostrophe(after.Gap):
		return Informal, false
	case w.Lower == "ton" && (frenchDeterminers[before.Lower] && before.Lower != "de" || after.Text == ""),
		w.Lower == "tu" && before.Lower == "est",
		isAppointment(at), at.index > 0 && isAppointment(place{at.sentence, at.words, at.index - 1}):
		return None, false
	case frenchPronouns.form(w.Lower) != None:
		return frenchPronouns.form(w.Lower), false
	case isFrenchPlural(w.Lower) && !at.isName():
		return Formal, false
	case isFrenchCommand(at):
		return Informal, false
	}
	return None, false
}

func isApostrophe(gap string) bool { return gap == "'" || gap == "’" }

// isAppointment finds the noun "rendez-vous", which is far more common than the verb.
func isAppointment(at place) bool {
	return at.word().Lower == "rendez" && at.near(1).Lower == "vous" && at.near(2).Lower != "compte"
}

func isFrenchPlural(lower string) bool {
	return strings.HasSuffix(lower, "ez") && !frenchNonVerbs[lower] || lower == "êtes"
}

func isFrenchCommand(at place) bool {
	w, after := at.word(), at.near(1)
	if frenchCommands.irregular.form(w.Lower) != Informal || after.Gap == "-" && slices.Contains([]string{"t", "je", "tu"}, after.Lower) {
		return false
	}
	return w.Opens() && w.Capitalised() || w.OpensClause() && after.Gap == "-" || at.near(-1).Lower == "ne" && at.near(-1).Opens()
}

func rewriteFrench(at place, form Form) []edit {
	w, before := at.word(), at.near(-1)
	switch {
	case w.Lower == "vous":
		return rewriteVous(at)
	case w.Gap == "-" && w.Lower == "tu":
		return edits(before, around("", frenchPresent.others(before.Lower, form), "-vous")...)
	case w.Gap == "-" && w.Lower == "toi":
		return edits(before, around("", frenchCommands.others(before.Lower, form), "-vous")...)
	case w.Lower == "tu":
		return frenchSubject(at, form, "vous")
	case w.Lower == "t":
		return edits(w, "vous")
	case frenchPronouns.form(w.Lower) != None:
		return edits(w, frenchPronouns.others(w.Lower, form)...)
	}
	return rewriteFrenchVerb(at, form)
}

func rewriteFrenchVerb(at place, form Form) []edit {
	w, after := at.word(), at.near(1)
	statement, command := frenchPresent.others(w.Lower, form), frenchCommands.others(w.Lower, form)
	switch {
	case w.Lower == "veuillez":
		return edits(w, "merci de", "s'il te plaît,")
	case after.Gap == "-" && after.Lower == "vous" && at.asks():
		return edits(w, around("", statement, "-tu")...)
	case after.Gap == "-" && after.Lower == "vous":
		return edits(w, around("", command, "-toi")...)
	case form == Informal:
		return edits(w, command...)
	case at.within(-clauseReach, func(lower string) bool { return lower == "tu" }):
		return edits(w, statement...)
	}
	return edits(w, around("", command, at.sequel())...)
}

// rewriteVous covers the subject, the object, and the form that follows a preposition.
func rewriteVous(at place) []edit {
	w, before, after := at.word(), at.near(-1), at.near(1)
	switch {
	case w.Gap == "-":
		return append(edits(before, around("", frenchPresent.others(before.Lower, Formal), "-tu")...),
			edits(before, around("", frenchCommands.others(before.Lower, Formal), "-toi")...)...)
	case before.Lower != "tu" && before.Lower != "ne" && leadsToPlural(at):
		return frenchSubject(at, Formal, "tu")
	case after.Text == "" || after.Gap == "-":
		return edits(w, "toi")
	}
	object := "te"
	if strings.ContainsRune("aâeéèêiîouyh", []rune(after.Lower)[0]) {
		object = "t'" + strings.TrimSuffix(after.Text, "ez")
	}
	if frenchPrepositions[before.Lower] || w.OpensClause() {
		return edits(w, object, "toi")
	}
	return edits(w, object)
}

// leadsToPlural reports whether a verb in the second person plural follows, after any clitics.
func leadsToPlural(at place) bool {
	distance := 1
	for frenchClitics[at.near(distance).Lower] {
		distance++
	}
	verb := at.near(distance).Lower
	return isFrenchPlural(verb) || verb == "faites" || verb == "dites"
}

// frenchSubject swaps the subject, and with it a verb that follows at once.
func frenchSubject(at place, form Form, subject string) []edit {
	if verb := at.near(1).Lower; !frenchClitics[verb] {
		if others := frenchPresent.others(verb, form); others != nil {
			return edits(at.word(), around(subject+" ", others, "")...)
		}
	}
	return edits(at.word(), subject)
}
