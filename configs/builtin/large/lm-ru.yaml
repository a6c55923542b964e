extends: ../lm-ru.yaml
model: {width: 256, feed_forward: 1024, decoder_layers: 4}
vocabulary: {size: 8000}
max_example_tokens: 128
steps: 12000
batch_tokens: 16384
dropout: 0.1
optimizer: {learning_rate: 0.004, warmup: 300}
checkpoints: {every: 2000}
