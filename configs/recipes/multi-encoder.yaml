# The previous source sentence has an encoder of its own (Bawden et al., 2018).
extends: concat-2to1
context_encoder: hierarchical
