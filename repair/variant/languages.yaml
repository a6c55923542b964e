# For each language: the pronouns that a translation must choose between, the subject first, and
# the words that repair never touches. The endings that agree with a pronoun are learnt.
ru:
  choices:
    - kind: address
      pairs: >-
        ты:вы тебя:вас тебе:вам тебе:вас тобой:вами тобою:вами твой:ваш твоя:ваша твое:ваше твоё:ваше твои:ваши
        твоего:вашего твоей:вашей твоему:вашему твою:вашу твоим:вашим твоем:вашем твоём:вашем твоих:ваших твоими:вашими
    - kind: gender
      pairs: он:она его:ее его:её ему:ей него:нее него:неё нему:ней ним:ней нем:ней нём:ней
  negations: не ни нет нельзя без никто ничто ничего никого никому никем ничем никогда нигде никуда никак никакой никакая
  numbers: один одна одно одни два две оба обе три пять шесть семь восемь девять десять тысяча тысячи миллион миллиард
de:
  choices:
    - kind: address
      pairs: du:Sie dich:Sie dich:sich dir:Ihnen dein:Ihr deine:Ihre deinem:Ihrem deinen:Ihren deiner:Ihrer deines:Ihres
    - kind: gender
      pairs: er:sie ihn:sie ihm:ihr sein:ihr seine:ihre seinem:ihrem seinen:ihren seiner:ihrer seines:ihres
    - kind: gender
      pairs: er:es ihn:es
    - kind: gender
      pairs: sie:es ihr:ihm
  negations: nicht nichts nie niemals niemand nirgends nein ohne weder kein keine keinem keinen keiner keines keins
  numbers: eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf hundert tausend million millionen milliarde milliarden
fr:
  choices:
    - kind: address
      pairs: tu:vous te:vous toi:vous ton:votre ta:votre tes:vos tien:vôtre tienne:vôtre
    - kind: gender
      pairs: il:elle lui:elle celui:celle lequel:laquelle
    - kind: gender
      pairs: ils:elles eux:elles ceux:celles lesquels:lesquelles
  negations: ne n pas non ni jamais rien personne aucun aucune nul nulle guère plus sans
  numbers: un une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize vingt cent mille million milliard
