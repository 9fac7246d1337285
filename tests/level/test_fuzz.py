"""Damaged files and odd values: each loads or gets a LevelError. MATCH3NP_FUZZ_ROUNDS makes the run longer."""

import json
import os
import random
import re

import numpy as np
import pytest

import match3np as m3
from match3np._level.checks.warnings import lesser_problems
from tests.level.conftest import FIXTURES
from tests.level.kit_files import GARDEN, candy, random_candy, random_garden, record, tile

pytestmark = pytest.mark.filterwarnings("ignore::match3np.Match3Warning")

ROUNDS = int(os.environ.get("MATCH3NP_FUZZ_ROUNDS", "300"))
SAMPLES = {
    "toml": lambda rng: (FIXTURES / "level-format-1.toml").read_text(),
    "json": lambda rng: (FIXTURES / "level-format-1.json").read_text(),
    "garden": lambda rng: rng.choice([GARDEN, random_garden(rng)]),
    "candy": lambda rng: candy([None, tile(element="Ice")], [record("ReachScoreGoal", score=5)], 3, 2),
}
SCRAPS = [
    *"[]{}\"'=:,.#/\\\n\t\0?²٣ß\x1b\u2028",
    '"""',
    "[[",
    "null",
    "true",
    "nan",
    "-1",
    "0",
    "1e999",
    "1e-320",
    "17",
]
SCRAPS += ["9" * 30, "1979-05-27", "[]", "{}", '""', '"all"', '"\\ud800"', "X9", "\ufeff", "0x" + "f" * 5000]
VALUES = [None, True, -1, 0, 1, 3, 2.5, 10**400, float("inf"), float("nan"), "", "all", "red", "?", "\ud800"]
VALUES += [[], {}, [[]], [[0, 0]], [None], {"": 1}, {"from": 1, "to": 2}, [{}]]
PYTHON_VALUES = [b"?", {1}, 1j, np.zeros(()), np.zeros((2, 2)), np.int8(3), np.float32(2), {(1,): 1}, range(10**30)]


def damaged(text, rng):
    words = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words))
        words[at : at + rng.choice([0, 1, 1, 1, 9])] = [rng.choice([*SCRAPS, *rng.choices(words, k=30), ""])]
    return "".join(words)


def with_odd_value(value, rng, odd_values):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.15:
        return rng.choice(odd_values)
    copy = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = with_odd_value(value[key], rng, odd_values)
    return copy


def loads(make_level, folder):
    try:
        level = make_level()
    except m3.LevelError as error:
        assert len(str(error)) < 2000
        assert not re.search(r"[\0-\x1f]", str(error))
        return False
    lesser_problems(level._layout)
    m3.write_level(level, folder / "copy.toml")
    assert m3.read_level(folder / "copy.toml") == level
    return True


@pytest.mark.parametrize("kind", SAMPLES)
def test_damaged_text(kind, saved, tmp_path):
    rng = random.Random(kind)
    texts = (damaged(SAMPLES[kind](rng), rng) for _ in range(ROUNDS))
    assert {loads(lambda text=text: m3.read_level(saved(text)), tmp_path) for text in texts} == {True, False}


def test_odd_values_in_a_kit_file(saved, tmp_path):
    rng = random.Random(1)
    kits = (json.loads(random_candy(rng).replace(",\n ]", "]")) for _ in range(ROUNDS // 3))
    texts = (json.dumps(with_odd_value(kit, rng, VALUES)) for kit in kits)
    assert {loads(lambda text=text: m3.read_level(saved(text)), tmp_path) for text in texts} == {True, False}


def test_odd_values_from_python(full_level, tmp_path):
    rng = random.Random(2)
    keys = full_level.to_dict() | {"board": [row.split() for row in full_level.board.split("\n")]}
    changes = ({key: with_odd_value(keys[key], rng, VALUES + PYTHON_VALUES)} for key in rng.choices([*keys], k=ROUNDS))
    assert {loads(lambda change=change: full_level.replace(**change), tmp_path) for change in changes} == {True, False}
