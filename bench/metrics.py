"""Time `docmt eval metrics` beside sacreBLEU, each as a whole process, and check that they agree.

python bench/metrics.py HYP --ref REF [--docmt PATH] [--runs N]
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from peers import Run, timed

METRIC_SETS = [["bleu"], ["chrf"], ["ter"], ["bleu", "chrf", "ter"]]
SLOW_SECONDS = 3  # a run this long is steady enough to stand alone


def fastest(command: Sequence[str | Path], runs: int) -> Run:
    """Return the fastest of several runs."""
    results = [timed(command)]
    if results[0].seconds < SLOW_SECONDS:
        results += [timed(command) for _ in range(runs - 1)]
    return min(results, key=lambda run: run.seconds)


def compare(args: argparse.Namespace, metrics: list[str]) -> bool:
    """Print one row of the table, and return whether the scores are equal to 4 decimals."""
    command = [args.docmt, "eval", "metrics", args.hypothesis, "--ref", args.ref, "--json"]
    ours = fastest([*command, "--metrics", ",".join(metrics)], args.runs)
    peer = [sys.executable, "-m", "sacrebleu", args.ref, "--input", args.hypothesis, "--quiet"]
    theirs = fastest([*peer, "--score-only", "--width", "4", "--metrics", *metrics], args.runs)

    expected = json.loads(theirs.stdout)
    scores = [round(json.loads(ours.stdout)[0][metric], 4) for metric in metrics]
    equal = scores == (expected if len(metrics) > 1 else [expected])
    cells = [
        ", ".join(metrics),
        f"{theirs.seconds:.2f} s, {theirs.peak_mib:.0f} MiB",
        f"{ours.seconds:.3f} s, {ours.peak_mib:.0f} MiB",
        f"{theirs.seconds / ours.seconds:.0f}x",
        "yes" if equal else f"no: {scores} against {expected}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return equal


def main() -> None:
    """Print the table, and fail if any score differs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hypothesis", type=Path)
    parser.add_argument("--ref", type=Path, required=True)
    parser.add_argument("--docmt", default="docmt")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    print("| Metrics | sacreBLEU | docmt | Speed-up | Equal |\n| --- | --- | --- | --- | --- |")
    agreed = [compare(args, metrics) for metrics in METRIC_SETS]
    sys.exit(not all(agreed))


if __name__ == "__main__":
    main()
