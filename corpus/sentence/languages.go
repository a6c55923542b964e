package sentence

import "golang.org/x/text/language"

// rules hold what the splitter knows of one language. Abbreviations are listed without their
// last stop.
type rules struct {
	// leading abbreviations introduce something, so they never end a sentence.
	leading wordSet
	// trailing abbreviations close a phrase, so a capital after one starts a sentence.
	trailing wordSet
	// ambiguous abbreviations end a sentence only before one of the openers.
	ambiguous wordSet
	// numbering words are abbreviations only before a number.
	numbering wordSet
	// openers are common first words of a sentence that are seldom part of a name.
	openers wordSet
	// letterWords are single letters that are words rather than abbreviations.
	letterWords wordSet
	// names end in an exclamation mark of their own.
	names wordSet
	// speechVerbs can follow the speaker's name after a quotation.
	speechVerbs wordSet
	// abbreviatedEnd is an ending that abbreviates any compound.
	abbreviatedEnd string
	// dottedOrdinals says that "3." is how the language writes "third".
	dottedOrdinals bool
}

func rulesFor(lang string) (*rules, bool) {
	base, _, _ := language.Make(lang).Raw() // Base would take no tag for English
	r, ok := languages[base.String()]
	return r, ok
}

var languages = map[string]*rules{"en": &english, "de": &german, "fr": &french, "ru": &russian}

const titles = "Mr Mrs Ms Dr Dra Prof Sr Sra Srta Sig Ing Dott Mgr St "

var (
	sharedTitles     = newWordSet(titles)
	exclamatoryNames = newWordSet("Yahoo! Jeopardy! Wham!")
)

var english = rules{
	leading: newWordSet(`mr mrs Ms MS Mx messrs dr Drs prof Rev Revd Hon Fr Gen Col Maj Capt Cpt Lt Lieut Sgt Cpl Pvt
		Adm Cmdr Gov Sen Sens Rep Reps Pres Supt Det Insp Atty Mme Mlle Mt e.g i.e cf viz vs v`),
	trailing: newWordSet(`etc approx est lb lbs oz mph ibid misc incl excl min mins hr hrs yr yrs`),
	ambiguous: newWordSet(`St ST Ste Jr Sr Esq inc ltd Co corp Bros dept Univ Assn Ave Blvd Rd ft sq al govt
		Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Wed Thu Thur Thurs Fri
		Ala Ariz Calif Colo Conn Fla Ga Ill Ind Kan Ky Md Mass Mich Minn Neb Nev Okla Pa Tenn Va Vt Wash Wis`),
	numbering: newWordSet(`no nos nr art fig figs pp vol vols ch chap sec sect para eq op ca tel ext ref ver rs sat sun`),
	openers: newWordSet(`a after all also although an and another as at because before both but by despite do during each
		even for from he her here his how however i if in instead it its last later let many meanwhile more most mr mrs ms
		my no not now of on once one only or other our please she since so some still such that the their then there these
		they this those though to today we what when where which while who why with yes yet you your`),
	letterWords: newWordSet(`I`),
	names:       exclamatoryNames,
	speechVerbs: newWordSet(`said says asked asks cried cries shouted shouts called replied replies answered exclaimed
		whispered muttered murmured yelled screamed added repeated demanded inquired wondered thought snapped wrote tweeted`),
}

var german = rules{
	leading: newWordSet(`dr prof Hr Hrn Frl Mr Mrs Ms St Dipl Ing med jur phil rer nat z.b d.h bzw bspw ca vgl sog ggf
		evtl inkl exkl zzgl insb bzgl gem lt geb gest ehem engl franz frz lat dt kath ev hl vs zit stellv`),
	trailing: newWordSet(`usw etc usf ff Jh Jhd Chr`),
	ambiguous: newWordSet(`mio mill mrd tsd Nr Abs Abb Tab Bd Kap Anm Aufl Hrsg Tel Std Min Sek max mind allg Fa Fr Co Inc
		Ltd Corp Jr jun sen Pkt Stk MwSt Jan Feb Febr Apr Aug Sep Sept Okt Nov Dez Mo Di Mi Do Sa Str`),
	numbering: newWordSet(`art no rd ziff`),
	openers: newWordSet(`aber alle allerdings als also am an auch auf aus außerdem bei beim bereits bis da dabei daher damit
		danach dann das dass dazu dem den denn der deshalb die dies diese dieser dieses doch dort du ein eine einen einer
		er es für hier ich ihr ihre im in insgesamt ja jetzt laut man mein meine mit nach nein nicht noch nun nur ob
		obwohl oder schon sein seine seit sie so trotz um und unter viele vom von vor warum was weil wenn wer wie wir wo
		während zu zudem zum zur über`),
	names:          exclamatoryNames,
	abbreviatedEnd: "str",
	dottedOrdinals: true,
}

var french = rules{
	leading:   newWordSet(`MM Mme Mmes Mlle Me Mgr Dr Pr prof Mr Mrs Ms St Ste cf c.-à-d p.ex vs`),
	trailing:  newWordSet(`etc ibid suiv`),
	ambiguous: newWordSet(`av apr bd boul env ex éd coll hab tél min max Cie Co Inc Ltd Corp Jr janv févr avr juil oct nov déc`),
	numbering: newWordSet(`art chap fig no pp vol sept réf al`),
	openers: newWordSet(`alors après au aujourd aussi avec c car ce cela celle celui cependant ces cet cette comme comment d
		dans depuis des donc elle elles en enfin ensuite et il ils j je l la le les leur lors mais même mon non nous on or
		oui par pendant pour pourquoi pourtant puis qu quand que qui sa sans selon ses si son sur tous tout toutefois tu un
		une vous à ça`),
	letterWords: newWordSet(`a à y`),
	names:       exclamatoryNames,
}

var russian = rules{
	leading: newWordSet(`ул просп пл наб пос дер проф акад доц тов гр св ген напр т.е т.к т.н т.ч и.о англ лат фр
		франц греч букв сокр ср Mr Mrs Dr St`),
	trailing: newWordSet(`т.д т.п др гг вв руб коп долл н.э чел шт экз мин сек млн млрд трлн`),
	ambiguous: newWordSet(`тыс см стр рис табл гл ст кв корп обл пер пр оз ред изд прим тел куб ок мл Дж Вл Ал
		янв фев февр апр авг сент окт нояб дек Inc Co Ltd Corp Jr`),
	numbering: newWordSet(`род ум`),
	openers: newWordSet(`а без в ведь во вот все всё вы да даже для до его ее её если еще ещё за затем здесь и из их к как
		когда кроме кто мы на не нет но о об один однако он она они оно от по поэтому после при с сегодня сейчас со так
		также там тем теперь то тогда ты у уже хотя что эта эти это этот я`),
	letterWords: newWordSet(`я`),
	names:       exclamatoryNames,
}
