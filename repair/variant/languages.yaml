# For each language, the choices that a sentence cannot make alone, and the words that repair never
# touches. A choice lists its pronouns, the subject first; the ends of words that agree with that
# subject; and the ends that show the choice by themselves. An end counts only where the text has
# both words.
ru:
  choices:
    - kind: address
      pronouns: >-
        ты:вы тебя:вас тебе:вам тебе:вас тобой:вами тобою:вами твой:ваш твоя:ваша твое:ваше твоё:ваше твои:ваши
        твоего:вашего твоей:вашей твоему:вашему твою:вашу твоим:вашим твоем:вашем твоём:вашем твоих:ваших твоими:вашими
      agreeing: >-
        л:ли ла:ли лся:лись лась:лись шел:шли шёл:шли мог:могли должен:должны должна:должны сам:сами сама:сами
        прав:правы права:правы готов:готовы готова:готовы уверен:уверены уверена:уверены рад:рады рада:рады
      showing: >-
        ешь:ете ёшь:ёте ишь:ите ешься:етесь ёшься:ётесь ишься:итесь хочешь:хотите дашь:дадите
        и:ите й:йте ь:ьте ись:итесь йся:йтесь ься:ьтесь
    - kind: gender
      pronouns: он:она его:ее его:её ему:ей него:нее него:неё нему:ней ним:ней нем:ней нём:ней
      agreeing: >-
        л:ла лся:лась шел:шла шёл:шла мог:могла нес:несла мер:мерла должен:должна сам:сама прав:права готов:готова
        уверен:уверена рад:рада
  negations: не ни нет нельзя без никто ничто ничего никого никому никем ничем никогда нигде никуда никак никакой никакая
  numbers: один одна одно одни два две оба обе три пять шесть семь восемь девять десять тысяча тысячи миллион миллиард
de:
  choices:
    - kind: address
      pronouns: du:Sie dich:Sie dich:sich dir:Ihnen dein:Ihr deine:Ihre deinem:Ihrem deinen:Ihren deiner:Ihrer deines:Ihres
      agreeing: >-
        st:en est:en st:n ßt:ßen bist:sind hast:haben kannst:können willst:wollen musst:müssen mußt:müssen darfst:dürfen
        weißt:wissen wirst:werden magst:mögen siehst:sehen gibst:geben nimmst:nehmen sprichst:sprechen
    - kind: gender
      pronouns: er:sie ihn:sie ihm:ihr sein:ihr seine:ihre seinem:ihrem seinen:ihren seiner:ihrer seines:ihres
    - kind: gender
      pronouns: er:es ihn:es
    - kind: gender
      pronouns: sie:es ihr:ihm
  negations: nicht nichts nie niemals niemand nirgends nein ohne weder kein keine keinem keinen keiner keines keins
  numbers: eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf hundert tausend million millionen milliarde milliarden
fr:
  choices:
    - kind: address
      pronouns: tu:vous te:vous toi:vous ton:votre ta:votre tes:vos tien:vôtre tienne:vôtre
      agreeing: >-
        es:ez s:ez ais:iez ras:rez is:issez ens:enez ends:enez es:êtes as:avez vas:allez fais:faites dis:dites peux:pouvez
        veux:voulez dois:devez sais:savez vois:voyez crois:croyez
    - kind: gender
      pronouns: il:elle lui:elle celui:celle lequel:laquelle
      agreeing: é:ée
    - kind: gender
      pronouns: ils:elles eux:elles ceux:celles lesquels:lesquelles
      agreeing: és:ées
  negations: ne n pas non ni jamais rien personne aucun aucune nul nulle guère plus sans
  numbers: un une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize vingt cent mille million milliard
