# About 2M weights, for tens of thousands of sentences on a CPU.
model: {width: 128, heads: 4, feed_forward: 256, encoder_layers: 4, decoder_layers: 4}
vocabulary: {size: 6000}
batch_tokens: 2048
dropout: 0.2
optimizer: {learning_rate: 0.003, warmup: 1000}
