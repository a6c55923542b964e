# The models to try for a language pair, best first.
# An entry without pairs serves every pair, and {from} and {to} stand for the language codes.

# OPUS-MT has these pairs only in its larger size.
- id: Helsinki-NLP/opus-mt-tc-big-{from}-{to}
  pairs: [en-lt, en-lv, en-pt, en-tr, he-en, lt-en]

# These it has only within a language family.
- id: Helsinki-NLP/opus-mt-ROMANCE-en
  pairs: [pt-en, ro-en]
- id: Helsinki-NLP/opus-mt-en-sla
  pairs: [en-hr, en-pl, en-sl]

- id: Helsinki-NLP/opus-mt-{from}-{to}

- id: google-t5/t5-small
  pairs: [en-de, en-fr, en-ro]

- id: google/flan-t5-base
  pairs: [de-en, fr-en]

- id: builtin/en-ru
  pairs: [en-ru, ru-en]
