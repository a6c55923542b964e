# builtin/context-en-de
extends: context.yaml
to: de
data:
  - {path: made/pronouns.en-de.tsv, weight: 1.2}
  - {path: made/address.en-de.tsv, weight: 0.6}
  # After an unrelated sentence, "it" must stay what it was: "It is raining."
  - {path: made/unrelated.en-de.tsv, boundaries: files, weight: 1.5}
  # The base's own translations keep it as it was wherever context says nothing.
  - {path: [made/articles.en, made/articles.de], boundaries: files, weight: 3}
  - {path: corpora/parallel/en-de/fillets.tsv.gz, weight: 0.7}
  - {path: corpora/parallel/en-de/bcontrast.tsv.gz, weight: 0.05}
focus:
  words: [er, sie, es, ihn, ihm, ihr, ihnen, ihre, ihren, sein, seine, seinen, du, dich, dir, dein, deine, deinen]
  others: 0.35
valid: {data: corpora/parallel/en-de/freedroidrpg.tsv.gz}
