# builtin/context-en-de
extends: context.yaml
to: de
data:
  - {path: made/pronouns.en-de.tsv, weight: 2}
  - {path: made/address.en-de.tsv, weight: 0.5}
  # The base's own translations keep it as it was wherever context says nothing.
  - {path: [made/articles.en, made/articles.de], boundaries: files, weight: 3}
  - {path: corpora/sentences/en-de/tatoeba.tsv.gz, weight: 0.3}
  - {path: corpora/parallel/en-de/fillets.tsv.gz}
  - {path: corpora/parallel/en-de/bcontrast.tsv.gz, weight: 0.15}
  - {path: [corpora/parallel/en-de/wesnoth.tsv.gz, corpora/parallel/en-de/debian-handbook.tsv.gz], weight: 0.15}
focus:
  words: [er, sie, es, ihn, ihm, ihr, ihnen, ihre, ihren, sein, seine, seinen, du, dich, dir, dein, deine, deinen]
  loss: 3
  others: 0.25
valid: {data: corpora/parallel/en-de/freedroidrpg.tsv.gz}
steps: 750
