"""Recorded games of the random bot. Each level here has its playthrough beside it, in a text file.

In a wave's line of boards, the middle one marks what happened: `m` matched, `x` hit, `!` fired, `+` made a special.
After a change that alters seeded games, raise RULES_VERSION and run `python -m tests.golden`.
"""

from pathlib import Path

import match3np as m3
from match3np._engine.random import RULES_VERSION
from tests.engine.engine_game import plain_turn
from tests.engine.notation import position_text, wave_text

LEVELS = sorted(Path(__file__).parent.glob("*.toml"))
SEED = 1
HEADING = f"rules version {RULES_VERSION}, seed {SEED}"


def turn_paragraphs(number, turn):
    yield f"move {number}: {turn.move[:2]} to {turn.move[2:]}"
    for count, wave in enumerate(turn.waves, 1):
        left = f", {wave.n_collected} collected" * bool(wave.n_collected)
        yield f"wave {count}: {wave.n_cleared} tiles, {wave.score} points{left}\n{wave_text(wave)}"
    events = [f"chocolate spread to {cell}" for cell in turn.made] + ["shuffled"] * turn.shuffled
    goals = [f"{name} {done} of {amount}" for name, (done, amount) in sorted(turn.goals.items())]
    yield ", ".join([f"after move {number}", *events, *goals]) + f"\n{position_text(turn.after)}"


def playthrough(turns):
    paragraphs = [text for number, turn in enumerate(turns, 1) for text in turn_paragraphs(number, turn)]
    return "\n\n".join([HEADING, position_text(turns[0].before), *paragraphs, f"end: {turns[-1].end_reason}"]) + "\n"


def engine_playthrough(path):
    game = m3.simulate(m3.read_level(path), bot="random", n_games=1, rng=SEED).replay(0)
    return playthrough([plain_turn(turn) for turn in game.turns])


def bots_signature():
    """Totals that almost any change in a bot's choices would alter."""
    lines = [HEADING]
    for path in LEVELS:
        for bot in ("greedy", "human", "human(skill=1, open_moves=2)", "planner", "lookahead(48)", "expert:40"):
            games = m3.simulate(m3.read_level(path), bot, 20, rng=SEED).games
            lines.append(f"{path.stem}, {bot}: {games.score.sum()} points in {games.n_waves.sum()} waves")
    return "\n".join(lines) + "\n"
