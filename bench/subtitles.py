"""Measure what a translation loses when its sentences are cut into subtitle cues.

    python bench/subtitles.py bin/docmt --to de --lines 200

The same NTREX sentences are translated whole, as an SRT file, and one cue at a time. Cues are
filled with words up to two lines of 42 characters, wherever the sentences end, and follow each
other without a pause. So a cue does not map to a sentence, and chrF is taken over documents.
"""

import argparse
import itertools
import re
import subprocess
import textwrap
from pathlib import Path

import sacrebleu
from translate import NTREX, NTREX_FILES

LINE_WIDTH = 42
CUE_SECONDS = 6
# Documents are this many cue lengths apart.
PAUSE_CUES = 5

Document = list[str]


def read_documents(folder: Path, language: str, lines: int) -> list[Document]:
    """Return the first lines of NTREX in one language, by document."""
    ids = (folder / "DOCUMENT_IDS.tsv").read_text("utf-8").splitlines()[:lines]
    text = (folder / f"newstest2019-{NTREX_FILES[language]}.txt").read_text("utf-8").splitlines()
    groups = itertools.groupby(zip(ids, text, strict=False), key=lambda row: row[0])
    return [[line.strip() for _, line in rows] for _, rows in groups]


def cut(document: Document) -> list[str]:
    """Return the texts of a document's cues."""
    lines = textwrap.wrap(" ".join(document), LINE_WIDTH, break_long_words=False)
    return ["\n".join(lines[i : i + 2]) for i in range(0, len(lines), 2)]


def timestamp(slot: int) -> str:
    """Return the time at which a cue starts, if it is the film's slot-th."""
    minutes, seconds = divmod(slot * CUE_SECONDS, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02},000"


def write_srt(documents: list[Document]) -> str:
    """Return one film that holds the cues of all documents."""
    cues: list[str] = []
    for number, document in enumerate(documents):
        for text in document:
            slot = len(cues) + number * PAUSE_CUES
            cues.append(f"{len(cues) + 1}\n{timestamp(slot)} --> {timestamp(slot + 1)}\n{text}\n")
    return "\n".join(cues)


def translate(command: list[str], text: str) -> str:
    """Run docmt on standard input."""
    run = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    return run.stdout


def translate_lines(command: list[str], documents: list[Document]) -> list[str]:
    """Translate each string on its own line, and return a text for each document."""
    text = "\n\n".join("\n".join(s.replace("\n", " ") for s in d) for d in documents)
    return translate([*command, "--lines"], text).split("\n\n")


def translate_film(command: list[str], documents: list[Document]) -> list[str]:
    """Translate the cues as subtitles, and return a text for each document."""
    film = translate([*command, "--format", "srt"], write_srt(documents))
    texts = iter(re.findall(r"--> .*\n((?:.+\n)+)", film))
    return ["".join(next(texts) for _ in document) for document in documents]


def main() -> None:
    """Read the arguments and compare."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt", help="the docmt binary")
    parser.add_argument("--ntrex", type=Path, default=NTREX, help="the folder of the NTREX files")
    parser.add_argument("--to", choices=["de", "fr"], default="de")
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--lines", type=int, default=200, help="how many sentences to take")
    args = parser.parse_args()

    command = [args.docmt, "translate", "--from", "en", "--to", args.to, "--model", args.model]
    sentences = read_documents(args.ntrex, "en", args.lines)
    references = [" ".join(d) for d in read_documents(args.ntrex, args.to, args.lines)]
    cues = [cut(document) for document in sentences]
    print(f"{args.lines} sentences, {sum(map(len, cues))} cues, {len(cues)} documents")
    for name, texts in [
        ("whole sentences", translate_lines(command, sentences)),
        ("subtitles", translate_film(command, cues)),
        ("each cue alone", translate_lines(command, cues)),
    ]:
        print(f"{name}: chrF {sacrebleu.corpus_chrf(texts, [references]).score:.1f}")


if __name__ == "__main__":
    main()
