# The big Transformer of Vaswani et al. (2017).
model: {width: 1024, heads: 16, feed_forward: 4096, encoder_layers: 6, decoder_layers: 6}
vocabulary: {size: 32000}
accumulate: 8
dropout: 0.3
optimizer: {learning_rate: 0.0003}
checkpoints: {every: 1000}
