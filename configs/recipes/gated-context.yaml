# The previous source sentence is gated into the last encoder layer (Voita et al., 2018).
extends: concat-2to1
context_encoder: gated
