"""A draft as plain data for `web/editor.js`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from match3np._core.cells import COLOR_NAMES, HOLE, MAX_SIDE
from match3np._level.cell_notation import tile_text
from match3np._level.checks.supply import allowed_specials
from match3np._level.diagnostics import Diagnostic
from match3np._level.goals import goal_kinds
from match3np._level.level import Level, palette_of
from match3np._level.plain_keys import weights_of
from match3np._studies.results.printout import goal_words, level_title
from match3np._views.browser import Backdrop, goal_icon
from match3np._views.effect_words import special_text, special_word
from match3np._views.legend import traits_text
from match3np._views.pictures.art import fixtures as art
from match3np._views.pictures.art.obstacles import icon
from match3np._views.pictures.art.specials import tile_sprite
from match3np._views.pictures.art.tiles import tile_art
from match3np._views.pictures.scene import Fixtures, fixtures_of
from match3np._views.widgets.painting import ERASER, Painting, most_number

_MOST_FINDINGS = 8


def color_weights(draft: Painting) -> dict[str, float]:
    return {name: weight for name, weight in zip(COLOR_NAMES, weights_of(draft.keys["colors"]), strict=True) if weight}


def panel(draft: Painting, model: Level, at_hand: set[str]) -> dict[str, Any]:
    """`model` is the last valid version, and `at_hand` the obstacles that the palette shows first."""
    start, dealt = draft.picture()
    fixtures: Fixtures = fixtures_of(model) if model.shape == draft.board.shape else {}
    stage = Backdrop(start, fixtures | {"kinds": draft.board.kinds.values()})
    specials, diagnostics = draft.board.kinds.specials, draft.verdict[1]
    goals = [
        {"name": name, "amount": str(value["hits"] if counts_hits else value), "hits": counts_hits}
        | {"icon": stage.stack([goal_icon(name, stage.styles, specials)])}
        for name, value in draft.keys.get("goals", {}).items()
        for counts_hits in [isinstance(value, Mapping)]
    ]
    return {
        "name": level_title(model),
        "frame": stage.frame(start, dealt),
        "holes": (start.board == HOLE).ravel().tolist(),
        "palette": list(_palette(stage, draft, model, at_hand)),
        "moves": draft.keys["moves"],
        "max_side": MAX_SIDE,
        "colors": [
            {"name": name, "icon": stage.stack([tile_art(str(number))]), "is_on": name in color_weights(draft)}
            for number, name in enumerate(COLOR_NAMES, 1)
            if name in (*palette_of(model), *color_weights(draft))
        ],
        "goals": goals,
        "goal_names": [[name, goal_words(name), bool(kind)] for name, kind in goal_kinds(draft.board.kinds).items()],
        "findings": [_finding(diagnostic, draft.board.shape) for diagnostic in diagnostics[:_MOST_FINDINGS]],
        "n_findings": len(diagnostics),
        "is_valid": draft.verdict[0] is not None,
    } | stage.setting()


def _palette(stage: Backdrop, draft: Painting, model: Level, at_hand: set[str]) -> Iterator[dict[str, Any]]:
    def entry(brush: str, name: str, sprite: str, is_at_hand: bool, **more: Any) -> dict[str, Any]:
        return {"brush": brush, "name": name, "icon": stage.stack([sprite]), "is_at_hand": is_at_hand, **more}

    yield entry(ERASER, "eraser", art.ERASER, True, about="takes the topmost obstacle, as a right click does")
    yield entry("?", "random tile", tile_art("?"), True)
    yield entry("#", "hole", art.HOLE, True)
    yield entry(".", "empty", art.EMPTY, False)
    for name, kind in draft.board.kinds.items():
        number = {"meaning": "Countdown" if kind.countdown else "Layers", "most": most_number(kind)}
        number |= {"usual": kind.countdown or kind.layers}
        yield entry(name, name, icon(kind, stage.styles[kind]), name in at_hand, about=traits_text(kind), **number)
    for name in color_weights(draft):
        token = str(COLOR_NAMES.index(name) + 1)
        yield entry(token, name, tile_art(token), False)
    specials = draft.board.kinds.specials
    for special in (specials.kinds[name] for name in allowed_specials(model._layout)):
        for code, stripe in zip(() if special.fires_when_made else special.codes, (", row", ", column"), strict=False):
            tile, name = (
                specials.tile(0, code, special.colorless),
                special_word(code, specials) + stripe * (len(special.codes) > 1),
            )
            is_at_hand = special.name in specials.declared
            yield entry(tile_text(tile), name, tile_sprite(tile, specials), is_at_hand, about=special_text(special))


def _finding(diagnostic: Diagnostic, shape: tuple[int, int]) -> dict[str, Any]:
    """With each cell that its words name."""
    text = diagnostic.describe()
    named = ((int(row), int(col)) for row, col in re.findall(r"\((\d+), (\d+)\)", text))
    cells = sorted({row * shape[1] + col for row, col in named if row < shape[0] and col < shape[1]})
    return {"text": text, "severity": diagnostic.severity, "cells": cells}
