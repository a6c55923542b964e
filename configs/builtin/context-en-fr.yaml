# builtin/context-en-fr
extends: context.yaml
to: fr
data:
  - {path: made/pronouns.en-fr.tsv, weight: 2}
  - {path: made/address.en-fr.tsv, weight: 0.5}
  # The base's own translations keep it as it was wherever context says nothing.
  - {path: [made/articles.en, made/articles.fr], boundaries: files, weight: 3}
  - {path: corpora/sentences/en-fr/tatoeba.tsv.gz, weight: 0.4}
  - {path: [corpora/parallel/en-fr/fillets.tsv.gz, corpora/parallel/en-fr/renpy.tsv.gz]}
  - {path: corpora/parallel/en-fr/wesnoth.tsv.gz, weight: 0.3}
focus:
  words: [il, elle, ils, elles, eux, celui, celle, ceux, celles, tu, te, toi, ton, ta, tes, vous, votre, vos]
  loss: 3
  others: 0.25
valid: {data: corpora/parallel/en-fr/freedroidrpg.tsv.gz}
steps: 600
