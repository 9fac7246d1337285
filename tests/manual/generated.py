"""The files and tables that follow from the code. `python -m tests.manual.generated` writes it all anew."""

import json
import re
from dataclasses import fields
from functools import reduce
from pathlib import Path

import click

import match3np as m3
import match3np.env
from match3np._level.obstacles.kind import TRAITS, Obstacle, Place
from match3np._level.rule_flags import PRESETS, RULE_FLAGS
from match3np._level.schema import SCHEMA_FILE, schema_text
from tests.manual import interface

DOCS = Path(__file__).parents[2] / "docs"


def traits_table():
    defaults = {each.name: each.default for each in fields(Obstacle)}
    yield "Key", "Default", "Meaning", "Only for", "Not with"
    for name, trait in TRAITS.items():
        default = trait.usual or ("None" if defaults[name] is None else f"`{json.dumps(defaults[name])}`")
        places = ", ".join(trait.places) if len(trait.places) < len(Place) else ""
        yield f"`{name}`", default, trait.meaning, places, ", ".join(f"`{other}`" for other in trait.not_with)


def rule_flags_table():
    yield "Rule flag", *(f"`{preset}`" for preset in PRESETS), "Meaning"
    for name, flag in RULE_FLAGS.items():
        yield f"`{name}`", *(f"`{json.dumps(getattr(flags, name))}`" for flags in PRESETS.values()), flag.meaning


def with_table(page, rows):
    """The page, with these rows in the table that has their heading."""
    heading, *body = rows
    lines = [f"| {' | '.join(row)} |".replace("  ", " ") for row in (heading, ["---"] * len(heading), *body)]
    found = re.search(rf"^( *){re.escape(lines[0])}\n(?: *\|.*\n)*", text := page.read_text("utf-8"), re.MULTILINE)
    return text.replace(found[0], "".join(f"{found[1]}{line}\n" for line in lines))


def with_interface(text):
    """The reference, with each name's signature and each command's flags as the code has them."""

    def entry(found):
        value = reduce(getattr, found[2].split("."), m3)
        return found[1] + "`" + interface.signature(value).replace("'", '"') + "`"

    def flags(found):
        options = (each for each in interface.commands()[found[2]].params if isinstance(each, click.Option))
        return f"{found[1]}{' '.join(f'`{option.opts[0]}`' for option in options) or 'None'} |"

    names, heading, commands = text.partition("## Commands")
    names = re.sub(r"^(\| \[`([\w.]+)`\]\([^)]+\))`\(.*?\)`", entry, names, flags=re.MULTILINE)
    return names + heading + re.sub(r"^(\| \[`(\w+)`\].* \| )[^|]*\|$", flags, commands, flags=re.MULTILINE)


def generated_files():
    tables = {DOCS / "obstacles.md": traits_table(), DOCS / "rules.md": rule_flags_table()}
    files = {SCHEMA_FILE: schema_text()} | {page: with_table(page, rows) for page, rows in tables.items()}
    return files | {DOCS / "reference.md": with_interface((DOCS / "reference.md").read_text("utf-8"))}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
