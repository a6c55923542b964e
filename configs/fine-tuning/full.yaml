# In place of a size, for a run that starts from a base model.
epochs: 2
batch_tokens: 2048
optimizer: {learning_rate: 0.0001, warmup: 100}
checkpoints: {every: 200, average: 3}
