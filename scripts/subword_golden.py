"""Write the golden files of corpus/subword from sentencepiece and transformers.

Usage, from the repository's root:

    python scripts/subword_golden.py DATA

DATA is the folder that holds opus-mt-tokenizer and testsets/ntrex.
"""

import hashlib
import io
import json
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sentencepiece
from huggingface_hub import hf_hub_download
from sentencepiece import sentencepiece_model_pb2
from transformers import AutoTokenizer

TESTDATA = Path("corpus/subword/testdata")

AWKWARD = [
    "",
    " \t\r\n ",
    "The keeper counted the ships.",
    "  spaces   before, between and after  ",
    "tab\tline\nreturn\r\nnext\x85line\u2028paragraph\u2029end",
    "no-break\u00a0thin\u202fwide\u3000ogham\u1680end",
    "\ufeffsoft\u00adhyphen zero\u200bwidth join\u200cer \u200emark\u202e",
    "nul\x00 bell\x07 escape\x1b[0m delete\x7f",
    "Äpfel, Öl, À Çà, œuvre, Zoë, Łukasz, İstanbul, STRAẞE",
    unicodedata.normalize("NFD", "Die Wärterin zählte, écrivait и её чай"),
    "\u0301lone accent",
    "ﬁne ﬂy ½ m² № ™ … ℃ ㍿ Ⅻ ① ﷺ \u212b",
    "Ｆｕｌｌ ｗｉｄｔｈ ｶﾀｶﾅ",
    "\U0001d400\U0001d401 \U0001d7d9",
    "灯台守は船を数えた。 등대 منارة מגדלור प्रकाशस्तंभ ประภาคาร",
    "жж ж ωω ω",
    "😀😀 👩\u200d👩\u200d👧 🇩🇪 ❤\ufe0f 1\ufe0f\u20e3",
    "▁a▁▁b ▁",
    "\ufffd \ue000 \U0010ffff",
    "„Ja“, «oui», ‘yes’ – it´s — ¨",
    "https://example.com/a_b?c=1&d=%20#e {name} %s $1 a@example.com C:\\tmp ~^`|",
    "1000000000 0000000 1111111 3.14159 12:30",
    "aaaaaaaaaaa ........... ----------- !!!!!!! ??????? mmmmmmm",
    "wwwww zzzzz xxxxx " * 3,
    "<b>bold</b> <sep> <0x41> <s>",
    "not first >>fra<<",
]

# transformers cuts special tokens out of these, or loses some of their characters.
KEPT_AS_TEXT = [
    "Strike <s>this</s> out, then go on.",
    "<pad> <unk> <extra_id_0> <extra_id_99>",
    ">>Hallo<<, sagte sie.",
    unicodedata.normalize("NFD", "Tiếng Việt"),
    "ﬁ\u0301 º\u0301 \u00a0\u0301",
]

# Small models that between them use every feature of the file format.
VARIANTS: dict[str, dict[str, Any]] = {
    "unigram": {"user_defined_symbols": ["<b>", "ﬁne", "keep"], "control_symbols": ["<sep>"]},
    "unigram-bytes": {"byte_fallback": True, "vocab_size": 480},
    "unigram-suffix": {"treat_whitespace_as_suffix": True},
    "unigram-spaces": {"add_dummy_prefix": False, "remove_extra_whitespaces": False},
    "bpe": {"model_type": "bpe", "user_defined_symbols": ["<b>", "ﬁne", "keep"]},
    "bpe-bytes": {"model_type": "bpe", "byte_fallback": True, "vocab_size": 480},
    "bpe-phrases": {"model_type": "bpe", "split_by_whitespace": False},
    "word": {"model_type": "word"},
    "char": {"model_type": "char", "user_defined_symbols": ["<b>"]},
}
RULES = "FB01\t66 69\nA0\t20\n9\t20\nAD\t\n61 308\tE4\n61 308 301\t41\nB4\t20 301\n"
DENORMALIZER_RULES = "73 68 69 70\t53 48 49 50\n"

Json = dict[str, Any]


@dataclass
class Reference:
    """One side of a tokenizer, as a library implements it."""

    encode: Callable[[str], list[int]]
    decode: Callable[[list[int]], str]

    def case(self, text: str) -> Json:
        ids = self.encode(text)
        return {"text": text, "ids": ids, "decoded": self.decode(ids)}

    def digest(self, lines: list[str]) -> str:
        """Hash the ids and the decoded text of every line."""
        digest = hashlib.sha256()
        for line in lines:
            ids = self.encode(line)
            digest.update(f"[{' '.join(map(str, ids))}] {self.decode(ids)}\n".encode())
        return digest.hexdigest()


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def transformers_side(tokenizer: Any, side: str) -> Reference:
    argument = "text" if side == "source" else "text_target"
    return Reference(
        lambda text: list(tokenizer(**{argument: text}, add_special_tokens=False).input_ids),
        lambda ids: str(tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)),
    )


def pretrained(name: str, side: str, model_file: str, ntrex: Path) -> Json:
    tokenizer = AutoTokenizer.from_pretrained(name)
    reference = transformers_side(tokenizer, side)
    processor = sentencepiece.SentencePieceProcessor(model_file=model_file)
    specials = set(tokenizer.all_special_tokens)

    def encode_as_text(text: str) -> list[int]:
        pieces = processor.encode(text, out_type=str)
        assert specials.isdisjoint(pieces)
        return list(tokenizer.convert_tokens_to_ids(pieces))

    as_text = Reference(encode_as_text, reference.decode)
    return {
        "cases": [reference.case(t) for t in AWKWARD] + [as_text.case(t) for t in KEPT_AS_TEXT],
        "ntrex": {p.name: reference.digest(read_lines(p)) for p in sorted(ntrex.glob("*.txt"))},
    }


def train(options: Json, scratch: Path) -> Any:
    (scratch / "rules").write_text(RULES)
    (scratch / "denormalizer").write_text(DENORMALIZER_RULES)
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(read_lines(TESTDATA / "story.txt")),
        model_writer=written,
        normalization_rule_tsv=str(scratch / "rules"),
        denormalization_rule_tsv=str(scratch / "denormalizer"),
        **{"vocab_size": 220, "hard_vocab_limit": False, "pad_id": 3, "minloglevel": 2, **options},
    )
    model = sentencepiece_model_pb2.ModelProto.FromString(written.getvalue())
    for spec in (model.normalizer_spec, model.denormalizer_spec):
        spec.ClearField("normalization_rule_tsv")  # a temporary path
    for piece in model.pieces[::7]:
        if piece.type == piece.NORMAL and len(piece.piece) > 1:
            piece.type = piece.UNUSED
    return model


def variant(name: str, texts: list[str], scratch: Path) -> str:
    path = TESTDATA / f"{name}.spm"
    path.write_bytes(train(VARIANTS[name], scratch).SerializeToString())
    processor = sentencepiece.SentencePieceProcessor(model_file=str(path))
    return Reference(processor.encode, lambda ids: str(processor.decode(ids)).strip()).digest(texts)


def learnt(texts: list[str], scratch: Path) -> dict[str, str]:
    """Have the Go package learn and export its vocabularies, and read them with the libraries."""
    command = ["go", "test", "./corpus/subword", "-run", "TestExportMarian", "-export", scratch]
    subprocess.run([str(word) for word in command], check=True)
    digests = {}
    for method in ("bpe", "word", "character"):
        reference = transformers_side(AutoTokenizer.from_pretrained(scratch / method), "source")
        processor = sentencepiece.SentencePieceProcessor(str(scratch / method / "source.spm"))
        assert all(processor.encode(text) == reference.encode(text) for text in texts)
        digests[method] = reference.digest(texts)
    return digests


def write(name: str, golden: Json) -> None:
    """Write JSON in ASCII, so that no editor normalises it, with each list of ids on one line."""
    text = re.sub(r"\[[\d,\s]+\]", lambda ids: "".join(ids[0].split()), json.dumps(golden, indent=1))
    (TESTDATA / name).write_text(text + "\n")


def main() -> None:
    data = Path(sys.argv[1])
    ntrex, opus = data / "testsets/ntrex", data / "opus-mt-tokenizer"
    t5, flan = (
        pretrained(name, "source", hf_hub_download(name, "spiece.model"), ntrex)
        for name in ("google-t5/t5-small", "google/flan-t5-small")
    )
    assert t5 == flan, "the two T5 models need golden files of their own"
    write("t5.json", t5)
    for side in ("source", "target"):
        write(f"opus-{side}.json", pretrained(str(opus), side, str(opus / f"{side}.spm"), ntrex))

    texts = AWKWARD + read_lines(TESTDATA / "story.txt")
    with tempfile.TemporaryDirectory() as scratch:
        variants = {name: variant(name, texts, Path(scratch)) for name in VARIANTS}
        learnt_digests = learnt(texts, Path(scratch))
    write("small.json", {"awkward": AWKWARD, "variants": variants, "learnt": learnt_digests})


if __name__ == "__main__":
    main()
