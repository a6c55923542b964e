# Three previous sentences are joined to the current one on both sides.
window: {source: 4, target: 4}
