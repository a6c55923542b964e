"""What the comparisons with peers share: models in the peers' formats, and timed processes.

Heavy libraries are imported where they are used, so that a script which runs itself again as
the timed peer pays for no more than that peer needs.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

LANGUAGE_NAMES = {"de": "German", "en": "English", "fr": "French", "ro": "Romanian"}


def cache_dir() -> Path:
    """Return the folder that keeps converted models between runs."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = root / "docmt-bench"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def model_file(model: str, name: str) -> Path:
    """Return one file of a model, which is a folder or a hub id."""
    if Path(model).is_dir():
        return Path(model) / name
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(model, name))


def ctranslate2_model(model: str, quantization: str = "int8") -> Path:
    """Return the folder of a model in CTranslate2's format, converting it on first use."""
    folder = cache_dir() / f"{model.strip('/').replace('/', '--')}.ct2-{quantization}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache_dir()) as scratch:
            converted = Path(scratch) / "model"
            # In a process of its own: a child's peak memory starts from its parent's.
            converter = [sys.executable, "-m", "ctranslate2.converters.transformers"]
            options = ["--model", model, "--quantization", quantization]
            subprocess.run([*converter, *options, "--output_dir", converted], check=True)
            converted.rename(folder)
    return folder


def t5_prefix(source: str, target: str) -> str:
    """Return the instruction that T5 models expect before a sentence."""
    return f"translate {LANGUAGE_NAMES[source]} to {LANGUAGE_NAMES[target]}: "


@dataclass(frozen=True)
class Run:
    """What one process printed and cost, from its start to its exit."""

    seconds: float
    peak_mib: float
    stdout: str
    cpu_seconds: float


def timed(
    command: Sequence[str | Path],
    stdin: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Run a command to its end. env adds to the environment; a failure raises."""
    with (stdin or Path(os.devnull)).open("rb") as source, tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=output, env={**os.environ, **(env or {})})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        # macOS counts bytes, Linux KiB.
        peak_mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, peak_mib, output.read().decode(), usage.ru_utime + usage.ru_stime)
