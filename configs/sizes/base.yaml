# The base Transformer of Vaswani et al. (2017), which is also the size of OPUS-MT.
model: {width: 512, heads: 8, feed_forward: 2048, encoder_layers: 6, decoder_layers: 6}
vocabulary: {size: 32000}
accumulate: 4
checkpoints: {every: 1000}
