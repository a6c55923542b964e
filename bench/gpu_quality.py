"""Check that docmt trains and translates on the GPU as it does on the CPU in float32.

    python bench/gpu_quality.py ./docmt multi30k

The folder holds train and val, in .en.gz and .de.gz. A run's first losses must follow the CPU's.
Then a model in Marian's layout and one in T5's are trained on the GPU, and each must get the same
chrF on either device.
"""

import argparse
import gzip
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import peers

LOSS_SHARE, CHRF_POINTS = 0.01, 0.2
# Two models that have learnt nothing would agree too.
LEAST_CHRF = 30


@dataclass(frozen=True)
class Check:
    """The program, its data, and a folder for what it makes."""

    docmt: str
    data: Path
    scratch: Path
    short: bool

    def run(self, *arguments: str | Path) -> str:
        """Run docmt, and return what it printed."""
        return peers.timed([self.docmt, *arguments]).stdout

    def text(self, name: str, lines: int | None = None) -> Path:
        """Return one of the data's files, or its first lines, unpacked."""
        path = self.scratch / name
        with gzip.open(self.data / f"{name}.gz", "rt", encoding="utf-8") as packed:
            path.write_text("".join(packed.readlines()[:lines]), encoding="utf-8")
        return path

    def train(self, name: str, device: str, steps: int, *flags: str | Path) -> Path:
        """Train a model, and return its folder."""
        model = self.scratch / name
        command: list[str | Path] = ["train", "sentence", "--data", self.scratch / "train", "-o", model]
        command += ["--from=en", "--to=de", f"--device={device}", "--threads=4", *flags]
        command += ["--steps=2", "--set=batch_tokens=96"] if self.short else [f"--steps={steps}"]
        self.run(*command)
        return model

    def losses(self) -> bool:
        """Compare the first steps of one run on both devices."""
        runs = []
        for device in ("cpu", "cuda"):
            model = self.train(f"losses-{device}", device, 60, "--size=tiny", "--set=optimizer.warmup=200")
            log = map(json.loads, (model / "training/log.jsonl").read_text().splitlines())
            runs.append([line["loss"] for line in log if line["event"] == "step"])
        apart = max(abs(gpu / cpu - 1) for cpu, gpu in zip(*runs, strict=True))
        print(f"loss at the end: {runs[1][-1]:.4f}, CPU {runs[0][-1]:.4f}; at most {apart:.3%} apart")
        return bool(apart <= LOSS_SHARE)

    def chrf(self, name: str, *flags: str | Path) -> bool:
        """Train a model on the GPU, and compare its translations on both devices."""
        settings = {"learning_rate": 0.001, "warmup": 400}
        model = self.train(
            name, "cuda", 2000, *flags, *(f"--set=optimizer.{k}={v}" for k, v in settings.items())
        )
        scores = []
        for device, precision in (("cpu", "float32"), ("cuda", "bfloat16")):
            output = self.scratch / f"{name}.{device}.txt"
            command: list[str | Path] = [
                "translate",
                self.scratch / "val.en",
                "--lines",
                "--raw",
                "-o",
                output,
            ]
            command += ["--model", model, "--from=en", "--to=de", "--threads=4"]
            self.run(*command, f"--device={device}", f"--precision={precision}")
            report = self.run("eval", "metrics", output, "--ref", self.scratch / "val.de", "--json")
            scores.append(json.loads(report)[0]["chrf"])
        print(f"chrF of {name}: {scores[1]:.2f}, CPU {scores[0]:.2f}")
        return bool(abs(scores[0] - scores[1]) <= CHRF_POINTS and (self.short or scores[0] >= LEAST_CHRF))

    def untrained_t5(self) -> Path:
        """Return a small model in the layout of T5 v1.1, which docmt trains only from a base."""
        import sentencepiece
        import transformers

        folder = self.scratch / "untrained-t5"
        pieces, width, layers = (200, 32, 1) if self.short else (6000, 256, 3)
        config = transformers.T5Config(
            vocab_size=pieces + 100,  # T5's tokenizer adds its sentinels
            d_model=width,
            d_kv=64,
            num_heads=max(width // 64, 1),
            d_ff=2 * width,
            num_layers=layers,
            feed_forward_proj="gated-gelu",
            decoder_start_token_id=0,
        )
        transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
        sentencepiece.SentencePieceTrainer.train(
            input=[self.scratch / "train.en", self.scratch / "train.de"],
            model_prefix=folder / "spiece",
            vocab_size=pieces,
            character_coverage=1,
            pad_id=0,
            eos_id=1,
            unk_id=2,
            bos_id=-1,
            minloglevel=2,
        )
        return folder


def main() -> None:
    """Print each comparison, and fail if one is out of bounds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt")
    parser.add_argument("data", type=Path)
    parser.add_argument("--short", action="store_true", help="two steps and one sentence, to try the script")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        check = Check(args.docmt, args.data, Path(scratch), args.short)
        for side in ("en", "de"):
            check.text(f"train.{side}", 100 if args.short else None)
            check.text(f"val.{side}", 1 if args.short else None)
        size = "--size=tiny" if args.short else "--size=small"
        results = [
            pool.submit(check.losses),
            pool.submit(check.chrf, "marian", size, "--set=model.activation=swish"),
            pool.submit(lambda: check.chrf("t5", "--base", check.untrained_t5())),
        ]
        passed = [result.result() for result in results]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
