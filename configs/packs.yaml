# What --context auto adds to a model. List only weights that are built in.

# A language pack works over any model, from any language. It takes the keys of a system file:
# lm, weights, document-beam and repair.
languages:
  de:
    lm: builtin/lm-de
    weights: {pmi: 1.5, names: 12, cache: 4, address: 6, margin: 1.5}
  fr:
    lm: builtin/lm-fr
    weights: {pmi: 6, threshold: 0.5, clip: 1, names: 12, cache: 2, address: 6, margin: 1}
  ru:
    lm: builtin/lm-ru
    weights: {pmi: 4, threshold: 0.1, clip: 3, names: 16, cache: 2, address: 8, margin: 2}

# An adapter works over one base, which its checksum names. It leaves the language model less to
# do, so it may have weights of its own in place of the pack's.
adapters:
  - pair: en-de
    base: &t5-small 871f255829a0878f1ca11c2c4edcbbc283a5556ff955835c915e73b3e4aae72a
    adapter: builtin/context-en-de
    weights: &adapted {pmi: 1, threshold: 0.5, clip: 2, names: 12, cache: 2, address: 12, margin: 1}
  - pair: en-fr
    base: *t5-small
    adapter: builtin/context-en-fr
    weights: *adapted

# What is safe without training, for every other language.
untrained:
  weights: {names: 12, address: 6, margin: 1}

# The weights for a language model of the user's that has not been tuned.
untuned: {pmi: 2, threshold: 0.25, names: 12, address: 6, margin: 1}
