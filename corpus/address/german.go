package address

import (
	"slices"

	"docmt/corpus/word"
)

var german = &Grammar{
	read: readGerman, rewrite: rewriteGerman,
	examples: map[Form]string{Informal: "Kannst du mir helfen?", Formal: "Können Sie mir helfen?"},
}

var (
	germanPronouns = newTwins(`du:Sie dich:Sie dir:Ihnen dein:Ihr deine:Ihre deinen:Ihren deinem:Ihrem deiner:Ihrer deines:Ihres deins:Ihres`)
	// germanPlurals leave out "ihr", which more often means "her" or "their".
	germanPlurals = newTwins(`euch:Sie euch:Ihnen euch:sich euer:Ihr eure:Ihre euren:Ihren eurem:Ihrem eurer:Ihrer eures:Ihres`)

	germanPresent = conjugation{
		irregular: newTwins(`bist:sind hast:haben wirst:werden kannst:können musst:müssen darfst:dürfen willst:wollen magst:mögen
			weißt:wissen tust:tun gibst:geben nimmst:nehmen siehst:sehen liest:lesen isst:essen sprichst:sprechen hilfst:helfen
			triffst:treffen vergisst:vergessen wirfst:werfen stirbst:sterben brichst:brechen trittst:treten empfiehlst:empfehlen
			versprichst:versprechen fährst:fahren schläfst:schlafen trägst:tragen läufst:laufen lässt:lassen verlässt:verlassen
			hältst:halten erhältst:erhalten behältst:behalten fällst:fallen fängst:fangen schlägst:schlagen wäschst:waschen
			rätst:raten lädst:laden erfährst:erfahren`),
		endings: newTwins(`st:en test:ten dest:den fnest:fnen chnest:chnen ßt:ßen zt:zen sst:ssen eist:eisen erst:ern elst:eln ielst:ielen ierst:ieren`),
	}
	// An informal command is a bare stem, so only those of common verbs can be told from other words.
	germanCommands = conjugation{
		irregular: newTwins(`sei:seien hab:haben tu:tun gib:geben nimm:nehmen sieh:sehen lies:lesen iss:essen sprich:sprechen hilf:helfen
			triff:treffen vergiss:vergessen wirf:werfen tritt:treten versprich:versprechen komm:kommen geh:gehen sag:sagen mach:machen
			lass:lassen hör:hören schau:schauen bleib:bleiben warte:warten setz:setzen bring:bringen hol:holen zeig:zeigen
			erzähl:erzählen denk:denken pass:passen steh:stehen frag:fragen ruf:rufen schreib:schreiben versuch:versuchen
			beeil:beeilen entschuldige:entschuldigen verzeih:verzeihen schick:schicken leg:legen stell:stellen trink:trinken`),
		endings: newTwins(`e:en ere:ern le:eln`),
	}
	// germanLookalikes are commands that are also nouns, or start the clauses of statements.
	germanLookalikes = word.NewSet("sei hab sprich tritt pass ruf versuch")

	germanConjunctions = word.NewSet("und oder aber denn doch")
	germanNonVerbs     = word.NewSet(`den wen denen deren dessen gegen wegen neben zwischen einen keinen seinen meinen ihren diesen welchen
		ihnen allen gestern morgen sondern sofern inwiefern deswegen weswegen oben unten eben selbst erst fast sonst jetzt ist zuerst zuletzt`)
)

func readGerman(at place) (form Form, doubtful bool) {
	w := at.word()
	switch {
	case germanPronouns.form(w.Lower) == Informal || germanPlurals.form(w.Lower) == Informal:
		if w.Lower == "du" && at.near(-1).Capitalised() && at.near(1).Capitalised() && !isGermanVerb(at.near(-1), Informal) {
			return None, false // the particle of a French name
		}
		return Informal, false
	case germanPronouns.form(w.Text) == Formal:
		if w.Opens() && w.Text == "Sie" && !isGermanVerb(at.near(1), Formal) {
			return None, false
		}
		return Formal, w.Opens()
	case w.Lower == "sich" && at.within(-2, is("du")):
		return Formal, false // what is left of "Sie sich"
	case isGermanCommand(at):
		return Informal, false
	}
	return None, false
}

func isGermanCommand(at place) bool {
	w := at.word()
	if germanCommands.irregular.form(w.Lower) != Informal || at.near(1).Lower == "ich" {
		return false
	}
	if germanLookalikes[w.Lower] {
		return w.Opens() && w.Capitalised() && at.near(1).Lower != "es" && !at.near(1).Capitalised()
	}
	return w.OpensClause() && !at.isName() || at.near(-1).Lower == "bitte"
}

// isGermanVerb reports whether w looks like a verb whose subject is du, or Sie.
func isGermanVerb(w word.Word, form Form) bool {
	if germanNonVerbs[w.Lower] || w.Capitalised() && !w.Opens() {
		return false
	}
	return germanPresent.others(w.Lower, form) != nil
}

func rewriteGerman(at place, form Form) []edit {
	w := at.word()
	others := slices.Concat(germanPronouns.others(w.Lower, Informal), germanPlurals.others(w.Lower, Informal))
	switch {
	case w.Lower == "du":
		return germanSubject(at, form, "Sie")
	case w.Lower == "sie":
		return rewriteSie(at)
	case w.Lower == "sich":
		others = []string{"dich", "dir"}
	case form == Formal:
		others = germanPronouns.others(w.Text, form)
	case others == nil:
		others = around("", germanCommands.irregular.others(w.Lower, form), " Sie")
	case (w.Lower == "dich" || w.Lower == "dir") && at.within(-clauseReach, is("sie")):
		others = append(others, "sich")
	}
	return edits(w, w, others...)
}

// rewriteSie covers the subject, the object, and the pronoun of a command.
func rewriteSie(at place) []edit {
	w, verb := at.word(), at.near(-1)
	subject, object := germanSubject(at, Formal, "du"), edits(w, w, "dich")
	switch {
	case w.OpensClause(), germanConjunctions[verb.Lower] && isGermanVerb(at.near(1), Formal), isGermanVerb(verb, Formal) && at.asks() && at.near(-2).Lower != "wir":
		return subject
	case !isGermanVerb(verb, Formal):
		return append(subject, object...)
	case at.near(-2).Lower == "wir":
		return object
	}
	commands := germanCommands.others(verb.Lower, Formal)
	command := edits(verb, w, commands...)
	if next := at.near(1); next.Lower == "sich" {
		command = edits(verb, next, slices.Concat(around("", commands, " dich"), around("", commands, " dir"))...)
	}
	if command != nil && (verb.Opens() || at.near(-2).Lower == "bitte") {
		return command
	}
	return append(command, subject...)
}

// germanSubject swaps the subject, and with it a verb on either side or at the end of the clause.
func germanSubject(at place, form Form, subject string) []edit {
	w, before := at.word(), at.near(-1)
	if isGermanVerb(before, form) {
		return edits(before, w, around("", germanPresent.others(before.Lower, form), " "+subject)...)
	}
	verb := at.endOfClause()
	if w.OpensClause() || germanConjunctions[before.Lower] {
		verb = at.near(1)
	}
	if verb == w || !isGermanVerb(verb, form) {
		return unsettled(edits(w, w, subject))
	}
	all := edits(w, verb, around(subject+at.sentence[w.End:verb.Start], germanPresent.others(verb.Lower, form), "")...)
	if at.within(clauseReach, func(lower string) bool { return lower == "und" || lower == "oder" }) {
		return unsettled(all) // the subject may have a second verb
	}
	return all
}
