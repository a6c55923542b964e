# builtin/lm-ru. chekhovcorpus is held out.
extends: document-lm
to: ru
data:
  # Plays and game dialogue are where people address each other.
  - {path: corpora/mono/ru/rusdracor.txt.gz, weight: 2}
  - {path: made/dialogue.ru.txt, weight: 4}
  - {path: corpora/mono/ru/nerel-wikinews.txt.gz, weight: 4}
  - path:
      - corpora/mono/ru/classics-extra.txt.gz
      - corpora/mono/ru/eltec-rus.txt.gz
      - corpora/mono/ru/rsd-1.txt.gz
      - corpora/mono/ru/rsd-2.txt.gz
      - corpora/mono/ru/ruslit.txt.gz
      - corpora/mono/ru/russiannovels.txt.gz
      - corpora/mono/ru/silver-age.txt.gz
    weight: 0.6
focus:
  words: [ты, тебя, тебе, тобой, твой, твоя, твое, твоё, твои, твою, твоего, твоей, твоим, твоих,
    вы, вас, вам, вами, ваш, ваша, ваше, ваши, вашу, вашего, вашей, вашим, ваших,
    он, она, оно, они, его, ее, её, их, ему, ей, им, него, нее, неё, них]
  loss: 2
  others: 0.3
max_example_tokens: 96
valid: {data: corpora/mono/ru/chekhovcorpus.txt.gz, sentences: 300, suites: dev/deixis_dev.json}
steps: 2000
checkpoints: {every: 400, keep: last}
