# The suites that a name downloads. Each file comes from `folder` in a GitHub repository at
# `commit`, and must have the SHA-256 given.

- name: deixis
  about: en-ru, polite and familiar address, test set
  repository: lena-voita/good-translation-wrong-in-context
  commit: bb59382f6bc6c01e0cb8e58e370a8dff8198107b
  folder: consistency_testsets
  files:
    deixis_test.json: 006dff885951759513f8d67f45a14df5519450a8dbb81ac4f2a0c91220f0518a

- name: deixis-dev
  about: the same, development set
  repository: lena-voita/good-translation-wrong-in-context
  commit: bb59382f6bc6c01e0cb8e58e370a8dff8198107b
  folder: consistency_testsets
  files:
    deixis_dev.json: b5914c1635dfd3c33716bb9b53a9afafee0a69f50917c20d64925b8c1b8881e6

- name: lex-cohesion
  about: en-ru, one spelling for a name, test set
  repository: lena-voita/good-translation-wrong-in-context
  commit: bb59382f6bc6c01e0cb8e58e370a8dff8198107b
  folder: consistency_testsets
  files:
    lex_cohesion_test.json: 0db3420c92b04e25bb72712ba0324261b61147ea3debaadc126dfcc7f486382d

- name: lex-cohesion-dev
  about: the same, development set
  repository: lena-voita/good-translation-wrong-in-context
  commit: bb59382f6bc6c01e0cb8e58e370a8dff8198107b
  folder: consistency_testsets
  files:
    lex_cohesion_dev.json: 7331a30bf20f289ba67097f92f3ee24c76b3773509b9742ddabe7d85f325b695

- name: ellipsis-infl
  about: en-ru, the case of a noun phrase whose verb is left out
  repository: lena-voita/good-translation-wrong-in-context
  commit: bb59382f6bc6c01e0cb8e58e370a8dff8198107b
  folder: consistency_testsets
  files:
    ellipsis_infl.json: 373301d702775d80478127a88f759aad05311d82f808d340110915ce214d94d2

- name: ellipsis-vp
  about: en-ru, the verb that "do" stands for
  repository: lena-voita/good-translation-wrong-in-context
  commit: bb59382f6bc6c01e0cb8e58e370a8dff8198107b
  folder: consistency_testsets
  files:
    ellipsis_vp.json: 6e740a80f7ab42fc4942a35ff534989f28c71d80068d7231aac03bfe81ad9c2c

- name: anaphora
  about: en-fr, DiscEvalMT, pronouns
  repository: rbawden/discourse-mt-test-sets
  commit: 13d88cee7cfca92d3d5ae2b471b04c62795baac3
  folder: test-sets
  files:
    anaphora.json: e4d540462b3181a32e3b34b4f63c52b38dca2944f1a5e8905e9681979e03b769

- name: lexical-choice
  about: en-fr, DiscEvalMT, repeated and ambiguous words
  repository: rbawden/discourse-mt-test-sets
  commit: 13d88cee7cfca92d3d5ae2b471b04c62795baac3
  folder: test-sets
  files:
    lexical-choice.json: 111dcb231ad9fce78fe83d41278fcc980fe4dab8385f91d96d73d04842b2a7c4

- name: contrapro
  about: en-de, "it", with one sentence of context
  repository: BennoKrojer/ContraCAT
  commit: 8f77f820f4f8bf871b4b381cc15ab044f69450e5
  folder: ContraPro
  files:
    contrapro.text.en: 3aa018e4a2a1d37191d48943bc7bf0a1c75285607f47184b2f138389c73a9960
    contrapro.text.de: acc04ab3abdce960bde041d382670279d5143798d307c7cca345373ace8b3e83
    contrapro.context.en: 2c29fed79fda14901a465091acbe683b05f972c9c4eddc2a3a517969c93e585d
    contrapro.context.de: 7f8e05c2b4b0ad4d8f924e15c8e03f5db7bddb0fd55e8651c70e3b149bbf2858

- name: pronouns-en-fr
  about: en-fr, "it" and "they", with three sentences of context
  repository: rbawden/Large-contrastive-pronoun-testset-EN-FR
  commit: 1e302345fd04a0469819245ad5dd31942f5c0eae
  folder: OpenSubs/extracted
  files:
    OpenSubs.current.src: 9454fb8d1b0a84b2743634844497f138cd9b86dc1634afdcd1d28cf65e8f88e9
    OpenSubs.current.trg: 1a8557194515d97ef9bf7cdc831b74741cc843732359ee176c5b17fd42b75562
    OpenSubs.c3.context.src: 132818804d39352ce0f152cbf59658b6523c4e382a96a68f8d6ccd105c20bcb6
    OpenSubs.c3.context.trg: 919e306829d59d3794ced631100e3de1ac5f4702b5c4ff163d67900ec1f56853

- name: contracat
  about: en-de, "it", five of the templates
  repository: BennoKrojer/ContraCAT
  commit: c8b1f6a266ff9ae7074057cfc2391f91e126fa7c
  folder: data/templates
  files:
    0_priors/role/en.txt: 4c00bf6cfdf37273158c7a79b5142bdc0af9dce9d005fb77f8571c2e07822664
    0_priors/role/de.txt: 2578891b93e93eb014fb5ab9e2d951c7c4d616cba1e644f5e3d4afe9fa4974be
    0_priors/role/genders.txt: cf07da392249d5642f8c60277d40b6567a6836a59e65790e6e3f06cc86f9593d
    2_coreference_step/event/chaos/en.txt: 7c2e515279b00386a7170084634bbe5cf803770b218b32bc741a6db75b949562
    2_coreference_step/event/chaos/de.txt: 08b1979a162afb9cd13c148deee772613460140557ff093c169606d468197619
    2_coreference_step/event/chaos/genders.txt: 94a987fc16c69f5ac8ed5a0460187909f7a4e913b04f415941b2e62de6b3d82a
    2_coreference_step/overlap/verb_overlap/eat_drink_eat/en.txt: d7ba688bfc5b44de83a582289043d3827e6ff16c2622368be8e0e861ddbfe421
    2_coreference_step/overlap/verb_overlap/eat_drink_eat/de.txt: 3623fb85e2ba9866036a93e95010364e817fdd7f03533ea6507265374826949f
    2_coreference_step/overlap/verb_overlap/eat_drink_eat/genders.txt: 91f3ef182493d3fe7490337f38a85ac077638c0b00d451f52c616abd893fdc0e
    2_coreference_step/pleonastic/rain/en.txt: c57148c5eb2d5b656759b301961992e241ed4116f77a2d3330733a0ef00681b4
    2_coreference_step/pleonastic/rain/de.txt: a2478fdedd64d6455267df7c05bb5cf8d55949265ec122c61a27d0086fe1edde
    2_coreference_step/pleonastic/rain/genders.txt: 94a987fc16c69f5ac8ed5a0460187909f7a4e913b04f415941b2e62de6b3d82a
    2_coreference_step/world_knowledge/en.txt: 21d5094b390e560f3666d14795817bfde7b2aa4bb39da1eeca04fb2c8040d54e
    2_coreference_step/world_knowledge/de.txt: 7ea2a5bca59418634e0b59eac7c03cbb1413fff7aa6937d77ce46d0dddbd51c8
    2_coreference_step/world_knowledge/genders.txt: 838c2d0fe82ee35ac381cedf9bed105a8c3a0c09192250de28ae53ee450649e9

- name: mucow-ru-en
  about: ru-en, word senses
  repository: Helsinki-NLP/MuCoW
  commit: 8e7570b2bec5b6fcc3727e44da4705672fc026f8
  folder: WMT2019/scoring test suite/json
  files:
    ru-en.mucow.scoring.json: 021fe43263206441ca68ad70c43f83fbc7d219d1d1afa109a7fb2abd2c35a6c8

- name: mucow-lv-en
  about: lv-en, word senses
  repository: Helsinki-NLP/MuCoW
  commit: 8e7570b2bec5b6fcc3727e44da4705672fc026f8
  folder: WMT2019/scoring test suite/json
  files:
    lv-en.mucow.scoring.json: 2cf9255edf57465d0a7bf1510c0c48e823beb87210bee0670a80b7d1bf1da98a

- name: mucow-en-ru
  about: en-ru, word senses, for translations only
  repository: Helsinki-NLP/MuCoW
  commit: 8e7570b2bec5b6fcc3727e44da4705672fc026f8
  folder: WMT2019/translation test suite/txt
  files:
    en-ru.key.txt: 57ca4a15987d51b931d1dafa4844932d858f8e857a28b902c5adeb7bab0f04e9
    en-ru.text.txt: 1d9f9c022f7f751c2895bbcc1258bf6256fc51401709ba26d04e4d2f8421f7ed
    en-ru.ref.txt: 6b8e96af972aedcc6e321e898ad636df22c6dfe783de9bb5f0774be759935525
    en-ru.domain.txt: 7a816d54cf411587e967d2fbb7c99a458485d67be89643b52b9cd3b33ac6e453

- name: distil-lingeval
  about: en-de, two sets of dropped negations
  repository: ZurichNLP/distil-lingeval
  commit: 2ef31c44f916387e8dc8e09b32adf7a7e1385057
  folder: data
  files:
    polarity_affix_del.human/src.en: 2c80ae8cc207c12ab27ae0182275750a642c065b1ced02dfb042b633d9afd974
    polarity_affix_del.human/tgt.correct.de: 9880168c5c71556c4ca9a2731cc089f4ca34b5febfcfd59027cb956a07c28f89
    polarity_affix_del.human/tgt.incorrect.de: f9bebd44a82256e3cedc2d05a4f2e0587a1da39ec7fff72b939ac0e0d70835f8
    polarity_particle_kein_del.human/src.en: 1ea666d12b9b02714108c4b1bcab7f8429713b51e59d1f23333ee5a5008b314f
    polarity_particle_kein_del.human/tgt.correct.de: c980c7ebf11a33229a639efe04fad43dfd5e8a8cbce47873cc4c643d1e115f20
    polarity_particle_kein_del.human/tgt.incorrect.de: 86a74f1d68defe33c63972f80d6c62549c07b51f5f6d5220862ac3c690279f36
