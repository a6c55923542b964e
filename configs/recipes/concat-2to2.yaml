# The previous sentence is joined to the current one on both sides.
window: {source: 2, target: 2}
