"""Time `docmt train` against PyTorch on the same model, text, cores and precision (float32).

    python bench/training.py ./docmt multi30k/train.en.gz multi30k/train.de.gz --size tiny

docmt trains first and exports its model, which gives PyTorch the shape and the vocabulary.
PyTorch gets batches of sentences of like length, fused attention and fused AdamW, logits for
real tokens only, and dropout in the same places. Both count target tokens without padding, over
the steps after the first few. Peak memory is that of the whole process.
"""

import argparse
import gzip
import json
import math
import random
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import peers

UNTIMED_STEPS = 3
DROPOUT, SMOOTHING = 0.1, 0.1

Pair = tuple[list[int], list[int]]


def read_pairs(model: Path, source: Path, target: Path) -> list[Pair]:
    """Return the ids of each pair of lines, with the end token."""
    import sentencepiece

    subwords = sentencepiece.SentencePieceProcessor(model_file=str(model / "source.spm"))
    ids = json.loads((model / "vocab.json").read_text(encoding="utf-8"))

    def encode(path: Path) -> list[list[int]]:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            pieces = (subwords.encode(line, out_type=str) for line in lines)
            return [[ids.get(piece, ids["<unk>"]) for piece in line] + [ids["</s>"]] for line in pieces]

    return list(zip(encode(source), encode(target), strict=True))


def bucket(pairs: list[Pair], batch_tokens: int) -> list[list[Pair]]:
    """Return shuffled batches that need little padding, of the size of docmt's."""
    batches: list[list[Pair]] = []
    room = 0
    for pair in sorted(pairs, key=lambda p: (max(map(len, p)), len(p[1]), len(p[0]))):
        size = max(map(len, pair))
        if size > room:
            batches.append([])
            room = batch_tokens
        batches[-1].append(pair)
        room -= size
    random.Random(1).shuffle(batches)
    return batches


def build(config: dict[str, Any]) -> Any:
    """Return a post-norm Transformer with one tied embedding, from PyTorch's own layers."""
    from torch import nn

    width = config["d_model"]

    def stack(kind: Any, name: str) -> Any:
        layers = nn.ModuleList()
        for _ in range(config[f"{name}_layers"]):
            heads, inner = config[f"{name}_attention_heads"], config[f"{name}_ffn_dim"]
            layer = kind(width, heads, inner, DROPOUT, batch_first=True)
            layer.dropout = nn.Identity()  # docmt drops nothing inside a sublayer
            for attention in layer.children():
                if isinstance(attention, nn.MultiheadAttention):
                    attention.dropout = 0.0
            layers.append(layer)
        return layers

    model = nn.Module()
    model.encoder = stack(nn.TransformerEncoderLayer, "encoder")
    model.decoder = stack(nn.TransformerDecoderLayer, "decoder")
    model.embedding = nn.Embedding(config["vocab_size"], width)
    model.output = nn.Linear(width, config["vocab_size"])
    model.output.weight = nn.init.normal_(model.embedding.weight, std=width**-0.5)
    model.positions = nn.Embedding(config["max_position_embeddings"], width).requires_grad_(False)
    return model


def decode(model: Any, source: Any, inputs: Any, pad: int) -> Any:
    """Return the decoder's output for padded batches."""
    import torch

    def embed(ids: Any) -> Any:
        x = model.embedding(ids) * math.sqrt(model.embedding.embedding_dim)
        return torch.nn.functional.dropout(x + model.positions.weight[: ids.shape[1]], DROPOUT)

    memory, x, padding = embed(source), embed(inputs), source == pad
    for layer in model.encoder:
        memory = layer(memory, src_key_padding_mask=padding)
    causal = torch.nn.Transformer.generate_square_subsequent_mask(inputs.shape[1], inputs.device)
    for layer in model.decoder:
        x = layer(x, memory, tgt_mask=causal, tgt_is_causal=True, memory_key_padding_mask=padding)
    return x


def train_pytorch(args: argparse.Namespace) -> float:
    """Return PyTorch's target tokens a second."""
    import torch

    torch.set_flush_denormal(True)
    config = json.loads((args.peer / "config.json").read_text())
    model, pad = build(config), config["pad_token_id"]
    forward = torch.compile(decode, dynamic=True) if args.compile else decode
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4, betas=(0.9, 0.98), fused=True)

    def padded(rows: list[list[int]]) -> Any:
        longest = max(map(len, rows))
        return torch.tensor([row + [pad] * (longest - len(row)) for row in rows])

    tokens, seconds, compiled = 0, 0.0, torch._dynamo.utils.counters["stats"]
    batches = bucket(read_pairs(args.peer, args.source, args.target), args.batch_tokens)
    for step, batch in enumerate(batches[: args.steps]):
        start, graphs = time.perf_counter(), compiled["unique_graphs"]
        source, target = padded([s for s, _ in batch]), padded([t for _, t in batch])
        inputs, real = padded([[pad, *t[:-1]] for _, t in batch]), target != pad
        decoded = forward(model, source, inputs, pad)[real]
        loss = torch.nn.functional.cross_entropy(
            model.output(decoded), target[real], label_smoothing=SMOOTHING
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step >= UNTIMED_STEPS and compiled["unique_graphs"] == graphs:
            tokens, seconds = tokens + int(real.sum()), seconds + time.perf_counter() - start
    return tokens / seconds


def train_docmt(args: argparse.Namespace, folder: Path) -> tuple[float, float]:
    """Return docmt's target tokens a second and its peak memory."""
    settings = {"batch_tokens": args.batch_tokens, "accumulate": 1, "dropout": DROPOUT}
    command = [args.docmt, "train", "sentence", "--quiet", "--data", args.source, args.target, "--keep-lines"]
    command += ["--from", args.source_language, "--to", args.target_language, "-o", folder]
    command += ["--size", args.size, "--steps", str(args.steps)]
    run = peers.timed(command + [f"--set={key}={value}" for key, value in settings.items()])
    lines = map(json.loads, (folder / "training/log.jsonl").read_text().splitlines())
    steps = [line for line in lines if line["event"] == "step"]
    seconds = steps[-1]["seconds"] - steps[UNTIMED_STEPS - 1]["seconds"]
    return sum(step["tokens"] for step in steps[UNTIMED_STEPS:]) / seconds, run.peak_mib


def main() -> None:
    """Print both toolkits' speed and memory."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt")
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--from", dest="source_language", default="en")
    parser.add_argument("--to", dest="target_language", default="de")
    parser.add_argument("--size", default="tiny")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--batch-tokens", type=int, default=2048)
    parser.add_argument(
        "--compile", action="store_true", help="use torch.compile; steps that compile are not timed"
    )
    parser.add_argument("--peer", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        print(train_pytorch(args))
        return
    with tempfile.TemporaryDirectory() as scratch:
        model, exported = Path(scratch, "model"), Path(scratch, "exported")
        speed, memory = train_docmt(args, model)
        peers.timed([args.docmt, "models", "export", model, "-o", exported])
        peer = peers.timed([sys.executable, *sys.argv, "--peer", exported])
    print(f"{'':8} {'tokens/s':>9} {'peak MiB':>9}")
    print(f"{'docmt':8} {speed:9.0f} {memory:9.0f}")
    print(f"{'PyTorch':8} {float(peer.stdout):9.0f} {peer.peak_mib:9.0f}")
    print(f"{'ratio':8} {speed / float(peer.stdout):9.2f} {memory / peer.peak_mib:9.2f}")


if __name__ == "__main__":
    main()
