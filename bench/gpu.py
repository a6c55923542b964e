"""Time PyTorch and transformers on the GPU, with the work of the benchmarks in internal/cuda.

    python bench/gpu.py Training Bulk OneSentence

The model has the size of OPUS-MT and random weights, in bfloat16. Every sentence has 32 tokens on
each side, so the peers pad nothing and compile for one shape. scripts/gpu-check.sh runs both sides.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import torch
import training
import transformers

TOKENS, BEAM, SPECIALS = 32, 4, 16
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def configuration(short: bool) -> Any:
    """Return the shape of OPUS-MT, or a tiny one."""
    width, layers, heads, inner, pieces = (32, 1, 1, 32, 101) if short else (512, 6, 8, 2048, 58101)
    sizes = {"layers": layers, "attention_heads": heads, "ffn_dim": inner}
    return transformers.MarianConfig(
        vocab_size=pieces,
        d_model=width,
        activation_function="swish",
        scale_embedding=True,
        pad_token_id=1,
        decoder_start_token_id=1,
        forced_eos_token_id=None,
        **{f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()},
    )


def sentences(config: Any, count: int) -> Any:
    """Return random ids, on the device."""
    return torch.randint(SPECIALS, config.vocab_size, (count, TOKENS), device=DEVICE)


def tokens_a_second(work: Callable[[], None], count: int, untimed: int, timed: int) -> float:
    """Return the speed of work, which takes count sentences."""

    def seconds(repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        if DEVICE == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter() - start

    seconds(untimed)
    return timed * count * TOKENS / seconds(timed)


def train(config: Any, count: int, compiled: bool) -> str:
    """Time steps of AdamW on float32 master weights, with the loss compiled too."""
    model = training.build(config.to_dict()).to(DEVICE)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4, betas=(0.9, 0.98), fused=True)
    source, inputs, target = (sentences(config, count) for _ in range(3))

    def loss() -> Any:
        with torch.autocast(DEVICE, torch.bfloat16):
            logits = model.output(training.decode(model, source, inputs, config.pad_token_id))
            return torch.nn.functional.cross_entropy(
                logits.flatten(0, 1), target.flatten(), label_smoothing=training.SMOOTHING
            )

    forward = torch.compile(loss) if compiled else loss

    def step() -> None:
        forward().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    speed = tokens_a_second(step, count, untimed=8, timed=20)
    return f"{torch.cuda.max_memory_allocated() / 2**30:.2f} GiB  {speed:.0f} tokens/s"


def translate(config: Any, count: int, timed: int) -> str:
    """Time beam search over count sentences at once, to a forced length."""
    model = transformers.MarianMTModel(config).to(DEVICE, torch.bfloat16).eval()
    source = sentences(config, count)

    def search() -> None:
        mask = torch.ones_like(source)
        output = model.generate(
            source, attention_mask=mask, num_beams=BEAM, min_new_tokens=TOKENS, max_new_tokens=TOKENS
        )
        assert output.shape == (count, 1 + TOKENS)

    return f"{tokens_a_second(search, count, untimed=1, timed=timed):.0f} tokens/s"


def main() -> None:
    """Print a line for each benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="+", choices=["Training", "Bulk", "OneSentence"])
    parser.add_argument("--short", action="store_true", help="a tiny model, not compiled, on any device")
    args = parser.parse_args()
    if DEVICE != "cuda" and not args.short:
        parser.exit(1, "PyTorch finds no GPU\n")
    config, batch = configuration(args.short), 2 if args.short else 512
    for name in args.benchmarks:
        if DEVICE == "cuda":
            torch.cuda.reset_peak_memory_stats()
        if name == "Training":
            print(name, "PyTorch", train(config, batch, compiled=not args.short))
        else:
            print(name, "transformers", translate(config, batch if name == "Bulk" else 1, timed=4))


if __name__ == "__main__":
    main()
