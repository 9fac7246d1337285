"""Fixtures that run an example twice: on the engine, and on the reference."""

import warnings

import pytest

import match3np as m3
from tests.engine.engine_game import EngineGame
from tests.engine.notation import board_line, one_line
from tests.reference.game import Game
from tests.reference.level import rule_flags_of
from tests.reference.tokens import tokens_of


@pytest.fixture(autouse=True)
def _allow_odd_levels():
    """Levels here have matches among their fixed tiles, and endless moves, on purpose."""
    warnings.simplefilter("ignore", m3.Match3Warning)


@pytest.fixture(params=[EngineGame, Game], ids=["engine", "reference"])
def start(request):
    """Start a game of one move, without refill or sliding. Keywords are the level's keys and switches."""

    def start(board, preset="classic", *, seed=0, **keys):
        rule_flags = {name: keys.pop(name) for name in rule_flags_of("classic") if name in keys}
        rules = {"preset": preset, "refill": False, "slide": False} | rule_flags
        return request.param({"board": board.replace("/", "\n"), "moves": 1, "rules": rules} | keys, seed)

    return start


@pytest.fixture
def example(start):
    """Play one move, and check a picture: the board at the start, and after each wave, with `->` between them."""

    def example(picture, move, preset="classic", **keys):
        first, *later = zip(*(line.split("->") for line in picture.strip().splitlines()), strict=True)
        turn = start("\n".join(first), preset, **keys).play(move)
        assert board_line(turn.before) == one_line(tokens_of("\n".join(first)))
        boards = [board_line(wave.after) for wave in turn.waves]
        assert boards == [one_line(tokens_of("\n".join(lines))) for lines in later]
        return turn

    return example
