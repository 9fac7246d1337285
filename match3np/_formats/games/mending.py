"""Changing what our rules would refuse in another game's level, with a note on each change."""

import re

from match3np._core.cells import COLOR_NAMES
from match3np._formats.games.draft import Draft
from match3np._formats.games.opening import could_have_move, undealable_cells
from match3np._level.building import MIN_COLORS_TO_REFILL
from match3np._level.checks.diagnostic import Refusal
from match3np._level.checks.supply import supply
from match3np._level.checks.warnings import loading_warnings
from match3np._level.level import Level, level_from_keys


def mended_level(draft: Draft, name: str) -> Level:
    def built(**keys: object) -> Level:
        return level_from_keys(draft.keys() | {"name": name} | keys)

    _complete_colors(draft)
    try:
        level = built()
    except Refusal as refusal:
        if not any(diagnostic.key[:1] == ("goals",) for diagnostic in refusal.diagnostics):
            raise
        # A sure drop of ingredients loads only together with the goal that bounds it.
        _fit_goals(draft, built(goals={name: n for name, n in draft.goals.items() if name == "ingredients"}))
        level = built()
    else:
        level = built() if _fit_goals(draft, level) else level
    if not could_have_move(level._layout):
        _loosen_fixed_tiles(draft)
        level = built()
    while cells := undealable_cells(level._layout):
        row, col = cells[0]
        draft.board[row][col] = draft.board[row][col].replace("?", str(COLOR_NAMES.index(draft.colors[0]) + 1))
        draft.notes.append("a random tile at which every color would complete a run is given a fixed color")
        level = built()
    if loading_warnings(level._layout):
        draft.notes.append("a match that the board starts with clears only in the first move")
    if not draft.goals:
        draft.notes.append("the level has no goal, so its games are neither won nor lost")
    return level


def _complete_colors(draft: Draft) -> None:
    for color in COLOR_NAMES:
        if color not in draft.colors and len(set(draft.colors)) < MIN_COLORS_TO_REFILL:
            draft.colors.append(color)
            draft.notes.append(f"{color} is added to the colors, since a level needs {MIN_COLORS_TO_REFILL}")


def _fit_goals(draft: Draft, level: Level) -> bool:
    """Bring the goals within what the level can give, and tell whether that changed anything."""
    amounts = {name: amount for name, amount in draft.goals.items() if isinstance(amount, int)}
    short = {name: most for name, amount in amounts.items() if (most := supply(level._layout, name)) < amount}
    for name, most in short.items():
        if name in COLOR_NAMES and name not in draft.colors:
            draft.colors.append(name)
            draft.notes.append(f"{name} is added to the colors, since a goal asks for it")
        elif most:
            draft.goals[name] = int(most)
            draft.notes.append(f"the goal for {name} is lowered to all that the board has")
        else:
            del draft.goals[name]
            draft.notes.append(f"the goal for {name} is left out, since the board has none to give")
    return bool(short)


def _loosen_fixed_tiles(draft: Draft) -> None:
    """A game shuffles a board that starts without a move, where our deal would give up."""
    loosened = [[re.sub(r"^\d(?=\+|$)", "?", cell) for cell in row] for row in draft.board]
    if loosened != draft.board:
        draft.board = loosened
        draft.notes.append("the fixed tiles leave no legal move, so they are dealt at random")
