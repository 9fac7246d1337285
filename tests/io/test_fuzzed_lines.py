"""Damaged JSON Lines, of games and of plays: each is read, or gets a short ValueError."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import match3np as m3
from tests.io.test_fuzz import damaged, fuzzing, with_odd_value

pytestmark = pytest.mark.filterwarnings("ignore::match3np.Match3Warning")

LEVEL = m3.Level(board="? ? ? ? / ? box ? ?+grass / ? ? ?+fuse:9 ?", rules="saga", moves=2, goals={"box": 1})
PLAYS = [
    {"event_name": event, "ts": 7, "event_params": [{"key": "level", "value": {"int_value": 2}}], "props": outcome}
    for won in (True, False)
    for event, outcome in (("level_start", {}), ("level_end", {"success": won}))
]


@pytest.fixture(scope="module", params=[m3.verify, m3.read_plays], ids=lambda read: read.__name__)
def reader_and_sample(request, tmp_path_factory):
    sample = tmp_path_factory.mktemp("lines") / "sample.jsonl"
    if request.param is m3.verify:
        m3.simulate(LEVEL, n_games=1, rng=0).replay(0).write_log(sample)
    else:
        sample.write_text("".join(json.dumps(play) + "\n" for play in PLAYS))
    request.param(sample)
    return request.param, sample


def require_an_answer(read, path):
    try:
        str(read(path))
    except ValueError as error:
        assert path.name in str(error) and len(str(error)) < 2000


@fuzzing
@given(data=st.data())
def test_damaged_text(reader_and_sample, saved, data):
    read, sample = reader_and_sample
    require_an_answer(read, saved(data.draw(damaged(sample)), "damaged.jsonl"))


@fuzzing
@given(data=st.data())
def test_an_odd_value(reader_and_sample, saved, data):
    read, sample = reader_and_sample
    lines = [json.loads(line) for line in sample.read_text("utf-8").splitlines()]
    at = data.draw(st.integers(0, len(lines) - 1))
    lines[at] = with_odd_value(lines[at], data)
    text = "\n".join(json.dumps(line, default=str, skipkeys=True) for line in lines)
    require_an_answer(read, saved(text, "odd.jsonl"))
