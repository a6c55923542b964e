# builtin/en-ru: one model for both directions, at the size that an hour of one CPU core can train.
extends: sentence
from: en
to: ru
reverse: 0.35
size: tiny
model: {feed_forward: 512, encoder_layers: 4, decoder_layers: 2, pre_norm: true, positions: relative}
data:
  # Old fiction is two thirds of the text, so the modern files are weighted up.
  - path:
      - corpora/parallel/en-ru/fiction-chekhov.tsv.gz
      - corpora/parallel/en-ru/fiction-dostoevsky.tsv.gz
      - corpora/parallel/en-ru/fiction-others.tsv.gz
      - corpora/parallel/en-ru/fiction-tolstoy.tsv.gz
      - corpora/parallel/en-ru/fiction-turgenev.tsv.gz
    weight: 0.4
  - path:
      - corpora/parallel/en-ru/debian-handbook.tsv.gz
      - corpora/parallel/en-ru/debian-www.tsv.gz
      - corpora/parallel/en-ru/fillets.tsv.gz
      - corpora/parallel/en-ru/freedroidrpg.tsv.gz
      - corpora/parallel/en-ru/loti.tsv.gz
      - corpora/parallel/en-ru/renpy.tsv.gz
      - corpora/parallel/en-ru/wesnoth.tsv.gz
      - corpora/sentences/en-ru/cataclysm.tsv.gz
      - corpora/sentences/en-ru/freedroidrpg-1.0.tsv.gz
      - corpora/sentences/en-ru/gnome-help.tsv.gz
      - corpora/sentences/en-ru/strategy-games.tsv.gz
      - corpora/sentences/en-ru/wesnoth-1.16.tsv.gz
  - {path: [corpora/sentences/en-ru/libreoffice-help.tsv.gz, corpora/sentences/en-ru/mueller.tsv.gz], weight: 0.7}
  - {path: [corpora/parallel/en-ru/tico19.tsv.gz, corpora/sentences/en-ru/wikipedia-news.tsv.gz], weight: 3}
  - {path: corpora/sentences/en-ru/tatoeba.tsv.gz, weight: 4}
valid: {data: corpora/held-out/tatoeba-dev.en-ru.tsv.gz, sentences: 1000}
steps: 2400
batch_tokens: 4096
dropout: 0
optimizer: {method: muon, learning_rate: 0.008, warmup: 100, weight_decay: 0.03}
checkpoints: {every: 400, average: 2, metric: loss}
