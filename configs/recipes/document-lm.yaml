# A language model of one language, which sees the three sentences before. It learns from all four.
language_model: true
size: tiny
model: {feed_forward: 384, decoder_layers: 3, pre_norm: true, positions: relative}
vocabulary: {size: 3000}
window: {source: 1, target: 4}
batch_tokens: 4096
context_loss: 1
sample_context: 0
word_dropout: 0
label_smoothing: 0
dropout: 0
epochs: 1
optimizer: {method: muon, learning_rate: 0.008, warmup: 100}
