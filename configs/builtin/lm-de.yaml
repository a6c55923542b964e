# builtin/lm-de
extends: document-lm
to: de
data:
  - {path: made/pronouns.de.txt, weight: 3}
  - {path: corpora/mono/de/gerdracor.txt.gz, weight: 0.7}
  - {path: made/dialogue.de.txt, weight: 1.5}
  - {path: [corpora/mono/de/eltec-deu-1.txt.gz, corpora/mono/de/eltec-deu-2.txt.gz], weight: 0.3}
focus:
  words: [er, sie, es, ihn, ihm, ihr, ihnen, ihre, ihren, sein, seine, seinen, du, dich, dir, dein, deine, deinen]
  loss: 3
  others: 0.1
max_example_tokens: 80
valid: {data: made/held-out.de.txt, sentences: 300}
steps: 1200
batch_tokens: 3072
checkpoints: {every: 300, keep: last}
