"""Time `docmt corpus clean` and `select` beside OpusFilter, each as a whole process.

python bench/corpus.py DOCMT --wanted PREFIX --other FILE.tsv.gz --sample PREFIX

The pool mixes the wanted corpus (PREFIX.en.gz and PREFIX.de.gz) with the other. Both tools keep as
many pairs as the wanted corpus has, by Moore-Lewis on both sides with word trigrams.
"""

import argparse
import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

from peers import Run, timed

LANGUAGES = ("en", "de")
Pair = tuple[str, ...]
Step = dict[str, object]


def read_lines(path: Path) -> list[str]:
    """Return the lines of a gzipped file, trimmed."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [line.strip() for line in file]


def read_pairs(prefix: Path) -> list[Pair]:
    """Return the pairs of two gzipped files."""
    return list(zip(*(read_lines(Path(f"{prefix}.{code}.gz")) for code in LANGUAGES), strict=True))


def files(name: str) -> list[str]:
    """Return the names of a corpus's two files."""
    return [f"{name}.{code}" for code in LANGUAGES]


def save(folder: Path, name: str, pairs: list[Pair]) -> None:
    """Write pairs as two files."""
    for side, file in enumerate(files(name)):
        (folder / file).write_text("".join(pair[side] + "\n" for pair in pairs), encoding="utf-8")


def opusfilter(folder: Path, steps: list[tuple[str, Step]]) -> Run:
    """Run OpusFilter's command, whose YAML settings may be written as JSON."""
    listed = [{"type": kind, "parameters": parameters} for kind, parameters in steps]
    settings = folder / "settings.yaml"
    settings.write_text(json.dumps({"common": {"output_directory": str(folder)}, "steps": listed}))
    return timed([Path(sys.executable).with_name("opusfilter"), settings], env={"TQDM_DISABLE": "1"})


def cleaning_steps() -> list[tuple[str, Step]]:
    """Return the nearest that OpusFilter has to docmt's three checks."""
    filters = [{"LengthRatioFilter": {"unit": "char"}}, {"SimilarityFilter": {"threshold": 1}}]
    return [
        ("remove_duplicates", {"inputs": files("pool"), "outputs": files("distinct")}),
        ("filter", {"inputs": files("distinct"), "outputs": files("cleaned"), "filters": filters}),
    ]


def selection_steps() -> list[tuple[str, Step]]:
    """Return the steps that train four models and score the pool. Sorting is left out of the time."""
    words = {"segmentation": {"type": "none"}, "wb": ""}
    steps: list[tuple[str, Step]] = [
        ("train_ngram", {"data": file, "model": f"{file}.arpa", "parameters": {"norder": 3, **words}})
        for file in files("sample") + files("general")
    ]
    models = {
        key: [{"filename": f"{file}.arpa", "include_unks": True, **words} for file in files(name)]
        for key, name in (("id_lm_params", "sample"), ("nd_lm_params", "general"))
    }
    filters = [{"CrossEntropyDifferenceFilter": models}]
    return [*steps, ("score", {"inputs": files("pool"), "output": "scores.jsonl", "filters": filters})]


def found_share(scores: list[float], wanted: int) -> str:
    """Say how many of the best-scored pairs are wanted ones, which come first in the pool."""
    order = list(range(len(scores)))
    random.Random(1).shuffle(order)  # so that ties favour neither corpus
    best = sorted(order, key=scores.__getitem__)[:wanted]
    return f"{sum(place < wanted for place in best) / wanted:.1%} right"


def print_row(task: str, theirs: Run, ours: Run, notes: tuple[str, str]) -> None:
    """Print one row of the table."""
    cells = [f"{run.cpu_seconds:.2f} s, {note}" for run, note in zip((theirs, ours), notes, strict=True)]
    print(f"| {task} | {' | '.join(cells)} | {theirs.cpu_seconds / ours.cpu_seconds:.1f}x |", flush=True)


def compare(program: Path, folder: Path, wanted: int) -> None:
    """Run both tools on the pool in a folder."""
    reading = [str(folder / "pool"), "--from", "en", "--to", "de", "--keep-lines", "--boundaries", "none"]
    writing = ["--json", "-o", str(folder / "ours.tsv")]
    ours = timed([program, "corpus", "clean", *reading, *writing])
    theirs = opusfilter(folder, cleaning_steps())
    kept = (folder / "cleaned.en").read_bytes().count(b"\n"), json.loads(ours.stdout)[0]["kept"]
    print_row("clean", theirs, ours, (f"{kept[0]} kept", f"{kept[1]} kept"))

    ranking = ["--sample", str(folder / "sample"), "--scores", str(folder / "scores.tsv")]
    ours = timed([program, "corpus", "select", *reading, *ranking, *writing])
    theirs = opusfilter(folder, selection_steps())
    our_scores = [float(row.split(b"\t")[0]) for row in (folder / "scores.tsv").read_bytes().splitlines()[1:]]
    their_scores = [
        sum(json.loads(row)["CrossEntropyDifferenceFilter"])
        for row in (folder / "scores.jsonl").read_bytes().splitlines()
    ]
    print_row("select", theirs, ours, (found_share(their_scores, wanted), found_share(our_scores, wanted)))


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt", type=Path)
    for name in ("--wanted", "--other", "--sample"):
        parser.add_argument(name, type=Path, required=True)
    args = parser.parse_args()
    wanted, sample = read_pairs(args.wanted), read_pairs(args.sample)
    pool = wanted + [tuple(line.split("\t")) for line in read_lines(args.other) if line]
    print(f"| {len(pool)} pairs | OpusFilter | docmt | Speed-up |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        save(folder, "pool", pool)
        save(folder, "sample", sample)
        save(folder, "general", random.Random(1).sample(pool, len(sample)))
        compare(args.docmt, folder, len(wanted))


if __name__ == "__main__":
    main()
