"""Check that a model and its Marian export give the same translations in three toolkits.

    python scripts/check_export.py ./docmt my-model sentences.txt

All search greedily in float32, since each toolkit ends a beam search by rules of its own.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import ctranslate2
import transformers


def with_docmt(docmt: str, model: Path, lines: list[str]) -> list[str]:
    """Translate with docmt, without its sentence splitter and guards."""
    command: list[str | Path] = [
        docmt,
        "translate",
        "-q",
        "--model",
        model,
        "--raw",
        "--beam=1",
        "--precision=float32",
    ]
    done = subprocess.run(
        command, input="\n".join(lines), stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return done.stdout.splitlines()


def with_transformers(model: Path, lines: list[str]) -> list[str]:
    """Translate with transformers."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(model)
    ids = network.generate(**tokenizer(lines, padding=True, return_tensors="pt"), num_beams=1)
    return list(tokenizer.batch_decode(ids, skip_special_tokens=True))


def with_ctranslate2(model: Path, lines: list[str]) -> list[str]:
    """Convert the model and translate with CTranslate2."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    converted = ctranslate2.converters.TransformersConverter(str(model)).convert(f"{model}-ct2")
    pieces = [tokenizer.convert_ids_to_tokens(tokenizer.encode(line)) for line in lines]
    results = ctranslate2.Translator(converted).translate_batch(pieces, beam_size=1)
    ids = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
    return list(tokenizer.batch_decode(ids, skip_special_tokens=True))


def main() -> None:
    """Print how many translations equal those of the original, and fail unless all do."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt")
    parser.add_argument("model", type=Path)
    parser.add_argument("sentences", type=Path)
    args = parser.parse_args()
    lines = [line for line in args.sentences.read_text(encoding="utf-8").splitlines() if line.strip()]
    original = with_docmt(args.docmt, args.model, lines)
    with tempfile.TemporaryDirectory() as scratch:
        exported = Path(scratch, "marian")
        subprocess.run([args.docmt, "models", "export", args.model, "-o", exported], check=True)
        outputs = {
            "docmt": with_docmt(args.docmt, exported, lines),
            "transformers": with_transformers(exported, lines),
            "CTranslate2": with_ctranslate2(exported, lines),
        }
    for name, output in outputs.items():
        different = [pair for pair in zip(original, output, strict=True) if pair[0] != pair[1]]
        print(f"{name}: {len(lines) - len(different)} of {len(lines)} the same", *different[:3], sep="\n  ")
    sys.exit(any(output != original for output in outputs.values()))


if __name__ == "__main__":
    main()
