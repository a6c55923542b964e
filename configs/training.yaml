# Every training setting, with its default. docs/training.md describes them.

# What to train on, and from what
from: ""
to: ""
data: []
language_model: false
reverse: 0
source_factors: 0
base: ""
size: small

# The model. The sizes/ files fill in the zeros.
model:
  width: 0
  heads: 0
  feed_forward: 0
  encoder_layers: 0
  decoder_layers: 0
  activation: relu
  positions: sinusoidal
  pre_norm: false
  max_tokens: 512
vocabulary:
  method: bpe
  size: 0
  min_letter_count: 20
adapter:
  rank: 0
  precision: int8
window:
  source: 1
  target: 1
window_tokens: 0
context_encoder: ""

# The examples
batch_tokens: 4096
max_example_tokens: 0
sample_context: 0.5
word_dropout: 0.1
source_context_dropout: 0
subword_dropout: 0
focus:
  words: []
  loss: 1
  others: 1

# The loss
context_loss: 0.01
label_smoothing: 0.1
dropout: 0.1
alignment:
  weight: 0.3
  layer: 0

# The steps
epochs: 30
steps: 0
seed: 1
accumulate: 1
optimizer:
  method: adamw
  learning_rate: 0.0005
  schedule: linear
  warmup: 4000
  beta1: 0.9
  beta2: 0.98
  epsilon: 1e-8
  weight_decay: 0.01
  clip: 1

# Validation
valid:
  data: []
  sentences: 2000
  bleu: true
  beam: 1
  suites: []
  allow_overlap: false
checkpoints:
  every: 500
  start: false
  average: 5
  patience: 10
  metric: ""
  keep: auto
