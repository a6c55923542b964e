# A brief fine-tune of --base on a little text from one domain, checked often against --valid.
window: {source: 0, target: 0} # the base's own
epochs: 3
batch_tokens: 1024
optimizer: {warmup: 10}
valid: {sentences: 300}
checkpoints: {start: true, every: 20, average: 3, patience: 4}
