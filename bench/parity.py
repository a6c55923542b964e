"""Compare docmt's float32 greedy translations with those of transformers, line by line.

python bench/parity.py bin/docmt
"""

import argparse
import tempfile
from pathlib import Path

import peers
import torch
import transformers
from translate import NTREX, NTREX_FILES, read_lines, write_lines

MODELS = {"google-t5/t5-small": ("en", "de"), "google/flan-t5-small": ("de", "en")}
BATCH = 16


@torch.inference_mode()
def translate(name: str, prefix: str, lines: list[str]) -> list[str]:
    """Translate with transformers, under docmt's limit on length."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32)
    order = sorted(range(len(lines)), key=lambda i: len(lines[i]))
    results = [""] * len(lines)
    for start in range(0, len(order), BATCH):
        chosen = order[start : start + BATCH]
        limits = [5 * len(tokenizer.tokenize(lines[i])) // 2 + 16 for i in chosen]
        batch = tokenizer([prefix + lines[i] for i in chosen], padding=True, return_tensors="pt")
        outputs = model.generate(**batch, num_beams=1, do_sample=False, max_new_tokens=max(limits))
        for i, limit, output in zip(chosen, limits, outputs, strict=True):
            results[i] = tokenizer.decode(
                output[1 : 1 + limit], skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
    return results


def main() -> None:
    """Print the share of identical lines for each model, and the lines that differ."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt", help="the docmt binary")
    parser.add_argument("--ntrex", type=Path, default=NTREX, help="the folder of the NTREX files")
    parser.add_argument("--lines", type=int, default=300)
    args = parser.parse_args()
    for name, (source, target) in MODELS.items():
        lines = read_lines(args.ntrex / f"newstest2019-{NTREX_FILES[source]}.txt", 1)[: args.lines]
        command = [args.docmt, "translate", "--quiet", "--lines", "--raw", "--beam", "1"]
        command += ["--precision", "float32", "--model", name, "--from", source, "--to", target]
        with tempfile.TemporaryDirectory() as scratch:
            ours = peers.timed(command, stdin=write_lines(Path(scratch) / "source", lines)).stdout
        theirs = translate(name, peers.t5_prefix(source, target), lines)
        different = [(a, b) for a, b in zip(ours.splitlines(), theirs, strict=True) if a != b]
        for a, b in different:
            print(f"  docmt:        {a}\n  transformers: {b}")
        print(f"{name}: {len(lines) - len(different)} of {len(lines)} lines identical")


if __name__ == "__main__":
    main()
