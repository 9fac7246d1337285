import inspect
import json
import tomllib
from pathlib import Path

import jsonschema
import pytest

import match3np as m3
from match3np._level.keys import LEVEL_KEYS
from match3np._level.obstacles.catalog import CATALOG
from match3np._level.schema import SCHEMA_FILE, schema_text

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)


def test_the_published_schema_is_current():
    VALIDATOR.check_schema(SCHEMA)
    assert json.loads(schema_text()) == SCHEMA


def test_a_level_takes_the_declared_keys():
    assert set(inspect.signature(m3.Level).parameters) == set(LEVEL_KEYS)
    assert [key for key in LEVEL_KEYS if not hasattr(m3.Level, key)] == ["format", "use"]


def test_it_accepts_the_bundled_levels_the_fixtures_and_the_catalog():
    files = [*ROOT.glob("match3np/_io/bundled/**/*.toml"), *ROOT.glob("tests/fixtures/level-*.toml")]
    assert len(files) > 40
    for file in files:
        VALIDATOR.validate(tomllib.loads(file.read_text(encoding="utf-8")))
    VALIDATOR.validate({"obstacles": CATALOG})


@pytest.mark.parametrize(
    "keys",
    [
        {"move": 3},
        {"moves": 0},
        {"rules": {"refil": False}},
        {"stars": [1, 2]},
        {"boosters": [3]},
        {"goals": {"red": "many"}},
        {"obstacles": {"urn": {"place": "roof"}}},
        {"obstacles": {"urn": {"on_hit": {"fish": 9}}}},
        {"spawners": [{"drops": {"vase": {"at_lest": 1}}}]},
    ],
    ids=str,
)
def test_it_refuses_what_loading_refuses(keys):
    assert not VALIDATOR.is_valid({"moves": 9} | keys)
    with pytest.raises(m3.LevelError):
        m3.Level(**keys)


def test_a_file_may_name_its_schema(saved):
    text = '{"$schema": "level.schema.json", "moves": 9}'
    VALIDATOR.validate(json.loads(text))
    assert m3.read_level(saved(text, "a.json")) == m3.Level(name="a", moves=9)
