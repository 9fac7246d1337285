"""The films that the widget and reports send to the browser."""

import itertools
import json

import pytest

import match3np as m3
from match3np._views import browser as films
from tests.views.samples import EVERYTHING, filmed, placed, played_out


@pytest.mark.parametrize(
    "level", [EVERYTHING, "sushi-bar", "short-fuse", "crosswind"], ids=lambda level: str(level)[:9]
)
def test_a_film_follows_its_game(level):
    game = played_out(level, 0)
    film = json.loads(json.dumps(films.film(game)))
    steps, last = film["steps"], film["steps"][-1]
    settled = [filmed(film, step) for step in steps if step.get("settled")]
    assert settled[1:] == [placed(turn.after._repr_svg_()) for turn in game.turns]
    assert sum("swap" in step for step in steps) == game.moves_used
    assert sum(step.get("conveyed") is False for step in steps) == game.n_waves
    assert sum(step.get("conveyed", 0) for step in steps) == sum(bool(turn.conveyed) for turn in game.turns)
    assert (last["score"], last["moves_left"], last["end"]) == (f"{game.score:,}", game.moves_left, game.end_reason)
    assert [share == 1 for _, share in last["goals"]] == [goal.met for goal in game.goals]
    for before, step in itertools.pairwise(steps):
        old, new = before["pieces"].split(), step["pieces"].split()
        moved = [
            (cell, origin) for cell, origin in enumerate(step.get("origin", [])) if origin not in (-1, *step["hit"])
        ]
        assert [new[cell] for cell, _ in moved] == [old[origin] for _, origin in moved]


def test_goal_counters_move_with_each_wave():
    game = played_out(m3.Level(moves=6, colors=4, goals={"red": 999}), 0)
    waves = [wave for turn in game.turns for wave in turn.waves]
    reds = itertools.accumulate((wave.cleared & (wave.before.board == 1)).sum() for wave in waves)
    assert len(waves) > game.moves_used
    assert [step["goals"][0][0] for step in films.film(game)["steps"] if "hit" in step] == [f"{n}/999" for n in reds]


def test_a_long_game_says_what_is_left_out(monkeypatch):
    monkeypatch.setattr(films, "MAX_FILMED_MOVES", 20)
    monkeypatch.setattr(films, "WAVES_AT_ONCE", 1)
    game = played_out(m3.Level(colors=4), 0)
    steps = films.film(game)["steps"]
    assert (steps[0]["note"], steps[0]["moves_left"]) == ("The first 10 moves are left out", 20)
    assert sum("left out" in step["note"] for step in steps[1:-1]) == sum(len(t.waves) > 1 for t in game.turns[10:-1])
    assert steps[-1]["score"] == f"{game.score:,}"
