"""Write the losses of ten PyTorch training steps on tiny random models of both families.

    python scripts/training_golden.py models/train/testdata

The Marian model is the one that marian_golden.py writes; the T5 models are written here.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path
from typing import Any, TypedDict

import sentencepiece
import torch
import transformers

ROOT = Path(__file__).resolve().parents[1]
MARIAN = "../../testdata/marian/safetensors"
T5_PIECES = 80
STEPS, ACCUMULATE, EXAMPLES = 10, 2, 3
SMOOTHING, CONTEXT_LOSS = 0.1, 0.25
RATE, WARMUP, BETAS, EPSILON, DECAY, CLIP = 0.01, 2, (0.9, 0.98), 1e-6, 0.1, 1.0


class Example(TypedDict):
    """Token ids. The prefix is the target's context."""

    source: list[int]
    prefix: list[int]
    target: list[int]


def write_t5(folder: Path, gated: bool) -> None:
    """Write the original T5, or version 1.1 with its gate and its own output layer."""
    config = transformers.T5Config(
        vocab_size=T5_PIECES,
        d_model=16,
        d_kv=4,
        d_ff=24,
        num_layers=2,
        num_heads=3,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=8,
        feed_forward_proj="gated-gelu" if gated else "relu",
        tie_word_embeddings=not gated,
        decoder_start_token_id=0,
    )
    model = transformers.T5ForConditionalGeneration(config)
    if gated:
        model.lm_head.weight = torch.nn.Parameter(torch.randn(T5_PIECES, 16) / 4)
    with tempfile.TemporaryDirectory() as scratch:
        sentencepiece.SentencePieceTrainer.train(
            input=str(ROOT / "examples/lighthouse.txt"),
            model_prefix=f"{scratch}/spiece",
            vocab_size=T5_PIECES,
            normalization_rule_name="identity",
            pad_id=0,
            eos_id=1,
            unk_id=2,
            bos_id=-1,
            minloglevel=2,
        )
        model.save_pretrained(folder)
        (folder / "spiece.model").write_bytes(Path(scratch, "spiece.model").read_bytes())
    (folder / "tokenizer_config.json").write_text(json.dumps({"extra_ids": 0}))
    (folder / "generation_config.json").unlink()


def draw_batches() -> list[list[Example]]:
    """Return one step's batches, which every step repeats so that the loss falls far."""

    def ids(fewest: int, most: int) -> list[int]:
        return [random.randrange(3, T5_PIECES) for _ in range(random.randint(fewest, most))]

    return [
        [Example(source=ids(1, 12), prefix=ids(0, 4), target=ids(1, 10)) for _ in range(EXAMPLES)]
        for _ in range(ACCUMULATE)
    ]


def weighted_losses(model: Any, example: Example) -> tuple[Any, Any]:
    """Return an example's summed loss, and the sum of its tokens' weights."""
    labels = example["prefix"] + example["target"]
    inputs = [model.config.decoder_start_token_id, *labels[:-1]]
    logits = model(torch.tensor([example["source"]]), decoder_input_ids=torch.tensor([inputs])).logits[0]
    if model.config.model_type == "marian":
        logits = logits[:, :-1]  # the last token is padding, which Marian never predicts
    losses = torch.nn.functional.cross_entropy(
        logits, torch.tensor(labels), label_smoothing=SMOOTHING, reduction="none"
    )
    weights = torch.tensor([CONTEXT_LOSS] * len(example["prefix"]) + [1.0] * len(example["target"]))
    return losses @ weights, weights.sum()


def train(folder: Path, batches: list[list[Example]]) -> list[dict[str, float]]:
    """Return each step's loss and gradient norm, without dropout."""
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    embedding = model.get_input_embeddings().weight
    weights = [w for name, w in model.named_parameters() if "embed_positions" not in name]
    if model.config.model_type == "marian":
        weights.append(model.final_logits_bias.requires_grad_())
    linear = {id(m.weight) for m in model.modules() if isinstance(m, torch.nn.Linear)} - {id(embedding)}
    groups = [
        {"params": [w for w in weights if id(w) in linear], "weight_decay": DECAY},
        {"params": [w for w in weights if id(w) not in linear], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, lr=RATE, betas=BETAS, eps=EPSILON)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda n: min(1, (n + 1) / WARMUP) * (1 - n / STEPS)
    )
    steps = []
    for _ in range(STEPS):
        sums = [weighted_losses(model, example) for batch in batches for example in batch]
        loss: torch.Tensor = sum(s[0] for s in sums) / sum(s[1] for s in sums)
        optimizer.zero_grad()
        loss.backward()
        embedding.grad[model.config.decoder_start_token_id] = 0
        norm = torch.nn.utils.clip_grad_norm_(weights, CLIP)
        optimizer.step()
        schedule.step()
        steps.append({"loss": loss.item(), "gradient_norm": norm.item()})
    return steps


def main() -> None:
    """Write the T5 models and pytorch.json."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    random.seed(1)
    torch.manual_seed(1)
    write_t5(output / "t5", gated=False)
    write_t5(output / "t5-gated", gated=True)
    batches = draw_batches()
    steps = {name: train(output / name, batches) for name in (MARIAN, "t5", "t5-gated")}
    (output / "pytorch.json").write_text(json.dumps({"batches": batches, "steps": steps}) + "\n")


if __name__ == "__main__":
    main()
