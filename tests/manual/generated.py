"""The files and tables that follow from the code. `python -m tests.manual.generated` writes it all anew."""

import json
import re
from dataclasses import fields
from pathlib import Path

from match3np._level.obstacles.kind import TRAITS, Obstacle, Place
from match3np._level.rule_flags import PRESETS, RULE_FLAGS
from match3np._level.schema import SCHEMA_FILE, schema_text
from tests.manual import reference

DOCS = Path(__file__).parents[2] / "docs"


def traits_table():
    defaults = {each.name: each.default for each in fields(Obstacle)}
    yield "Key", "Default", "Meaning", "Only for"
    for name, trait in TRAITS.items():
        default = trait.usual or ("None" if defaults[name] is None else f"`{json.dumps(defaults[name])}`")
        places = ", ".join(trait.places) if len(trait.places) < len(Place) else ""
        yield f"`{name}`", default, trait.meaning, places


def rule_flags_table():
    yield "Rule flag", *(f"`{preset}`" for preset in PRESETS), "Meaning"
    for name, flag in RULE_FLAGS.items():
        yield f"`{name}`", *(f"`{json.dumps(getattr(flags, name))}`" for flags in PRESETS.values()), flag.meaning


def with_table(text, rows):
    """The page's text, with these rows in the table that has their heading."""
    heading, *body = rows
    lines = [f"| {' | '.join(row)} |".replace("  ", " ") for row in (heading, ["---"] * len(heading), *body)]
    found = re.search(rf"^( *){re.escape(lines[0])}\n(?: *\|.*\n)*", text, re.MULTILINE)
    return text.replace(found[0], "".join(f"{found[1]}{line}\n" for line in lines))


def generated_files():
    tables = {
        DOCS / "obstacles.md": traits_table(),
        DOCS / "rules.md": rule_flags_table(),
        DOCS / "commands.md": reference.commands_table(),
    }
    pages = {page: with_table(page.read_text("utf-8"), rows) for page, rows in tables.items()}
    return pages | {SCHEMA_FILE: schema_text(), DOCS / "reference.md": reference.python_reference()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
