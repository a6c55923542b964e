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
	germanLongCommands = newTwins(`sage:sagen mache:machen gehe:gehen höre:hören schaue:schauen bleibe:bleiben setze:setzen bringe:bringen
		hole:holen zeige:zeigen erzähle:erzählen denke:denken schreibe:schreiben schicke:schicken lege:legen schließe:schließen
		öffne:öffnen drehe:drehen fahre:fahren biege:biegen wähle:wählen klicke:klicken benutze:benutzen verwende:verwenden`)
	// germanPlural goes from the verb of "ihr" to that of "Sie".
	germanPlural = conjugation{irregular: newTwins(`seid:sind tut:tun wisst:wissen`), endings: newTwins(`t:en et:en ert:ern iert:ieren elt:eln ielt:ielen`)}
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
	case w.Lower == "ihr" && !at.isName() && pluralVerb(at).Text != "":
		return Informal, true
	case germanPronouns.form(w.Text) == Formal:
		if w.Opens() && w.Text == "Sie" && !isGermanVerb(at.near(1), Formal) {
			return None, false
		}
		return Formal, w.Opens()
	case w.Lower == "sich" && at.within(-2, is("du")), isFormalVerbOfDu(at):
		return Formal, false // what a model has left of "Sie"
	case isGermanCommand(at):
		return Informal, false
	}
	return None, false
}

func isGermanCommand(at place) bool {
	w := at.word()
	if formalCommands(w.Lower) == nil || at.near(1).Lower == "ich" {
		return false
	}
	if germanLookalikes[w.Lower] {
		return w.Opens() && w.Capitalised() && at.near(1).Lower != "es" && !at.near(1).Capitalised()
	}
	return w.OpensClause() && !at.isName() || at.near(-1).Lower == "bitte"
}

// isFormalVerbOfDu finds "Können du" and "Du sind".
func isFormalVerbOfDu(at place) bool {
	before := at.near(-1)
	return germanPresent.irregular.form(at.word().Lower) == Formal && !at.isName() && (at.near(1).Lower == "du" || before.Lower == "du" && before.Opens())
}

// formalCommands returns the formal verb of a known informal command.
func formalCommands(lower string) []string {
	return slices.Concat(germanCommands.irregular.others(lower, Informal), germanLongCommands.others(lower, Informal))
}

// pluralVerb returns the verb whose subject is this "ihr", where the two open a clause.
func pluralVerb(at place) word.Word {
	verb := at.near(-1)
	if at.word().OpensClause() {
		verb = at.near(1)
	} else if !verb.OpensClause() {
		return word.Word{}
	}
	if germanPlural.others(verb.Lower, Informal) == nil || verb.Capitalised() && !verb.Opens() || verb.Lower == "ist" || verb.Lower == "hat" {
		return word.Word{}
	}
	return verb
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
	case w.Lower == "ihr" && form == Informal:
		verb := pluralVerb(at)
		forms := germanPlural.others(verb.Lower, form)
		if verb.Start < w.Start {
			return edits(verb, w, around("", forms, " Sie")...)
		}
		return edits(w, verb, around("Sie ", forms, "")...)
	case w.Lower == "sich":
		others = []string{"dich", "dir"}
	case isFormalVerbOfDu(at):
		others = germanPresent.others(w.Lower, form)
	case form == Formal:
		others = germanPronouns.others(w.Text, form)
	case others == nil:
		others = around("", formalCommands(w.Lower), " Sie")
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
