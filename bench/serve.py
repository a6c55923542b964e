"""Compare `docmt serve`, with 32 clients at once, against `docmt translate` on the same text.

    python bench/serve.py bin/docmt --model google-t5/t5-small

A request is one sentence of NTREX, and then one of its articles. The command gets the same
requests as the documents of one file. Both are measured as whole processes, in CPU time and by the
clock. The script fails if a request does, or if any translation differs from the command's.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

NTREX = Path(__file__).resolve().parents[2] / "shared/data/testsets/ntrex"
# The server is on this machine, whatever proxy the environment names.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Result:
    """The translation of each request, and what they cost."""

    translations: list[str]
    seconds: float
    cpu_seconds: float


def measure(work: Callable[[], list[str]]) -> Result:
    """Run work, which must wait for the process that it starts."""
    before, start = os.times(), time.perf_counter()
    translations = work()
    seconds, after = time.perf_counter() - start, os.times()
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Result(translations, seconds, cpu_seconds)


def by_command(program: str, flags: Sequence[str], requests: list[str]) -> list[str]:
    """Translate the requests as one file."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "source.txt"
        source.write_text("\n\n".join(requests), encoding="utf-8")
        command = [program, "translate", "--quiet", "--lines", *flags, str(source)]
        return subprocess.check_output(command, encoding="utf-8").split("\n\n")


def ask(address: str, target: str, text: str) -> str:
    """Send one request."""
    body = json.dumps({"q": text, "source": "en", "target": target, "format": "lines"}).encode()
    request = urllib.request.Request(f"{address}/translate", body, {"Content-Type": "application/json"})
    with OPENER.open(request) as response:
        return str(json.load(response)["translatedText"])


def by_server(args: argparse.Namespace, flags: Sequence[str], requests: list[str]) -> list[str]:
    """Start a server, send it the requests from many clients, and stop it."""
    command = [args.docmt, "serve", "--listen=127.0.0.1:0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            log = server.stderr or sys.exit("the server has no log")
            address = next((line.split()[-1] for line in log if "listening on" in line), None)
            if address is None:
                sys.exit(f"the server did not start: {' '.join(command)}")
            with ThreadPoolExecutor(args.clients) as clients:
                return list(clients.map(lambda text: ask(address, args.to, text), requests))
        finally:
            server.terminate()
            server.communicate()


def compare(args: argparse.Namespace, flags: Sequence[str], name: str, requests: list[str]) -> None:
    """Print one row of the table."""
    command = measure(lambda: by_command(args.docmt, flags, requests))
    server = measure(lambda: by_server(args, flags, requests))
    cells = [
        f"{ours:.1f} / {theirs:.1f} s, {theirs / ours:.0%}"
        for ours, theirs in [(server.cpu_seconds, command.cpu_seconds), (server.seconds, command.seconds)]
    ]
    print(f"| {len(requests)} {name} | {' | '.join(cells)} |", flush=True)
    if server.translations != command.translations:
        sys.exit("the server's translations differ from the command's")


def main() -> None:
    """Run the comparison. Flags that it does not know go to both commands."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("docmt")
    parser.add_argument("--ntrex", type=Path, default=NTREX)
    parser.add_argument("--to", default="de")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--sentences", type=int, default=1997, help="requests of one sentence")
    parser.add_argument("--articles", type=int, default=123, help="requests of one article")
    args, flags = parser.parse_known_args()
    flags += ["--from=en", f"--to={args.to}"]

    lines = (args.ntrex / "newstest2019-src.eng.txt").read_text(encoding="utf-8").splitlines()
    ids = (args.ntrex / "DOCUMENT_IDS.tsv").read_text(encoding="utf-8").splitlines()
    rows = itertools.groupby(zip(ids, lines, strict=True), key=lambda row: row[0])
    articles = ["\n".join(line for _, line in article) for _, article in rows]

    by_command(args.docmt, flags, ["Hello."])  # so that neither side pays for converting the model
    print("| Requests | CPU time: server / command, throughput | By the clock |\n| --- | --- | --- |")
    for name, requests in [("sentences", lines[: args.sentences]), ("articles", articles[: args.articles])]:
        if requests:
            compare(args, flags, name, requests)


if __name__ == "__main__":
    main()
