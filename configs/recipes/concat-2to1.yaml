# The previous source sentence is joined to the current one.
window: {source: 2, target: 1}
