"""Plant inconsistencies in held-out Russian text, and count those that `docmt repair apply` mends.

python bench/repair.py DOCMT TEXT [--repair DIR|LANG]

Words are inflected by pymorphy3's dictionary, which docmt's training does not use. A sentence gets
a fault only where the three before it show what is right.
"""

import argparse
import functools
import gzip
import random
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pymorphy3
from peers import timed

REACH = 3
WORD = re.compile(r"[а-яё]+", re.IGNORECASE)
CLAUSE = re.compile(r"[^,;:—!?.…]+")
SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[А-Я]\.)\s+(?=(?:— )?[«А-ЯЁ])")
OTHER_PRONOUN = {"ты": "вы", "вы": "ты", "твой": "ваш", "ваш": "твой"}
# Letters that translators trade for each other in names.
TRADES = ["еэ", "эе", "еи", "ие", "оа", "ао", "иы", "ую", "яа", "гх", "хг", "сз", "зс", "фв"]

Plant = Callable[[list[str], str], str | None]
MORPHOLOGY = pymorphy3.MorphAnalyzer()
DRAWS = random.Random(1)


@functools.cache
def parse(word: str) -> Any:
    """Return the likeliest reading of a word."""
    return MORPHOLOGY.parse(word)[0]


def cased(form: Any, like: str) -> str:
    """Return an inflected form with the capital of the word that it replaces."""
    text = str(form.word).replace("ё", "е") if form else like
    return text.capitalize() if like[0].isupper() else text


def agrees(reading: Any) -> bool:
    """Report whether a word takes its gender and number from the subject."""
    return bool({"VERB", "past"} in reading.tag or reading.tag.POS in ("ADJS", "PRTS"))


def pronouns(sentences: list[str], lemmas: dict[str, str]) -> set[str]:
    """Return the classes of the pronouns in sentences, where lemmas gives each pronoun's class."""
    found = (parse(word).normal_form for sentence in sentences for word in WORD.findall(sentence))
    return {lemmas[lemma] for lemma in found if lemma in lemmas}


def rewrite(sentence: str, change: Callable[[str, list[str]], str]) -> str:
    """Apply change to each word, which it is given with the words of its clause."""
    return CLAUSE.sub(lambda c: WORD.sub(lambda w: change(w[0], WORD.findall(c[0].lower())), c[0]), sentence)


def plant_address(earlier: list[str], sentence: str) -> str | None:
    """Change ты to вы or back, with the verbs."""
    classes = {"ты": "ты", "твой": "ты", "вы": "вы", "ваш": "вы"}
    forms = pronouns([sentence], classes)
    if len(forms) != 1 or pronouns(earlier, classes) != forms:
        return None
    (subject,) = forms
    number, other = ("sing", {"plur"}) if subject == "ты" else ("plur", {"sing"})

    def change(word: str, clause: list[str]) -> str:
        reading = parse(word)
        tag = reading.tag
        if reading.normal_form in OTHER_PRONOUN:
            wanted = {tag.case} if tag.POS == "NPRO" else {tag.case, tag.number, tag.gender} - {None}
            return cased(parse(OTHER_PRONOUN[reading.normal_form]).inflect(wanted), word)
        if number in tag and ("2per" in tag or {"impr", "excl"} in tag):
            return cased(reading.inflect(other), word)
        if number in tag and subject in clause and agrees(reading):
            return cased(reading.inflect(other | {"masc"} if subject == "вы" else other), word)
        return word

    return rewrite(sentence, change)


def plant_gender(earlier: list[str], sentence: str) -> str | None:
    """Change он to она or back, with the verbs that have no other subject."""
    classes = {"он": "он", "она": "она"}
    subjects = classes.keys() & WORD.findall(sentence.lower())
    if len(subjects) != 1 or pronouns(earlier, classes) != subjects:
        return None
    (subject,) = subjects
    gender, other, other_subject = ("masc", "femn", "она") if subject == "он" else ("femn", "masc", "он")

    def change(word: str, clause: list[str]) -> str:
        if word.lower() == subject:
            return cased(parse(other_subject), word)
        rivals = [w for w in clause if parse(w).tag.POS in ("NOUN", "NPRO") and "nomn" in parse(w).tag]
        if agrees(parse(word)) and gender in parse(word).tag and (subject in clause or not rivals):
            return cased(parse(word).inflect({other}), word)
        return word

    return rewrite(sentence, change)


def plant_name(earlier: list[str], sentence: str) -> str | None:
    """Trade, double or halve a letter of a name."""
    before = {parse(word).normal_form for text in earlier for word in WORD.findall(text) if word.istitle()}
    for match in WORD.finditer(sentence):
        name, reading = match[0], parse(match[0])
        is_name = any(kind in reading.tag for kind in ("Name", "Surn", "Geox"))
        if not (is_name and name.istitle() and len(name) > 4 and reading.normal_form in before):
            continue
        spellings = []
        for at in range(1, len(name) - 2):
            start, letter, end = name[:at], name[at], name[at + 1 :]
            spellings += [start + trade[1] + end for trade in TRADES if trade[0] == letter]
            if letter in "лмнрст":
                spellings.append(start + end if end[0] == letter else start + 2 * letter + end)
        if spellings:
            return sentence[: match.start()] + DRAWS.choice(spellings) + sentence[match.end() :]
    return None


def read_sentences(path: Path) -> list[str]:
    """Return a line for each sentence, and a blank one between documents."""
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    return [sentence for line in text.splitlines() for sentence in SENTENCE_END.split(line.strip())]


def plant_all(lines: list[str], plant: Plant) -> Iterator[str]:
    """Yield the lines, with faults wherever the sentences before have none."""
    last = -REACH - 1
    for at, line in enumerate(lines):
        earlier = lines[max(at - REACH, 0) : at]
        while "" in earlier:
            earlier = earlier[earlier.index("") + 1 :]
        faulty = plant(earlier, line) if at - last > REACH else None
        if faulty and faulty != line:
            last = at
        yield faulty or line


def repair(args: argparse.Namespace, lines: list[str]) -> list[str]:
    """Return the lines as docmt repairs them."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "text.txt"
        path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        command = [args.docmt, "repair", "apply", path, "--lines", "--repair", args.repair, "--quiet"]
        return timed(command).stdout.splitlines()


def share(matches: list[bool]) -> str:
    """Describe how many of matches are true."""
    return f"{sum(matches)} of {len(matches)} ({100 * sum(matches) / max(len(matches), 1):.1f}%)"


def main() -> None:
    """Print a row for the text as it is, and one for each kind of fault."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docmt")
    parser.add_argument("text", type=Path)
    parser.add_argument("--repair", default="ru")
    args = parser.parse_args()

    lines = read_sentences(args.text)
    plants: dict[str, Plant] = {
        "nothing": lambda _earlier, _sentence: None,
        "ты and вы": plant_address,
        "a pronoun's gender": plant_gender,
        "a name's spelling": plant_name,
    }
    print("| Planted | Mended | Other sentences changed |\n| --- | --- | --- |")
    for name, plant in plants.items():
        faulty = list(plant_all(lines, plant))
        rows = [row for row in zip(lines, faulty, repair(args, faulty), strict=True) if row[0]]
        mended = [out.replace("ё", "е") == own.replace("ё", "е") for own, given, out in rows if given != own]
        changed = [out != own for own, given, out in rows if given == own]
        print(f"| {name} | {share(mended) if mended else ''} | {share(changed)} |")


if __name__ == "__main__":
    main()
