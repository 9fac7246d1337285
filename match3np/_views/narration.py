"""What happened in a game, in words. The widget, the report and the terminal all tell it the same way."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from match3np._core.text import counted, printable
from match3np._engine.actions import Move
from match3np._level.diagnostics import listed
from match3np._level.level import has_unscored_bonus, headline
from match3np._level.obstacles.kind import Obstacle
from match3np._level.position import Position
from match3np._play.game import Game
from match3np._play.turns import WAVES_AT_ONCE, GoalProgress, Turn, Wave
from match3np._studies.results.printout import goal_amount, goal_words
from match3np._views import narration
from match3np._views.effect_words import special_word
from match3np._views.pictures.scene import fixtures_of
from match3np._views.pictures.terminal import position_text, routes_text

_LOSSES = {
    "out_of_moves": "Out of moves",
    "no_moves": "Lost, with no move left to make",
    "endless": "Cut off in a cascade that would not end",
}


def about_game(game: Game, bot: object = None) -> str:
    """What it takes to get the game again."""
    return f"game {game.number} of seed {game.seed}" + ("" if bot is None else f", by {bot}")


def progress_text(goal: GoalProgress) -> str:
    return f"{min(goal.done, goal.amount):,}/{goal.amount:,}"


def move_text(move: Move) -> str:
    start, end = (move.row, move.col), (move.to_row, move.to_col)
    return f"tap {start}" if start == end else f"swap {start} with {end}"


def events(turn: Turn) -> Iterator[tuple[Wave, str]]:
    """The waves and the conveyors' step in their order, each with its words. They are worded only if asked for."""
    first_after = next((n for n, wave in enumerate(turn.waves) if wave.by_conveyor), len(turn.waves))
    yield from _worded(turn.waves[:first_after], 1)
    if turn.conveyed:
        yield turn.conveyed, _conveyors_text(turn.conveyed)
    yield from _worded(turn.waves[first_after:], first_after + 1)


def _worded(waves: tuple[Wave, ...], first: int) -> Iterator[tuple[Wave, str]]:
    return ((wave, f"wave {number:,}: {wave_text(wave)}") for number, wave in enumerate(waves, first))


def wave_text(wave: Wave) -> str:
    parts = [f"{counted(wave.n_cleared, 'tile')}, +{wave.score:,}"]
    for verb, plane in (("fired", wave.fired), ("made", wave.made)):
        if specials := Counter(special_word(code, wave.before._specials) for code in plane[plane > 0].tolist()):
            parts.append(f"{verb} {_listed(specials)}")
    return "; ".join([*parts, *_harm(wave), *_arrivals(wave), *_collection(wave)])


def _conveyors_text(step: Wave) -> str:
    return "; ".join(["the conveyors move", *_collection(step)])


def _harm(wave: Wave) -> Iterator[str]:
    kinds, done = _kinds(wave.after, wave.before), {verb: Counter[str]() for verb in ("hit", "removed", "spread")}
    for name, hurt in wave.obstacles_hit.items():
        removed, (height, width) = wave.obstacles_removed.get(name, np.zeros_like(hurt)), kinds[name].size
        done["hit"][name] = -(-int((hurt & ~removed).sum()) // (height * width))
        done["spread" if kinds[name].paints else "removed"][name] = int(removed.sum()) // (height * width)
    return (f"{verb} {_listed(+counts)}" for verb, counts in done.items() if +counts)


def _arrivals(wave: Wave) -> Iterator[str]:
    """The kinds of which more are on the board than the wave left, by an effect or a spawner."""
    before, kinds, more = wave.before.obstacles, _kinds(wave.after), Counter[str]()
    for name, plane in wave.after.obstacles.items():
        n_left = np.count_nonzero(before.get(name, 0)) - np.count_nonzero(wave.obstacles_removed.get(name, 0))
        more[name] = int(np.count_nonzero(plane) - n_left) // math.prod(kinds[name].size) * kinds[name].takes_room
    if +more:
        yield f"added {_listed(+more)}"


def _collection(wave: Wave) -> Iterator[str]:
    if wave.n_collected:
        names = " or ".join(kind.name for kind in leaving_kinds(wave))
        yield f"collected {_listed({names: wave.n_collected})}"


def leaving_kinds(wave: Wave) -> list[Obstacle]:
    """The kinds that left by an exit. If all that left came in the same fall, those that could have."""
    stayed = {tuple(cell) for cell in wave.origin.reshape(-1, 2).tolist()}
    sheets = [sheet for sheet in wave.before._sheets if sheet.kind.exits]
    left = [sheet.kind for sheet in sheets if any(not wave.cleared[cell] for cell in set(sheet.corners()) - stayed)]
    return left or [sheet.kind for sheet in sheets]


def aftermath_text(turn: Turn) -> str:
    """What happened after the last wave, if anything did."""
    shuffle = ["no move is left, so the tiles are shuffled"] * turn.shuffled
    bonus = turn.score - sum(wave.score for wave in (*turn.waves, turn.conveyed) if wave)
    return "; ".join([*_makings(turn), *_countdown(turn), *shuffle, *[f"+{bonus:,} for the moves left"] * (bonus > 0)])


def _makings(turn: Turn) -> Iterator[str]:
    if not turn.placed:
        return
    last = turn.conveyed if turn.conveyed and not turn.waves[-1].by_conveyor else turn.waves[-1]
    before, after, cells = last.after._parts(), turn.after._parts(), defaultdict(list)
    for cell in turn.placed:
        there = {part.name for part in before.get(cell, ())}
        names = "+".join(part.name for part in after.get(cell, ()) if part.name not in there)
        code = int(turn.after.specials[cell])
        cells[names or f"a {special_word(code, turn.after._specials) if code else 'new'} tile"].append(cell)
    kinds = _kinds(turn.after)
    for name, places in cells.items():
        yield f"{name} {'spreads to' if name in kinds and kinds[name].makes else 'is put on'} {listed(places)}"


def _countdown(turn: Turn) -> Iterator[str]:
    if turn.end_reason is None and (soonest := _soonest(turn.after)):
        yield f"{soonest[1]} runs out in {counted(soonest[0], 'move')}"


def _soonest(position: Position) -> tuple[int, str] | None:
    """The moves that the first countdown has left, and what it is."""
    timed = (sheet for sheet in position._sheets if sheet.kind.countdown)
    instances = ((s.part_at(cell).countdown, f"the {s.kind.name} at {cell}") for s in timed for cell in s.corners())
    return min(instances, default=None)


def _kinds(*positions: Position) -> dict[str, Obstacle]:
    return {sheet.kind.name: sheet.kind for position in positions for sheet in position._sheets}


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(name if n == 1 else f"{name} x{n}" for name, n in counts.items())


def ending_text(game: Game) -> str:
    """How a game that is over ended."""
    if game.won:
        spare = f"with {counted(game.moves_left, 'move')} to spare" if game.moves_left else "on the last move"
        stars = () if has_unscored_bonus(game.level) else game.level._layout.stars
        return f"Won {spare}" + (f", and {counted(sum(game.score >= s for s in stars), 'star')}" if stars else "")
    if game.end_reason == "completed":
        return f"Finished with {counted(game.score, 'point')}"
    soonest = _soonest(game.position) if game.end_reason == "timer" else None
    cause = f"Lost, as {soonest[1]} ran out" if soonest else _LOSSES[str(game.end_reason)]
    unmet = [(goal, given) for goal, given in zip(game.goals, game.level.goals.values(), strict=True) if not goal.met]
    lacking = ", ".join(
        goal_amount(
            goal.name, {"hits": goal.amount - goal.done} if isinstance(given, Mapping) else goal.amount - goal.done
        )
        for goal, given in unmet
    )
    return cause + (f". Short by {lacking}" if lacking else "")


def transcript(game: Game, about: str, *, color: bool, waves: bool) -> Iterator[str]:
    """Each move on the board that it was made on, and with `waves` the board of each wave as well."""
    yield printable(headline(game.level))
    yield printable(about)
    yield from routes_text(game.board, fixtures_of(game.level))
    score = 0
    for number, turn in enumerate(game.turns, 1):
        score += turn.score
        yield f"\nMove {number:,} of {game.level.moves:,}: {narration.move_text(turn.move)}"
        yield from _turn_lines(turn, color, waves)
        goals = [f"{goal_words(goal.name)} {narration.progress_text(goal)}" for goal in turn.goals]
        yield "  " + ", ".join(goals if "score" in game.level.goals else [*goals, f"score {score:,}"])
    yield f"\n{narration.ending_text(game)}"
    yield position_text(game.position, color=color)


def _turn_lines(turn: Turn, color: bool, waves: bool) -> Iterator[str]:
    moved = np.zeros(turn.before.board.shape, bool)
    moved[turn.move.row, turn.move.col] = moved[turn.move.to_row, turn.move.to_col] = True
    yield position_text(turn.before, color=color, highlight=moved)
    for wave, words in islice(narration.events(turn), None if waves else WAVES_AT_ONCE):
        yield f"  {words}"
        if waves:
            yield position_text(wave.before, color=color, highlight=wave.hit)
    if not waves and (unseen := len(turn.waves) + bool(turn.conveyed) - WAVES_AT_ONCE) > 0:
        yield f"  and {counted(unseen, 'more wave')}, which --waves shows"
    if aftermath := narration.aftermath_text(turn):
        yield f"  {aftermath}"
