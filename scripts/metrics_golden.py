"""Write the scores that eval/metrics must reproduce, as sacreBLEU, cer and NLTK give them.

    pip install sacrebleu==2.6.0 cer==1.2.0 nltk snowballstemmer==2.0.0
    python scripts/metrics_golden.py awkward > eval/metrics/testdata/awkward.json
    python scripts/metrics_golden.py wmt22 ../shared/data/testsets/wmt22 > eval/metrics/testdata/wmt22.json

The second takes several minutes, nearly all of them in TER.
"""

import argparse
import json
import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from typing import Any

import snowballstemmer
from cer import calculate_cer
from nltk.translate.meteor_score import meteor_score
from sacrebleu.metrics import BLEU, CHRF, TER

# Pieces that tokenizers and case mapping disagree about.
PIECE_TABLE = """
a b c the The cat cats running runs İstanbul ΟΔΟΣ ΑΣ.Α Σ Straße ẞ ǅ книга Книги ёж é e\u0301
. , .. ,. ... - -- ' 's " ( ) ! ? : ; / \\ _ ` ~ @ # $ % ^ * + = | [ ] { } < >
1 23 4.5 6,7 8- -9 .5 1. ٣ ½ ² Ⅳ &amp; &lt; &gt; &quot; &amp;lt; &amp;amp; & <skipped>
« » „ “ … — € © ™ ☃ 😀 中 文字 。 ， （ ！ ・ ひらがな カナ 한글 𠀀 ⺀ ㈠ 䶶 龼
\u200b \ufeff \u00ad
"""
PIECES = [*PIECE_TABLE.split(), "\n", "-\n", "\n-"]
GAPS = [*[" "] * 10, *[""] * 8, "  ", "\t", "\u00a0", "\u2000", "\u2003", "\u3000", "\x1c", "\x85", "\u2028"]


@dataclass(frozen=True)
class Case:
    """One hypothesis and its references."""

    hypothesis: str
    references: list[str]


def edited(rng: random.Random, items: Sequence[str], pool: Sequence[str]) -> list[str]:
    """Return items with some phrases moved, dropped or replaced."""
    result = list(items)
    for _ in range(rng.randint(0, 2 + len(items) // 6)):
        start = rng.randint(0, len(result))
        end = start + rng.choice([1, 1, 2, 3, 12])
        phrase = result[start:end]
        del result[start:end]
        target = rng.randint(0, len(result))
        result[target:target] = rng.choice([phrase, phrase, [], rng.choices(pool, k=2)])
    return result


def messy_case(rng: random.Random) -> Case:
    """Return short texts of awkward pieces, often with no space between them."""
    pool = [piece + rng.choice(GAPS) for piece in rng.choices(PIECES, k=12)] + [rng.choice(GAPS)]
    base = rng.choices(pool, k=rng.choice([0, 1, 2, 4, 8, 12, 20]))
    texts = ["".join(edited(rng, base, pool)) for _ in range(rng.choice([2, 2, 3, 4]))]
    return Case(texts[0], texts[1:])


def long_case(rng: random.Random) -> Case:
    """Return texts that reach TER's limits: its beam, shift distance and number of candidates."""
    pool = [f"w{i}" for i in range(rng.choice([3, 15, 200]))]
    base = rng.choices(pool, k=rng.randint(25, 45 if len(pool) == 3 else 130))
    short = rng.choices(base, k=rng.randint(1, 3))
    half = len(base) // 2
    changed = edited(rng, base, pool)
    texts = [base, rng.choice([changed, changed, short, base[half:] + base[:half], changed[half:]])]
    rng.shuffle(texts)
    return Case(" ".join(texts[0]), [" ".join(texts[1])])


def character(case: Case) -> float:
    """Return characTER. cer cannot take an empty reference, which counts as all wrong."""
    words = case.hypothesis.split()
    return 100 * min(float(calculate_cer(words, r.split())) if r.split() else 1 for r in case.references)


def meteor(language: str | None) -> Callable[[Case], float]:
    """Return NLTK's METEOR with a Snowball stemmer, or none, and with no synonyms."""
    stemmer = SimpleNamespace(stem=snowballstemmer.stemmer(language).stemWord if language else str)
    wordnet = SimpleNamespace(synsets=lambda _: [])
    tokenizer = BLEU().tokenizer

    def score(case: Case) -> float:
        words = [tokenizer(text.lower().rstrip()).split() for text in [case.hypothesis, *case.references]]
        return 100 * float(meteor_score(words[1:], words[0], stemmer=stemmer, wordnet=wordnet))

    return score


def sacrebleu_variants() -> dict[str, Any]:
    """Return sacreBLEU's metrics under the names that the Go test knows."""
    return {
        **{f"bleu {name}": BLEU(tokenize=name) for name in ["13a", "intl", "char", "zh", "none"]},
        **{f"bleu smooth {name}": BLEU(smooth_method=name) for name in ["floor", "add-k", "none"]},
        "bleu lowercase": BLEU(lowercase=True),
        "chrf": CHRF(),
        "chrf++": CHRF(word_order=2),
        "chrf++ lowercase": CHRF(word_order=2, lowercase=True),
        "ter": TER(),
        "ter case-sensitive no-punct": TER(case_sensitive=True, no_punct=True),
        "ter normalized": TER(normalized=True),
        "ter normalized asian": TER(normalized=True, asian_support=True),
        "ter no-punct asian": TER(no_punct=True, asian_support=True),
    }


def sacrebleu_scores(metric: Any, cases: Sequence[Case]) -> dict[str, Any]:
    """Return a metric's score on all cases, and on each as --sentence-level gives it."""
    padded = [[*case.references, None, None][:3] for case in cases]
    total = metric.corpus_score([case.hypothesis for case in cases], list(zip(*padded, strict=True))).score
    metric.effective_order = True
    sentences = [metric.sentence_score(case.hypothesis, case.references).score for case in cases]
    return {"corpus": round(total, 6), "sentences": [round(score, 6) for score in sentences]}


def mean_scores(score: Callable[[Case], float], cases: Sequence[Case]) -> dict[str, Any]:
    """Return the scores of a metric that averages over the cases that have any text."""
    scores = {i: score(c) for i, c in enumerate(cases) if (c.hypothesis + "".join(c.references)).strip()}
    sentences = [round(scores.get(i, 0), 6) for i in range(len(cases))]
    return {"corpus": round(mean(scores.values()), 6), "sentences": sentences}


def awkward(count: int, seed: int) -> None:
    """Print generated cases and their scores, a case or a metric on each line."""
    rng = random.Random(seed)
    cases = [long_case(rng) if i % 10 == 0 else messy_case(rng) for i in range(count)]
    scores = {name: sacrebleu_scores(metric, cases) for name, metric in sacrebleu_variants().items()}
    averaged = {"character": character, "meteor": meteor(None), "meteor en": meteor("english")}
    scores |= {name: mean_scores(score, cases) for name, score in averaged.items()}
    case_lines = ",\n".join(json.dumps(asdict(case)) for case in cases)
    score_lines = ",\n".join(f'"{name}": {json.dumps(values)}' for name, values in scores.items())
    print(f'{{"cases": [\n{case_lines}\n], "scores": {{\n{score_lines}\n}}}}')


def read_lines(path: Path) -> list[str]:
    """Return a file's lines, split at LF only."""
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def wmt22(folder: Path) -> None:
    """Print each output's scores against all references of its language pair."""
    names = ["bleu 13a", "bleu intl", "chrf", "chrf++", "ter"]
    results = {}
    for output in sorted((folder / "system-outputs").iterdir()):
        pair = output.name.split(".")[1]
        hypotheses = read_lines(output)
        references = [read_lines(path) for path in sorted((folder / "references").glob(f"*.{pair}.*"))]
        variants = sacrebleu_variants()
        scores = {name: variants[name].corpus_score(hypotheses, references).score for name in names}
        cases = [Case(hypothesis, rest) for hypothesis, *rest in zip(hypotheses, *references, strict=True)]
        target = pair[-2:]
        scores["character"] = mean(map(character, cases))
        scores[f"meteor {target}"] = mean(map(meteor({"de": "german", "ru": "russian"}[target]), cases))
        results[output.name] = {name: round(score, 6) for name, score in scores.items()}
    print(json.dumps(results, indent=1))


def main() -> None:
    """Print the golden file that the arguments name."""
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    generated = commands.add_parser("awkward")
    generated.add_argument("--cases", type=int, default=250)
    generated.add_argument("--seed", type=int, default=1)
    commands.add_parser("wmt22").add_argument("folder", type=Path)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    if args.command == "awkward":
        awkward(args.cases, args.seed)
    else:
        wmt22(args.folder)


if __name__ == "__main__":
    main()
