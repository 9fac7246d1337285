"""A kit's level on its way to being ours, and what it takes to make it play by our rules."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from match3np._core.cells import COLOR_NAMES, Blocker, Cell
from match3np._formats.games.opening import could_have_move, undealable_cells
from match3np._level.building import MIN_COLORS_TO_REFILL, build
from match3np._level.checks.diagnostic import listed
from match3np._level.checks.reach import distances, distances_to, ways_down
from match3np._level.checks.supply import droppers, starting_count, supply
from match3np._level.flow import cells_of
from match3np._level.grids import Grid
from match3np._level.keys import MAX_AMOUNT
from match3np._level.layout import Layout

_ALWAYS_DIFFERS = "points are counted differently than in the kit, and the level is played by the saga rules"


@dataclass
class Draft:
    """What an importer has read. `notes` tells the user what is only approximate."""

    moves: int
    colors: Counter[str]
    board: Grid
    jelly: list[list[int]]
    goals: dict[str, int | str] = field(default_factory=dict)
    spawners: list[dict[str, Any]] = field(default_factory=list)
    exits: list[Cell] | None = None
    stones_fall: bool = False  # in the kit
    notes: list[str] = field(default_factory=lambda: [_ALWAYS_DIFFERS])

    def keys(self) -> dict[str, Any]:
        """The keys of the level."""
        grids = {"board": self.board, "jelly": self.jelly, "spawners": self.spawners, "exits": self.exits}
        return {"moves": self.moves, "colors": self.colors, "rules": "saga", "goals": self.goals} | grids

    def layout(self) -> Layout:
        """The layout so far, without the goals, which may yet be beyond reach."""
        return build(self.keys() | {"goals": {}, "spawners": [_unsure(entry) for entry in self.spawners]})[1]

    def ask(self, amounts: list[tuple[str, str, int]]) -> None:
        """Set goals from (our name, the kit's name, amount). Kinds that are one here add up; repeats do not."""
        largest: dict[tuple[str, str], int] = {}
        for ours, theirs, amount in amounts:
            if amount:
                largest[ours, theirs] = max(amount, largest.get((ours, theirs), 0))
        for name in dict.fromkeys(ours for ours, _ in largest):
            parts = {theirs: amount for (ours, theirs), amount in largest.items() if ours == name}
            self.goals[name] = min(sum(parts.values()), MAX_AMOUNT)
            if len(parts) > 1:
                self.notes.append(f"the goals for {' and '.join(parts)} are merged into {name} = {self.goals[name]}")


def _unsure(spawner: dict[str, Any]) -> dict[str, Any]:
    """A sure drop of ingredients loads only together with the goal that bounds it."""
    return spawner | {"drops": {"ingredient": 0.5}} if "drops" in spawner else spawner


def make_playable(draft: Draft) -> None:
    """Change whatever our rules would refuse or could never finish, and note each change."""
    _uncover_jelly(draft)
    _complete_colors(draft)
    _fix_undealable_cells(draft)
    _loosen_dead_start(draft)
    if draft.stones_fall:
        _refill_under_stones(draft)
    _open_exits(draft)
    _lower_goals(draft)


def _uncover_jelly(draft: Draft) -> None:
    covered = []
    for row, tokens in enumerate(draft.board):
        for col, token in enumerate(tokens):
            if token == "S" and draft.jelly[row][col]:
                covered.append((row, col))
            if token in ("S", "#"):
                draft.jelly[row][col] = 0
    if covered:
        draft.notes.append(f"jelly under a stone could never be cleared, and is left out at {listed(covered)}")


def _complete_colors(draft: Draft) -> None:
    for color in COLOR_NAMES:
        tiles = sum(token[0] == str(COLOR_NAMES.index(color) + 1) for row in draft.board for token in row)
        if color not in draft.colors and int(draft.goals.get(color, 0)) > tiles:
            draft.colors[color] = 1
            draft.notes.append(f"{color} is added to the colors, since a goal asks for it")
    for color in COLOR_NAMES:
        if color not in draft.colors and len(draft.colors) < MIN_COLORS_TO_REFILL:
            draft.colors[color] = 1
            draft.notes.append(f"{color} is added to the colors, since a level needs {MIN_COLORS_TO_REFILL}")


def _loosen_dead_start(draft: Draft) -> None:
    """A kit shuffles a board that starts without a move, where our deal would give up."""
    if could_have_move(draft.layout()):
        return
    loosened = [["?" if token.isdigit() else token for token in row] for row in draft.board]
    if could_have_move(replace(draft, board=loosened).layout()):
        draft.board = loosened
        draft.notes.append("the fixed tiles leave no legal move, so they are dealt at random")


def _fix_undealable_cells(draft: Draft) -> None:
    """A kit lets a random tile complete a run, and our deal does not."""
    while cells := undealable_cells(draft.layout()):
        row, col = cells[0]
        color = next(color for color in COLOR_NAMES if color in draft.colors)
        draft.board[row][col] = draft.board[row][col].replace("?", str(COLOR_NAMES.index(color) + 1))
        draft.notes.append(f"every color would complete a run at {cells[0]}, so that tile is fixed as {color}")


def _refill_under_stones(draft: Draft) -> None:
    layout = draft.layout()
    ways = ways_down(layout)
    sources = [spawner.cell for spawner in layout.spawners]
    added: list[Cell] = []
    while unfilled := ways.keys() - distances(ways, sources + added).keys():
        added.append(min(unfilled))
    if added:
        drops = next((entry for entry in draft.spawners if "drops" in entry), {})
        draft.spawners.append(drops | {"cells": added})
        draft.notes.append(f"stones cut off cells that the kit would refill, so spawners are added at {listed(added)}")


def _open_exits(draft: Draft) -> None:
    layout = draft.layout()
    ways = ways_down(layout)
    sources = cells_of(layout.start.blockers == Blocker.INGREDIENT)
    sources += [spawner.cell for spawner in droppers(layout, "ingredient")]
    stranded = set(sources) - distances_to(ways, layout.exits).keys()
    if dead_ends := sorted(cell for cell in distances(ways, stranded) if not ways[cell]):
        draft.exits = [*layout.exits, *dead_ends]
        draft.notes.append(f"ingredients would be caught above stones, so exits are added at {listed(dead_ends)}")


def _lower_goals(draft: Draft) -> None:
    layout = draft.layout()
    for name, amount in list(draft.goals.items()):
        most = supply(layout, name) if isinstance(amount, int) else starting_count(layout, name)
        if not most:
            del draft.goals[name]
            draft.notes.append(f"the goal {name} = {amount} is left out, since the board has none to give")
        elif isinstance(amount, int) and amount > most:
            draft.goals[name] = int(most)
            draft.notes.append(f"the goal {name} = {amount} is lowered to {most}, which is all that the board has")
    if not draft.goals:
        draft.notes.append("the level has no goal, so its games are neither won nor lost")
