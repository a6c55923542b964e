# The baseline Transformer, which sees one sentence at a time.
window: {source: 1, target: 1}
