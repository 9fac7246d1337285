"""Fits the weights of the evaluator's terms: python -m benchmarks.fit_planner

Each round plays pairs of opposite random changes on common random numbers, and steps toward the quicker wins.
Other weights give other games for a seed, so after a release a refit needs a new RULES_VERSION.
"""

import click
import numpy as np

import match3np as m3
from benchmarks.races import bundled
from match3np._bots.bot import Bot
from match3np._bots.evaluation.terms import TERM_WEIGHTS_FILE, fitted_term_weights
from match3np._play.chunks import play_chunk

GAMES_A_TRY = 12
TRIES_A_LEVEL = 24
CHANGE, LEAST_CHANGE = 0.35, 16  # of a value, as a share of it and on top of that
STEP = 30
NAMES, START = zip(*fitted_term_weights(), strict=True)
LOST = 3  # a game that is not won in twice the move limit counts as this many limits


def _drill(
    board: str, goals: dict, rules: object = "saga", colors: int = 5, moves: int = 35, **keys: object
) -> m3.Level:
    """Rows are parted by slashes. `J` is a tile on two layers of jelly."""
    rows = [row.split() for row in board.split("/")]
    jelly = "\n".join(" ".join("2" if "J" in cell else "." for cell in row) for row in rows)
    cells = "\n".join(" ".join(cell.replace("J", "") or "?" for cell in row) for row in rows)
    return m3.Level(board=cells, jelly=jelly, goals=goals, rules=rules, colors=colors, moves=moves, **keys)


def drills() -> list[m3.Level]:
    """What the bundled levels have little of: goals that only blasts reach, deep blockers, and long ways to an exit."""
    jelly, free, fish = {"jelly": "all"}, "? ? ? ? ? ? ? ? ? /", {"preset": "saga", "square": True}
    steel = {"steel": {"layers": 2, "hit_by": ["blast"]}}
    return [
        _drill(("? ? ? ? ? ? ? # J /" * 8)[:-1], jelly),
        _drill(free * 6 + "# # # # # # # # # / J # J # J # J # J", jelly, fish),
        _drill(
            "J # ? ? ? ? ? # J /" * 2 + "# # ? ? ? ? ? # # /" + free * 3 + "# # # ? ? ? # # # / J J # ? ? ? # J J",
            jelly,
        ),
        _drill(free * 6 + "steel ? steel ? steel ? steel ? steel", {"steel": "all"}, obstacles=steel),
        _drill(free * 4 + "X1 " * 9 + "/" + "X2 " * 9 + "/" + "X3J " * 9 + "/" + "X3J " * 9, jelly, fish, moves=45),
        _drill(("? ? ? ? ? X2 X3 X4J X4J /" * 8)[:-1], jelly, moves=45),
        _drill(("J J J J J J J J J /" * 9)[:-1], jelly, fish, colors=6, moves=50),
        _drill(
            "I ? ? ? I ? ? ? I /" + free * 7 + free[:-1],
            {"ingredients": 3},
            moves=60,
            exits=[[8, col] for col in range(1, 8)],
        ),
        _drill("I # ? ? ? ? ? # I /" + "X1 # ? ? ? ? ? # X1 /" * 5 + "X2 # ? ? ? ? ? # X2", {"ingredients": 2}),
        _drill(
            free * 3 + ("box:3 X4 " * 4 + "box:3 /") * 5 + "X5 " * 9,
            {"box": {"hits": 70}, "crates": {"hits": 90}},
            fish,
            4,
        ),
        _drill(("box:4 box:2 ? ? ? ? ? box:2 box:4 /" * 8) + "box:5 " * 9, {"box": "all"}, fish),
        _drill(
            "? ? I ? ? ? I ? ? /" + free * 3 + "X2 " * 9 + "/" + "?+honey " * 9 + "/" + "X3 " * 9 + "/" + free[:-1],
            {"ingredients": 2},
            fish,
        ),
        _drill(
            free * 3
            + "?+key X2 " * 4
            + "?+key /"
            + "X2 ?+key+honey " * 4
            + "X2 /"
            + "chest:7J " * 9
            + "/"
            + "X1J " * 9,
            jelly,
            fish,
        ),
        _drill((free * 9)[:-1], {"striped": 8, "wrapped": 3, "color_bomb": 1}),
    ]


def fitting_levels() -> list[m3.Level]:
    """Every second level of `modern` is held out."""
    return [*bundled("pack"), *bundled("modern")[::2], *drills()]


def with_signs(term_weights: np.ndarray) -> np.ndarray:
    """A cost stays a cost, and a value a value."""
    return np.sign(START) * np.maximum(np.sign(START) * term_weights, 1)


def moves_needed(level: m3.Level, term_weights: np.ndarray, seed: int) -> float:
    bot = Bot("planner", (("skill", 1.0), ("term_weights", tuple(zip(NAMES, map(round, term_weights), strict=True)))))
    to_win = play_chunk(level, bot, seed, 0, GAMES_A_TRY, extra_moves=level.moves).rows["moves_to_win"]
    return float(np.where(to_win > 0, to_win, LOST * level.moves).mean())


def one_round(levels: list[m3.Level], term_weights: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """The step to take, and the mean logarithm of the moves needed."""
    sizes, slopes, logarithms = CHANGE * np.abs(term_weights) + LEAST_CHANGE, [], []
    for level in levels:
        for _ in range(TRIES_A_LEVEL):
            signs, seed = rng.choice([-1, 1], len(term_weights)), int(rng.integers(10**9))
            up, down = np.log(
                [moves_needed(level, with_signs(term_weights + way * signs * sizes), seed) for way in (1, -1)]
            )
            slopes.append(signs * (down - up) / 2)
            logarithms.append((up + down) / 2)
    return STEP * sizes * np.mean(slopes, axis=0), float(np.mean(logarithms))


@click.command(help=__doc__)
@click.option("--rounds", default=60, show_default=True, type=click.IntRange(min=1))
@click.option("--seed", default=0, show_default=True, type=click.IntRange(min=0))
@click.option(
    "--output", default=TERM_WEIGHTS_FILE, type=click.File("w", atomic=True), help="[default: the package's own]"
)
def fit(rounds: int, seed: int, output: click.File) -> None:
    levels, rng, history = fitting_levels(), np.random.default_rng(seed), [np.array(START, float)]
    for number in range(1, rounds + 1):
        step, logarithm = one_round(levels, history[-1], rng)
        history.append(with_signs(history[-1] + step))
        click.echo(f"Round {number}: {np.exp(logarithm):.2f} moves to win")
    term_weights = np.mean(history[-max(rounds // 3, 1) :], axis=0)  # the last steps are mostly noise
    lines = (f"{name} = {round(value)}" for name, value in zip(NAMES, term_weights, strict=True))
    click.echo("\n".join(["# Written by benchmarks/fit_planner.py.", *lines]), output)


if __name__ == "__main__":
    fit()
