# The model that back-translates for en-ru.yaml: 13M weights, with a deep encoder over a shallow decoder.
extends: ../en-ru.yaml
model: {width: 320, heads: 5, feed_forward: 1024, encoder_layers: 7}
vocabulary: {size: 8000}
reverse: 0.5
steps: 12000
batch_tokens: 16384
dropout: 0.2
subword_dropout: 0.1
optimizer: {learning_rate: 0.003, warmup: 300, weight_decay: 0.05}
checkpoints: {every: 1000, average: 4}
