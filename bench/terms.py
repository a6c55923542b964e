"""Measure --glossary on a parallel corpus, with the terms that its own translators used.

python bench/terms.py CORPUS.tsv.gz [--lines N] [--docmt PATH] [flags of docmt translate]

A term is an English noun with the word that most often stands beside it in the translations. The
sample is the first short lines that have a term on both sides.
"""

import argparse
import gzip
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from sacrebleu.metrics.chrf import CHRF

Pair = tuple[str, str]


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text)


def read_pairs(path: Path) -> list[Pair]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = (line.rstrip("\n").split("\t") for line in file)
        return [(row[0], row[1]) for row in rows if len(row) == 2]


def find_terms(pairs: list[Pair]) -> dict[str, str]:
    """Pair each noun with its best match by the Dice coefficient, where that is clear."""
    nouns = Counter(n for s, _ in pairs for n in re.findall(r"\ban? ([a-z]{4,})(?:[.,]| of| to| in)", s))
    in_source, in_target = Counter[str](), Counter[str]()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for source, target in pairs:
        targets = sorted({w for w in words(target) if len(w) > 3})
        in_target.update(targets)
        for noun in sorted(nouns.keys() & words(source.lower())):
            in_source[noun] += 1
            together[noun].update(targets)
    terms = {}
    for noun, counts in together.items():
        dice, best = max((2 * n / (in_source[noun] + in_target[w]), w) for w, n in counts.items())
        if dice >= 0.4 and counts[best] >= 4:
            terms[noun] = best
    return terms


def form_of(term: str, text: str) -> tuple[str, str] | None:
    """Return the first form of term in text, after the word before it."""
    found = ["", *words(text.lower())]
    root = term.lower().rstrip("аеиоыьяй")
    for before, word in pairwise(found):
        if word.startswith(root) and len(word) <= len(root) + 3:
            return before, word
    return None


def terms_in(pair: Pair, terms: dict[str, str]) -> list[str]:
    singulars = {form for w in words(pair[0].lower()) for form in (w, w.removesuffix("s"))}
    return [terms[n] for n in sorted(singulars & terms.keys()) if form_of(terms[n], pair[1])]


def sample(pairs: list[Pair], terms: dict[str, str], lines: int) -> list[Pair]:
    """Take each term at most twice, so that common ones do not decide the result."""
    chosen, seen = [], Counter[str]()
    for pair in pairs:
        used = terms_in(pair, terms)
        if 5 <= len(pair[0].split()) <= 22 and any(seen[term] < 2 for term in used):
            chosen.append(pair)
            seen.update(used)
    return chosen[:lines]


def report(name: str, pairs: list[Pair], terms: dict[str, str], output: list[str]) -> None:
    counts = Counter[str]()
    for pair, line in zip(pairs, output, strict=True):
        for term in terms_in(pair, terms):
            want, got = form_of(term, pair[1]), form_of(term, line)
            assert want is not None
            inflected = want[1] != term.lower()
            counts.update(uses=1, inflected=inflected, present=term.lower()[:-1] in line.lower())
            if got:
                counts.update(
                    form=got[1] == want[1],
                    ending=inflected and got[1] == want[1],
                    before=got[0] == want[0],
                )
    chrf = CHRF().corpus_score(output, [[target for _, target in pairs]]).score
    print(
        f"{name}: of {counts['uses']} uses, {counts['present']} have the term,",
        f"{counts['form']} the reference's form and {counts['before']} its word before;",
        f"{counts['ending']} of {counts['inflected']} inflected ones match; chrF {chrf:.1f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus", type=Path, help="gzipped TSV, English first")
    parser.add_argument("--lines", type=int, default=100)
    parser.add_argument("--docmt", default="docmt")
    args, flags = parser.parse_known_args()
    everything = read_pairs(args.corpus)
    terms = find_terms(everything)
    pairs = sample(everything, terms, args.lines)
    print(f"{len(terms)} terms, {len(pairs)} lines")
    with tempfile.TemporaryDirectory() as folder:
        glossary = Path(folder, "terms.csv")
        glossary.write_text("".join(f"{s},{t}\n" for s, t in terms.items()), encoding="utf-8")
        for name, extra in (("plain", []), ("glossary", ["--glossary", str(glossary)])):
            command = [args.docmt, "translate", "--lines", *flags, *extra]
            source = "\n\n".join(source for source, _ in pairs)
            output = subprocess.check_output(command, input=source, encoding="utf-8")
            report(name, pairs, terms, output.splitlines()[::2])


if __name__ == "__main__":
    main()
