# As multi-encoder, with the previous translation joined in the decoder.
extends: multi-encoder
window: {target: 2}
