"""`use`: the obstacles, rules and scoring that a studio keeps in one file for all its levels."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from match3np._core.files import read_text
from match3np._level import plain_keys
from match3np._level.diagnostics import Diagnostic, Refusal, shown
from match3np._level.keys import SCHEMA_KEY, SHARED_KEYS, ScoringKeys
from match3np._level.obstacles.declarations import kinds_of, over, read_declarations
from match3np._level.syntax import parse
from match3np._level.values import plain_name, read_table, table

MAX_SHARED_BYTES = 1_000_000


def with_shared(keys: dict[str, Any], folder: Path | None) -> dict[str, Any]:
    """The level's keys over those of the file that it uses."""
    if not isinstance(keys["use"], str | os.PathLike):
        raise Refusal(f"must be the name of one file, not {shown(keys['use'])}", ("use",))
    path = (folder or Path()) / keys["use"]
    try:
        shared = _read(_parsed(path))
    except Refusal as refusal:
        inside = refusal.diagnostics
        refusal.diagnostics = [Diagnostic(one.describe(str(path)), ("use",), severity=one.severity) for one in inside]
        raise
    own = read_declarations(keys.get("obstacles", {}), shared["obstacles"])
    for name, traits in own.items():
        if traits.get("like") == name and name in shared["obstacles"]:
            del traits["like"]
            own[name] = over(shared["obstacles"][name], traits)
    return keys | {
        "obstacles": shared["obstacles"] | own,
        "rules": plain_keys.rules_over(shared["rules"], keys.get("rules", {})),
        "scoring": shared["scoring"] | read_table(keys.get("scoring", {}), ScoringKeys, ("scoring",)),
    }


def _parsed(path: Path) -> Any:
    if not os.path.isfile(path):  # noqa: PTH113 (it takes any name)
        raise Refusal("there is no such file")
    try:
        return parse(read_text(path, MAX_SHARED_BYTES))
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot be read: {str(error).removeprefix(f'{path} ')[:200]}") from None


def _read(given: object) -> dict[str, Any]:
    for name in (plain_name(str(name)) for name in (given if isinstance(given, Mapping) else ())):
        if name == "use":
            raise Refusal("a file that is used cannot use another")
        if name == "moves":
            raise Refusal(f"this is a level, and a file that is used holds only {', '.join(SHARED_KEYS)}")
    keys = table(given, ("format", *SHARED_KEYS, SCHEMA_KEY), ())
    if keys.keys().isdisjoint(SHARED_KEYS):
        raise Refusal(f"has none of {', '.join(SHARED_KEYS)}")
    plain_keys.require_known_format(keys.get("format", 1))
    obstacles = read_declarations(keys.get("obstacles", {}))
    kinds_of(obstacles)
    rules, scoring = (
        plain_keys.read_rules(keys.get("rules", "classic")),
        plain_keys.read_scoring(keys.get("scoring", {})),
    )
    return {"obstacles": obstacles, "rules": rules, "scoring": scoring}
