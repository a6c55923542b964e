"""Measure `docmt align` on the words of a parallel corpus whose translations are beyond doubt.

python bench/alignment.py CORPUS.tsv.gz [--lines N] [--docmt PATH] [flags of docmt align]

Two words of a line belong together if they are spelled alike, or if the whole corpus pairs them by
the Dice coefficient, and neither has a rival in that line.
"""

import argparse
import functools
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from terms import Pair, read_pairs

Likeness = Callable[[str, str], float]


def fields(text: str) -> list[str]:
    """Return the words as Pharaoh numbers them, without case or punctuation."""
    return [re.sub(r"\W", "", field.lower()) for field in text.split()]


def likeness_in(pairs: list[Pair]) -> Likeness:
    lines: list[dict[str, set[int]]] = [defaultdict(set), defaultdict(set)]
    for number, pair in enumerate(pairs):
        for side, text in zip(lines, pair, strict=True):
            for word in fields(text):
                side[word].add(number)

    @functools.cache
    def likeness(source: str, target: str) -> float:
        if source == target and (len(source) > 3 or source.isdigit()):
            return 1
        left, right = lines[0][source], lines[1][target]
        both = len(left & right)
        return 2 * both / (len(left) + len(right)) if source and target and both >= 4 else 0

    return likeness


def sure_links(sources: list[str], targets: list[str], likeness: Likeness) -> Iterator[tuple[int, int]]:
    table = [[likeness(source, target) for target in targets] for source in sources]
    for i, row in enumerate(table):
        best, j = max((value, j) for j, value in enumerate(row))
        line_and_column = row + [other[j] for other in table]
        if best >= 0.3 and sum(value > 0.7 * best for value in line_and_column) == 2:
            yield i, j


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--lines", type=int, default=100)
    parser.add_argument("--docmt", default="docmt")
    args, flags = parser.parse_known_args()
    everything = read_pairs(args.corpus)
    likeness = likeness_in(everything)
    pairs = random.Random(1).sample([p for p in everything if 6 <= len(p[0].split()) <= 32], args.lines)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("source", "target")]
        for side, path in enumerate(paths):
            path.write_text("".join(pair[side] + "\n" for pair in pairs), encoding="utf-8")
        output = subprocess.check_output([args.docmt, "align", *paths, *flags], encoding="utf-8")

    total, found, diagonal = Counter[str](), Counter[str](), Counter[str]()
    for (source, target), line in zip(pairs, output.splitlines(), strict=True):
        sources, targets = fields(source), fields(target)
        for i, j in sure_links(sources, targets, likeness):
            kind = "spelled alike" if sources[i] == targets[j] else "translated"
            total[kind] += 1
            found[kind] += f"{i}-{j}" in line.split()
            diagonal[kind] += i == int((j + 0.5) * len(sources) / len(targets))
    for kind, count in sorted(total.items()):
        print(f"{kind}: {found[kind]} of {count} found; by position alone, {diagonal[kind]}")


if __name__ == "__main__":
    main()
