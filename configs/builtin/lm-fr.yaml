# builtin/lm-fr. The plays in mono/fr are for non-commercial use only, and are left out.
extends: document-lm
to: fr
data:
  - {path: made/pronouns.fr.txt, weight: 4}
  - {path: made/address.fr.txt}
  - {path: made/dialogue.fr.txt}
  - {path: [corpora/mono/fr/eltec-fra-1.txt.gz, corpora/mono/fr/eltec-fra-2.txt.gz], weight: 0.4}
focus:
  words: [il, elle, ils, elles, eux, celui, celle, ceux, celles, tu, te, toi, ton, ta, tes, vous, votre, vos]
  loss: 3
  others: 0.1
max_example_tokens: 80
valid: {data: made/held-out.fr.txt, sentences: 300}
steps: 1200
batch_tokens: 3072
checkpoints: {every: 300, keep: last}
