# What --context auto adds to a model. List only weights that are built in.

# A language pack works over any model, from any language. It takes the keys of a system file:
# lm, weights, document-beam and repair.
languages:
  ru:
    lm: builtin/lm-ru
    weights: {pmi: 4, threshold: 0.1, clip: 3, names: 16, cache: 2, address: 8, margin: 2}

# An adapter works over one base, which its checksum names:
#   - {pair: en-de, base: CHECKSUM, adapter: builtin/context-en-de}
# It may have weights of its own, in place of the pack's.
adapters: []

# What is safe without training, for every other language.
untrained:
  weights: {names: 12, address: 6, margin: 1}

# The weights for a language model of the user's that has not been tuned.
untuned: {pmi: 2, threshold: 0.25, names: 12, address: 6, margin: 1}
