# builtin/context-en-fr
extends: context.yaml
to: fr
data:
  - {path: made/pronouns.en-fr.tsv, weight: 2}
  - {path: made/address.en-fr.tsv, weight: 0.6}
  # After an unrelated sentence, "it" must stay what it was: "It is raining."
  - {path: made/unrelated.en-fr.tsv, boundaries: files, weight: 1.5}
  # The base's own translations keep it as it was wherever context says nothing.
  - {path: [made/articles.en, made/articles.fr], boundaries: files, weight: 3}
  - {path: [corpora/parallel/en-fr/fillets.tsv.gz, corpora/parallel/en-fr/renpy.tsv.gz], weight: 0.7}
focus:
  words: [il, elle, ils, elles, eux, celui, celle, ceux, celles, tu, te, toi, ton, ta, tes, vous, votre, vos]
  others: 0.35
valid: {data: corpora/parallel/en-fr/freedroidrpg.tsv.gz}
