# The first model again from nothing, with its back-translations of Russian text as well.
extends: en-ru-first.yaml
reverse: 0.45
steps: 20000
data:
  - {path: [../made/monolingual.en, ../made/monolingual.ru], back_translated: source, weight: 0.3}
  - {path: ../made/fiction.en-ru.tsv, weight: 0.6}
  - {path: ../made/modern.en-ru.tsv}
  - {path: [../corpora/parallel/en-ru/tico19.tsv.gz, ../corpora/sentences/en-ru/wikipedia-news.tsv.gz], weight: 2}
  - {path: ../corpora/sentences/en-ru/tatoeba.tsv.gz, weight: 3}
  - {path: ../corpora/sentences/en-ru/mueller.tsv.gz, weight: 0.5}
