"""Damaged files and odd values: each loads or gets a LevelError. MATCH3NP_FUZZ_ROUNDS makes the run longer."""

import json
import os
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import match3np as m3
from match3np._io.origins import Origin
from match3np._io.rewriting import rewrite_level
from tests.conftest import FIXTURES

pytestmark = pytest.mark.filterwarnings("ignore::match3np.Match3Warning")

ROUNDS = int(os.environ.get("MATCH3NP_FUZZ_ROUNDS", "0"))
fuzzing = settings(
    max_examples=ROUNDS or 50,
    derandomize=not ROUNDS,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
SAMPLES = [FIXTURES / "level-format-1.json", FIXTURES / "level-format-2.toml"]
SCRAPS = [*"[]{}\"'=:,.#/\\\n\t\0?²٣ß\x1b\u2028\ufeff", '"""', "[[", "[]", "{}", '""', '"all"', '"\\ud800"', "X9", ""]
SCRAPS += ["null", "true", "nan", "-1", "0", "17", "1e999", "1e-320", "9" * 30, "1979-05-27", "0x" + "f" * 5000]
ODD_VALUES = st.recursive(
    st.sampled_from([None, True, 10**400, "all", "red", "?", "\ud800", b"?", 1j, np.zeros((2, 2)), range(10**30)])
    | st.integers(-1, 20)
    | st.floats()
    | st.text(max_size=5),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from(["", "from", "red", (1,)]), values),
    max_leaves=4,
)


@st.composite
def damaged(draw, sample):
    words = re.findall(r"\w+|.", sample.read_text(encoding="utf-8"), re.DOTALL)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(words) - 1))
        words[at : at + draw(st.sampled_from([0, 1, 9]))] = [draw(st.sampled_from(SCRAPS) | st.sampled_from(words))]
    return "".join(words)


def with_odd_value(value, data):
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 5)) == 5:
        return data.draw(ODD_VALUES)
    copy = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = with_odd_value(value[key], data)
    return copy


def level_or_none(make_level):
    try:
        return make_level()
    except m3.LevelError as error:
        assert len(str(error)) < 2000
        assert not re.search(r"[\0-\x1f]", str(error))
        return None


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
@fuzzing
@given(data=st.data())
def test_damaged_text_is_refused_or_can_be_rewritten(sample, saved, data):
    saved((FIXTURES / "level-format-2-house.toml").read_bytes(), "level-format-2-house.toml")
    path = saved(data.draw(damaged(sample)), sample.name)
    if level := level_or_none(lambda: m3.read_level(path)):
        longer = level.replace(moves=level.moves % 100 + 1)
        rewrite_level(longer, Origin(path))
        assert m3.read_level(path) == longer


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
@fuzzing
@given(data=st.data())
def test_an_odd_value_is_refused_or_can_be_written(sample, tmp_path, data):
    original = m3.read_level(sample)
    keys = original.to_dict() | {"board": [row.split() for row in original.board.split("\n")]}
    key = data.draw(st.sampled_from(list(keys)))
    if level := level_or_none(lambda: original.replace(**{key: with_odd_value(keys[key], data)})):
        assume("null" not in json.dumps(level.to_dict()))  # which meta may have, and TOML may not
        copy = tmp_path / sample.name
        m3.write_level(level, copy)
        assert m3.read_level(copy) == level
        rewrite_level(level, Origin(sample), copy)
        assert m3.read_level(copy) == level
