"""Time `docmt eval suite` on ContraPro against CTranslate2's score_batch, both in int8.

    python bench/scoring.py ./docmt contrapro --every 8

Both score the lines that docmt exports, without context, and both are timed as whole
processes. CTranslate2 runs with the fastest of several settings, tried first on a sample.
"""

import argparse
import itertools
import json
import os
import sys
import tempfile
import time
from dataclasses import astuple, dataclass
from pathlib import Path

import peers

SAMPLE_LINES = 300


@dataclass(frozen=True)
class Settings:
    """How CTranslate2 divides the work."""

    inter_threads: int
    intra_threads: int
    batch_tokens: int


@dataclass(frozen=True)
class Job:
    """The files that CTranslate2 reads."""

    model: Path
    subwords: Path
    source: Path
    target: Path


def score(job: Job, settings: Settings, limit: int | None = None) -> tuple[list[float], float]:
    """Return the cost of each line, and the seconds that score_batch alone took."""
    import ctranslate2
    import sentencepiece

    subwords = sentencepiece.SentencePieceProcessor(model_file=str(job.subwords))

    def encode(path: Path, prefix: str = "") -> list[list[str]]:
        lines = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")[:limit]
        return list(subwords.encode([prefix + line for line in lines], out_type=str))

    translator = ctranslate2.Translator(
        str(job.model),
        compute_type="int8",
        inter_threads=settings.inter_threads,
        intra_threads=settings.intra_threads,
    )
    # score_batch ends each target itself.
    sources = [[*pieces, "</s>"] for pieces in encode(job.source, peers.t5_prefix("en", "de"))]
    targets = encode(job.target)
    start = time.perf_counter()
    results = translator.score_batch(
        sources, targets, max_batch_size=settings.batch_tokens, batch_type="tokens"
    )
    return [-sum(result.log_probs) for result in results], time.perf_counter() - start


def run_peer(job: Job, settings: Settings, limit: int | None = None) -> peers.Run:
    """Score in a new process, which prints the result of score as JSON."""
    request = {"job": list(map(str, astuple(job))), "settings": astuple(settings), "limit": limit}
    return peers.timed([sys.executable, __file__, "--peer", json.dumps(request)])


def serve_peer(text: str) -> None:
    """Be the process that run_peer starts."""
    request = json.loads(text)
    job = Job(*map(Path, request["job"]))
    json.dump(score(job, Settings(*request["settings"]), request["limit"]), sys.stdout)


def fastest_settings(job: Job, threads: int) -> Settings:
    """Try each way to split the threads with each batch size."""
    seconds: dict[Settings, float] = {}
    splits = sorted({(threads, 1), (1, threads)})
    for split, tokens in itertools.product(splits, (64, 128, 256, 512)):
        settings = Settings(*split, tokens)
        _, seconds[settings] = json.loads(run_peer(job, settings, SAMPLE_LINES).stdout)
        print(f"{settings}: {seconds[settings]:.2f} s", file=sys.stderr)
    return min(seconds, key=seconds.__getitem__)


def print_row(name: str, run: peers.Run, results: str) -> None:
    """Print a process's cost beside the accuracy in docmt's JSON results."""
    result = json.loads(results)[0]
    print(
        f"{name:12} {run.seconds:6.1f} s {run.peak_mib:6.0f} MiB"
        f"  {result['correct']} of {result['items']} right ({result['accuracy']:.1f}%)"
    )


def compare(args: argparse.Namespace, scratch: Path) -> None:
    """Run both toolkits and print the table."""
    suite = [args.docmt, "eval", "suite", args.suite, "--every", str(args.every), "--quiet"]
    peers.timed([*suite, "--export", scratch])
    job = Job(
        peers.ctranslate2_model(args.model),
        peers.model_file(args.model, "spiece.model"),
        scratch / "contrapro.src",
        scratch / "contrapro.trg",
    )
    settings = Settings(*args.settings) if args.settings else fastest_settings(job, args.threads)
    print(f"CTranslate2 runs with {settings}")

    theirs = run_peer(job, settings)
    costs, _ = json.loads(theirs.stdout)
    scores = scratch / "scores"
    scores.write_text("".join(f"{cost}\n" for cost in costs))
    print_row("CTranslate2", theirs, peers.timed([*suite, "--scores", scores, "--json"]).stdout)

    system = ["--model", args.model, "--context", "none", "--precision", "int8"]
    ours = peers.timed([*suite, *system, "--threads", str(args.threads), "--json"])
    print_row("docmt", ours, ours.stdout)
    print(f"docmt is {theirs.seconds / ours.seconds:.2f} times as fast")


def main() -> None:
    """Read the arguments and compare."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt", help="the docmt binary")
    parser.add_argument("suite", help="contrapro, or the path of contrapro.text.en")
    parser.add_argument("--every", type=int, default=1, help="take every Nth item")
    parser.add_argument("--model", default="google-t5/t5-small", help="a model of the T5 family")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument(
        "--settings",
        type=int,
        nargs=3,
        metavar=("INTER", "INTRA", "TOKENS"),
        help="CTranslate2's threads and batch size, in place of trying several",
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(args, Path(scratch))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        serve_peer(sys.argv[2])
    else:
        main()
