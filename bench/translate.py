"""Time `docmt translate` against CTranslate2 on the same cores, and score both with chrF.

    python bench/translate.py bin/docmt --precision int8 --to de

Both translate the lines of NTREX as they are, and both are timed as whole processes.
CTranslate2 runs with the fastest of several settings, tried first on a sample.
"""

import argparse
import itertools
import json
import os
import sys
import tempfile
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import peers

NTREX = Path(__file__).resolve().parents[2] / "shared/data/testsets/ntrex"
NTREX_FILES = {"en": "src.eng", "de": "ref.deu", "fr": "ref.fra"}
SAMPLE_LINES = 128


@dataclass(frozen=True)
class PeerJob:
    """What CTranslate2 translates, and how it divides the work."""

    model: str
    subwords: str
    prefix: str
    precision: str
    beam: int
    inter_threads: int = 1
    intra_threads: int = 1
    batch: int = 32


def serve_peer(job: PeerJob) -> None:
    """Translate standard input, and print the lines and translate_batch's time as JSON."""
    import ctranslate2
    import sentencepiece

    subwords = sentencepiece.SentencePieceProcessor(model_file=job.subwords)
    translator = ctranslate2.Translator(
        job.model,
        compute_type=job.precision,
        inter_threads=job.inter_threads,
        intra_threads=job.intra_threads,
    )
    lines = [job.prefix + line.strip() for line in sys.stdin]
    sources = [[*pieces, "</s>"] for pieces in subwords.encode(lines, out_type=str)]
    start = time.perf_counter()
    results = translator.translate_batch(sources, beam_size=job.beam, max_batch_size=job.batch)
    seconds = time.perf_counter() - start
    known = [[piece for piece in result.hypotheses[0] if piece != "<unk>"] for result in results]
    json.dump({"lines": subwords.decode(known), "seconds": seconds}, sys.stdout)


def run_peer(job: PeerJob, source: Path) -> peers.Run:
    """Run serve_peer in a process of its own."""
    return peers.timed([sys.executable, __file__, "--peer", json.dumps(asdict(job))], stdin=source)


def fastest(job: PeerJob, threads: int, sample: Path) -> PeerJob:
    """Try each way to split the threads with each batch size."""
    seconds: dict[PeerJob, float] = {}
    for (inter, intra), batch in itertools.product(sorted({(threads, 1), (1, threads)}), (8, 16, 32)):
        tried = replace(job, inter_threads=inter, intra_threads=intra, batch=batch)
        seconds[tried] = json.loads(run_peer(tried, sample).stdout)["seconds"]
        print(f"{inter} x {intra} threads, batch {batch}: {seconds[tried]:.1f} s", file=sys.stderr)
    return min(seconds, key=seconds.__getitem__)


def read_lines(path: Path, every: int) -> list[str]:
    """Return every Nth line."""
    return path.read_text(encoding="utf-8").splitlines()[::every]


def write_lines(path: Path, lines: list[str]) -> Path:
    """Write lines to path, and return it."""
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def compare(args: argparse.Namespace, precision: str, scratch: Path) -> None:
    """Run both toolkits in one precision and print their rows."""
    lines = read_lines(args.ntrex / f"newstest2019-{NTREX_FILES['en']}.txt", args.every)
    references = read_lines(args.ntrex / f"newstest2019-{NTREX_FILES[args.to]}.txt", args.every)
    source, reference = write_lines(scratch / "source", lines), write_lines(scratch / "ref", references)
    sample = write_lines(scratch / "sample", lines[:: max(len(lines) // SAMPLE_LINES, 1)])

    def print_row(name: str, run: peers.Run, translations: list[str]) -> None:
        output = write_lines(scratch / "output", translations)
        metrics = [args.docmt, "eval", "metrics", output, "--ref", reference, "-m", "chrf", "--json"]
        chrf = json.loads(peers.timed(metrics).stdout)[0]["chrf"]
        speed = sum(len(line.split()) for line in lines) / run.seconds
        print(f"{precision:8} {name:40} {speed:6.0f} words/s {run.peak_mib:5.0f} MiB  chrF {chrf:.2f}")

    job = PeerJob(
        str(peers.ctranslate2_model(args.model, precision)),
        str(peers.model_file(args.model, "spiece.model")),
        peers.t5_prefix("en", args.to),
        precision,
        args.beam,
    )
    if args.settings:
        inter, intra, batch = args.settings
        job = replace(job, inter_threads=inter, intra_threads=intra, batch=batch)
    else:
        job = fastest(job, args.threads, sample)
    theirs = run_peer(job, source)
    name = f"CTranslate2 ({job.inter_threads} x {job.intra_threads} threads, batch {job.batch})"
    print_row(name, theirs, json.loads(theirs.stdout)["lines"])

    command = [args.docmt, "translate", "--quiet", "--lines", "--raw", "--context", "none"]
    command += ["--from", "en", "--to", args.to, "--model", args.model, "--precision", precision]
    command += ["--beam", str(args.beam), "--threads", str(args.threads)]
    peers.timed(command)  # converts the model, as has been done for the peer
    ours = peers.timed([*command, source])
    print_row("docmt", ours, ours.stdout.splitlines())
    print(f"{precision:8} docmt is {theirs.seconds / ours.seconds:.2f} times as fast")


def main() -> None:
    """Read the arguments and compare."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt", help="the docmt binary")
    parser.add_argument("--ntrex", type=Path, default=NTREX, help="the folder of the NTREX files")
    parser.add_argument("--to", choices=["de", "fr"], default="de")
    parser.add_argument("--model", default="google-t5/t5-small", help="a model of the T5 family")
    parser.add_argument("--precision", nargs="+", default=["int8", "float32"])
    parser.add_argument("--beam", type=int, default=4)
    parser.add_argument("--every", type=int, default=1, help="take every Nth line")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument(
        "--settings",
        type=int,
        nargs=3,
        metavar=("INTER", "INTRA", "BATCH"),
        help="CTranslate2's threads and batch size, in place of trying several",
    )
    args = parser.parse_args()
    if not args.ntrex.is_dir():
        parser.error(f"{args.ntrex} is missing: give --ntrex the NTREX-128 folder of the NTREX data set")
    with tempfile.TemporaryDirectory() as scratch:
        for precision in args.precision:
            compare(args, precision, Path(scratch))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        serve_peer(PeerJob(**json.loads(sys.argv[2])))
    else:
        main()
