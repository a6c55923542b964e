"""Time `docmt eval combine --method mbr` beside the same choice made with fastchrf, and compare them.

python bench/combine.py DOCMT HYP...
"""

import argparse
import sys
from pathlib import Path

from peers import timed


def choose(paths: list[Path]) -> None:
    """Print for each segment the output with the highest mean chrF against all of them."""
    from fastchrf import pairwise_chrf

    outputs = [path.read_text(encoding="utf-8").rstrip("\n").split("\n") for path in paths]
    segments = [[text.strip() for text in texts] for texts in zip(*outputs, strict=True)]
    for texts, scores in zip(segments, pairwise_chrf(segments, segments), strict=True):
        totals = [sum(row) for row in scores]
        print(texts[totals.index(max(totals))])


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt")
    parser.add_argument("hypotheses", type=Path, nargs="+")
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.as_peer:
        choose(args.hypotheses)
        return
    runs = {
        "fastchrf": timed([sys.executable, __file__, args.docmt, *args.hypotheses, "--as-peer"]),
        "docmt, mbr": timed([args.docmt, "eval", "combine", *args.hypotheses, "--method", "mbr"]),
        "docmt, network": timed([args.docmt, "eval", "combine", *args.hypotheses]),
    }
    expected = runs["fastchrf"].stdout.split("\n")[:-1]
    print("| | Processor time | Segments as fastchrf's |\n| --- | --- | --- |")
    for name, run in runs.items():
        same = sum(a == b for a, b in zip(run.stdout.split("\n")[:-1], expected, strict=True))
        print(f"| {name} | {run.cpu_seconds:.2f} s | {same} of {len(expected)} |")


if __name__ == "__main__":
    main()
