"""What happened in a game, in words. The widget, the report and the terminal all tell it the same way."""

from collections import Counter

from match3np._game.game import Game
from match3np._game.records import GoalProgress, Move, Turn, Wave
from match3np._results.wording import counted, goal_amount
from match3np._views.traits import SPECIAL_WORDS

_LOSSES = {
    "out_of_moves": "Out of moves",
    "no_moves": "Lost, with no move left to make",
    "endless": "Cut off in a cascade that would not end",
    "timer": "A countdown ran out",
}


def about_game(game: Game, bot: object = None) -> str:
    """What it takes to get the game again."""
    return f"game {game.number} of seed {game.seed}" + ("" if bot is None else f", by {bot}")


def progress_text(goal: GoalProgress) -> str:
    return f"{min(goal.done, goal.amount):,}/{goal.amount:,}"


def move_text(move: Move) -> str:
    start, end = (move.row, move.col), (move.to_row, move.to_col)
    return f"tap {start}" if start == end else f"swap {start} with {end}"


def wave_text(wave: Wave) -> str:
    parts = [f"{counted(wave.n_cleared, 'tile')}, +{wave.score:,}"]
    for verb, plane in (("fired", wave.fired), ("made", wave.made)):
        if kinds := Counter(SPECIAL_WORDS[code] for code in plane[plane > 0].tolist()):
            parts.append(f"{verb} " + ", ".join(kind if n == 1 else f"{kind} x{n}" for kind, n in kinds.items()))
    if wave.n_collected:
        parts.append(f"collected {counted(wave.n_collected, 'ingredient')}")
    return "; ".join(parts)


def aftermath_text(turn: Turn) -> str:
    """What changed the board after the last wave, if anything did."""
    spread = [f"chocolate spreads to {tuple(turn.chocolate)}"] if turn.chocolate is not None else []
    return "; ".join(spread + (["no move is left, so the tiles are shuffled"] if turn.shuffled else []))


def ending_text(game: Game) -> str:
    """How a game that is over ended."""
    if game.won:
        spare = f"with {counted(game.moves_left, 'move')} to spare" if game.moves_left else "on the last move"
        return f"Won {spare}"
    if game.end_reason == "completed":
        return f"Finished with {counted(game.score, 'point')}"
    lacking = ", ".join(goal_amount(goal.name, goal.amount - goal.done) for goal in game.goals if not goal.met)
    return _LOSSES[str(game.end_reason)] + (f". Short by {lacking}" if lacking else "")
