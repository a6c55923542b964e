# About 10M weights, for hundreds of thousands of sentences.
model: {width: 256, heads: 4, feed_forward: 1024, encoder_layers: 6, decoder_layers: 3}
vocabulary: {size: 8000}
dropout: 0.2
optimizer: {learning_rate: 0.001, warmup: 2000}
