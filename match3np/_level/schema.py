"""The JSON Schema of level files, for editors."""

import json
from pathlib import Path

import msgspec

from match3np._core.cells import COLOR_NAMES
from match3np._level.game_file import GAME_KEYS
from match3np._level.keys import SCHEMA_KEY, LevelKeys, ScoringKeys
from match3np._level.values import OTHER_SPELLINGS

SCHEMA_FILE = Path(__file__).parents[1] / "level.schema.json"


def schema_text() -> str:
    _, tables = msgspec.json.schema_components([LevelKeys])
    for table in tables.values():
        table["additionalProperties"] = False
    scoring = tables[ScoringKeys.__name__]["properties"]
    scoring |= {other: scoring[name] for other, name in OTHER_SPELLINGS.items() if name in scoring}
    level = tables.pop(LevelKeys.__name__)
    level["properties"][SCHEMA_KEY] = {"type": "string"}
    is_level = {"required": level.pop("required"), "propertyNames": {"enum": sorted(level["properties"])}}
    is_game_file = {"propertyNames": {"enum": [SCHEMA_KEY, "use", *GAME_KEYS]}}
    level["properties"] |= {
        "format": {"anyOf": [level["properties"]["format"], {"type": "object"}]},
        "palette": {"type": "array", "items": {"enum": COLOR_NAMES}},
        "bot": {"type": "string"},
        "curve": {},
    }
    level |= {"title": "match3np level or game file", "anyOf": [is_level, is_game_file]}
    schema = {SCHEMA_KEY: "https://json-schema.org/draft/2020-12/schema", **level, "$defs": tables}
    return json.dumps(schema, indent=1, sort_keys=True) + "\n"
