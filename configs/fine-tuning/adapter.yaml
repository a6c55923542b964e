# On top of full.yaml, when only an adapter learns.
optimizer: {learning_rate: 0.0004}
