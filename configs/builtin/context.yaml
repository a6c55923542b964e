# What the context adapters for t5-small share.
extends: concat-2to2
base: google-t5/t5-small
from: en
adapter: {rank: 16}
# A short run confuses added letters (Ä with Ö), while the guards spell them right.
vocabulary: {min_letter_count: 0}
# t5-small loses its place in a longer source, and then drops words or copies them from the context.
window_tokens: 56
batch_tokens: 1024
context_loss: 0
sample_context: 0
word_dropout: 0
source_context_dropout: 0.25
label_smoothing: 0
dropout: 0
optimizer: {learning_rate: 0.00035, warmup: 20}
checkpoints: {every: 150, keep: last}
steps: 450
valid: {bleu: false, sentences: 100}
