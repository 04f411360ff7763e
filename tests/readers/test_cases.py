"""Each folder of `cases` holds an input and an expected.json. What that does not state is not checked."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

from chatview.errors import ReadError
from chatview.readers import read

CASES = sorted(path.parent for path in (Path(__file__).parent / "cases").glob("*/expected.json"))
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


def expectation(case):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    pairs = (option.removeprefix("read.").split("=") for option in expected.get("options", [])[1::2])
    return expected, dict(pairs)


def plain(key, value):
    if key == "text":
        return " ".join(value.split())
    return re.sub(r"\.\d+", "", value) if key in ("start", "end") and isinstance(value, str) else value


@each_case
def test_case_reads_as_expected(case, rows_of):
    expected, settings = expectation(case)
    if "error" in expected:
        with pytest.raises(ReadError, match="(?i)" + "|".join(map(re.escape, expected["error"]))):
            read([case / expected["input"]], settings=settings)
        return
    rows = rows_of(read([case / expected["input"]], settings=settings))
    found = {
        "utterances": len(rows),
        "conversations": len({row["conversation"] for row in rows}),
        "speakers": sorted({row["speaker"] for row in rows} - {None}),
        "replies": [[at, row["reply_to"]] for at, row in enumerate(rows) if row["reply_to"] is not None],
    }
    for key in found.keys() & expected.keys():
        assert found[key] == (sorted(expected[key]) if key == "replies" else expected[key])
    for end, row in (("first", rows[0]), ("last", rows[-1])):
        for key, value in expected.get(end, {}).items():
            assert plain(key, row[key]) == plain(key, value)
    texts = "\n".join(plain("text", row["text"]) for row in rows)
    assert [part for part in expected.get("contains", []) if plain("text", part) not in texts] == []
    assert [part for part in expected.get("absent", []) if part in texts] == []


def mutated(data, chance):
    start = chance.randrange(len(data) + 1)
    end = min(len(data), start + chance.randrange(1, 30))
    noise = chance.choice([chance.randbytes(3), b'"', b"\n", b"\r", b"9" * 25, b":", b",", b"\t", b"\0"])
    middle = chance.choice([b"", noise, data[start:end] * 2, noise + data[start:end]])
    return data[:start] if chance.random() < 0.15 else data[:start] + middle + data[end:]


@each_case
def test_damaged_case_gives_a_dialogue_or_a_clear_error(case, tmp_path):
    expected, settings = expectation(case)
    target = shutil.copytree(case, tmp_path / "case") / expected["input"]
    files = [target] if target.is_file() else sorted(path for path in target.rglob("*") if path.is_file())
    chance = random.Random(case.name)
    for _ in range(6):
        file = chance.choice(files)
        original = file.read_bytes()
        file.write_bytes(mutated(original, chance))
        try:
            assert len(read([target], settings=settings)) > 0
        except ReadError as error:
            assert target.name in error.message
            assert error.hint
        file.write_bytes(original)
