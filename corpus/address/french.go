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
	frenchClitics      = word.NewSet("ne n me m te t vous le la l les lui leur nous y en")
	frenchCopulas      = word.NewSet("êtes étiez serez seriez soyez")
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
	case isFrenchPlural(w.Lower) && !at.isName(), (w.Lower == "dites" || w.Lower == "faites") && (after.Gap == "-" || w.Opens()):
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
	first := -1
	for first > -clauseReach && frenchClitics[at.near(first).Lower] && at.near(first).Lower != "ne" && at.near(first).Lower != "n" {
		first--
	}
	forbids := at.near(first).Text == "Ne" || at.near(first).Text == "N"
	return w.Opens() && w.Capitalised() || w.OpensClause() && after.Gap == "-" || forbids && at.near(first).Opens()
}

func rewriteFrench(at place, form Form) []edit {
	w, before, after := at.word(), at.near(-1), at.near(1)
	switch {
	case w.Gap == "-" && w.Lower == "tu":
		return edits(before, w, around("", frenchPresent.others(before.Lower, form), "-vous")...)
	case w.Lower == "tu":
		return frenchSubject(at, form, "vous")
	case w.Lower == "vous":
		return rewriteVous(at)
	case w.Gap == "-" && w.Lower == "toi" && !isFrenchPlural(before.Lower):
		return edits(before, w, around("", frenchCommands.others(before.Lower, form), "-vous")...)
	case (w.Lower == "te" || w.Lower == "t") && before.Text == "Ne" && at.pastClitics().Text != "": // a command
		verb := at.pastClitics()
		return edits(w, verb, around("vous "+at.sentence[after.Start:verb.Start], frenchCommands.others(verb.Lower, form), "")...)
	case w.Lower == "t":
		return edits(w, after, "vous "+after.Text)
	case w.Lower == "votre" && startsWithVowel(after.Lower):
		return edits(w, w, "ton")
	case frenchPronouns.form(w.Lower) != None:
		return edits(w, w, frenchPronouns.others(w.Lower, form)...)
	}
	return rewriteFrenchVerb(at, form)
}

func rewriteFrenchVerb(at place, form Form) []edit {
	w, after := at.word(), at.near(1)
	statement, command := frenchPresent.others(w.Lower, form), frenchCommands.others(w.Lower, form)
	switch {
	case w.Lower == "veuillez":
		return edits(w, w, "merci de")
	case after.Gap == "-" && after.Lower == "vous" && at.asks():
		return governing(edits(w, after, around("", statement, "-tu")...), w.Lower)
	case after.Gap == "-" && after.Lower == "vous":
		return edits(w, after, around("", command, "-toi")...)
	case form == Formal && at.within(-clauseReach, is("tu")):
		return edits(w, w, statement...)
	}
	return edits(w, w, command...)
}

// rewriteVous covers the subject, the object, and the form that follows a preposition.
func rewriteVous(at place) []edit {
	w, before, after := at.word(), at.near(-1), at.near(1)
	switch verb := at.pastClitics(); {
	case w.Gap == "-" || after.Text == "" || after.Gap == "-":
		return edits(w, w, "toi")
	case before.Lower != "tu" && before.Lower != "ne" && (isFrenchPlural(verb.Lower) || frenchPresent.irregular.form(verb.Lower) == Formal):
		return frenchSubject(at, Formal, "tu")
	}
	object := edits(w, w, "te")
	if startsWithVowel(after.Lower) {
		object = edits(w, after, "t'"+after.Text)
	}
	if frenchPrepositions[before.Lower] || w.OpensClause() {
		return append(object, edits(w, w, "toi")...)
	}
	return object
}

func startsWithVowel(lower string) bool { return strings.IndexAny(lower, "aâeéèêiîouyh") == 0 }

// pastClitics returns the first word after this one that is not a French object pronoun or "ne".
func (p place) pastClitics() word.Word {
	distance := 1
	for distance < clauseReach && frenchClitics[p.near(distance).Lower] {
		distance++
	}
	return p.near(distance)
}

// frenchSubject swaps the subject, and with it its verb.
func frenchSubject(at place, form Form, subject string) []edit {
	w, verb := at.word(), at.pastClitics()
	others := frenchPresent.others(verb.Lower, form)
	if others == nil {
		return unsettled(edits(w, w, subject))
	}
	return governing(edits(w, verb, around(subject+at.sentence[w.End:verb.Start], others, "")...), verb.Lower)
}

// governing marks the edits of a verb after which adjectives and participles agree with the subject.
func governing(all []edit, verb string) []edit {
	if frenchCopulas[verb] {
		return unsettled(all)
	}
	return all
}
