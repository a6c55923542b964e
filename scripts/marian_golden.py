"""Write seeded random Marian checkpoints, each with what transformers computes from it.

    python scripts/marian_golden.py models/testdata/marian
    python scripts/marian_golden.py /tmp/marian --tokenizer ../shared/data/opus-mt-tokenizer

The first form writes the tiny checkpoints that the tests keep. The second writes them at the
size of OPUS-MT base, for `go test ./models -run Marian -args -marian /tmp/marian`.
"""

import argparse
import io
import json
import shutil
from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers

STORY = Path(__file__).resolve().parents[1] / "examples/lighthouse.txt"
PAIRS = [
    ("The lamp was out again, and nobody knew why.", "She climbed the stairs."),
    ("Yes.", "He had left the door open, as he always did in the summer."),
]
KEPT_COLUMNS = 24
GREEDY_TOKENS = 12


def learn_tokenizer(folder: Path, separate: bool) -> None:
    """Write a small tokenizer whose vocab.json numbers the pieces unlike SentencePiece does."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        input=str(STORY),
        model_writer=model,
        vocab_size=120,
        normalization_rule_name="identity",
        character_coverage=1.0,
        minloglevel=2,
    )
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    names = sorted(pieces.id_to_piece(i) for i in range(3, pieces.get_piece_size()))
    for side in ("source", "target"):
        (folder / f"{side}.spm").write_bytes(model.getvalue())
    vocabularies = {"vocab.json": names, "target_vocab.json": names[::-1]}
    for name, own in list(vocabularies.items())[: 1 + separate]:
        numbered = {piece: i for i, piece in enumerate(["</s>", "<unk>", *own, "<pad>"])}
        (folder / name).write_text(json.dumps(numbered), encoding="utf-8")


def open_tokenizer(folder: Path, real: Path | None, separate: bool) -> Any:
    """Put tokenizer files in folder, and load them."""
    if real is None:
        learn_tokenizer(folder, separate)
    else:
        for name in ("source.spm", "target.spm", "vocab.json"):
            shutil.copyfile(real / name, folder / name)
        if separate:
            shutil.copyfile(real / "vocab.json", folder / "target_vocab.json")
    (folder / "tokenizer_config.json").write_text(json.dumps({"separate_vocabs": separate}))
    return transformers.MarianTokenizer.from_pretrained(folder)


def random_model(tokenizer: Any, base_size: bool, **options: Any) -> Any:
    """Return a model in which every weight matters, the biases and gains too."""
    width, layers, heads = (512, 6, 8) if base_size else (16, 2, 2)
    sizes = {"layers": layers, "attention_heads": heads, "ffn_dim": 4 * width if base_size else 24}
    config = transformers.MarianConfig(
        vocab_size=len(tokenizer.encoder),
        d_model=width,
        max_position_embeddings=128,
        scale_embedding=True,
        pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
        forced_eos_token_id=None,
        **{f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()},
        **options,
    )
    model = transformers.MarianMTModel(config).eval()
    for name, tensor in model.state_dict().items():
        if "embed_positions" not in name:
            tensor.normal_(mean=float(name.endswith("norm.weight")), std=width**-0.5)
            tensor.copy_(tensor.half())  # so that a float16 file holds the same model
    return model


def expectations(model: Any, tokenizer: Any) -> list[dict[str, Any]]:
    """Return token ids, a sample of the logits, the score and the greedy output of each pair."""
    pad, results = tokenizer.pad_token_id, []
    for source, target in PAIRS:
        batch = tokenizer(source, text_target=target, return_tensors="pt")
        logits = model(**batch).logits[0]
        stride = logits.shape[1] // KEPT_COLUMNS
        masked = logits.index_fill(1, torch.tensor(pad), -torch.inf).log_softmax(1)
        greedy = model.generate(
            batch["input_ids"], num_beams=1, max_new_tokens=GREEDY_TOKENS, bad_words_ids=[[pad]]
        )
        results.append(
            {
                "source": source,
                "target": target,
                "stride": stride,
                "logits": [round(v, 5) for v in logits[:, ::stride].flatten().tolist()],
                "score": masked.gather(1, batch["labels"].T).sum().item(),
                "greedy": [t for t in greedy[0, 1:].tolist() if t != tokenizer.eos_token_id],
            }
        )
    return results


def save_pickled(model: Any, folder: Path, legacy: bool) -> None:
    """Save as older releases did. The oldest used float16, and had fewer options."""
    config = model.config.to_dict()
    if legacy:
        del config["decoder_vocab_size"], config["share_encoder_decoder_embeddings"]
        model.half()
    (folder / "config.json").write_text(json.dumps(config))
    torch.save(model.state_dict(), folder / "pytorch_model.bin", _use_new_zipfile_serialization=not legacy)


@torch.no_grad()
def main() -> None:
    """Write one checkpoint for each way in which OPUS-MT models are stored."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--tokenizer", type=Path, help="the folder of a real OPUS-MT tokenizer")
    args = parser.parse_args()
    torch.manual_seed(1)
    for name, activation in (("safetensors", "swish"), ("legacy-half", "relu"), ("zip-separate", "gelu")):
        folder, separate = args.output / name, name == "zip-separate"
        folder.mkdir(parents=True, exist_ok=True)
        tokenizer = open_tokenizer(folder, args.tokenizer, separate)
        model = random_model(
            tokenizer,
            args.tokenizer is not None,
            activation_function=activation,
            share_encoder_decoder_embeddings=not separate,
        )
        (folder / "expected.json").write_text(json.dumps(expectations(model, tokenizer)))
        if name == "safetensors":
            model.save_pretrained(folder)
        else:
            save_pickled(model, folder, legacy=not separate)


if __name__ == "__main__":
    main()
