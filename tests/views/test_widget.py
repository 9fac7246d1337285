"""The kernel's half of the widget."""

import sys

import pytest

import match3np as m3
from match3np._views import browser as films
from match3np._views.widgets.game_widget import RANKING_GAMES
from tests.play.runs.test_endless import RUNAWAY
from tests.views.samples import SMALL, played_out


@pytest.fixture
def widget():
    made = m3.widget(SMALL, rng=3)
    made.replies = []
    made.send = made.replies.append
    return made


def ask(widget, action, cells=None, shown=None):
    about = {"revision": widget._film["revision"], "moves_used": widget.game.moves_used if shown is None else shown}
    widget._handle_custom_msg({"action": action, "cells": cells} | about, [])


def test_hint_play_and_undo(widget):
    equivalent = m3.Game(SMALL, rng=3)
    ask(widget, "hint")
    ask(widget, "play", widget.replies[0]["hint"])
    turn = equivalent.play(equivalent.hint())
    assert widget.game.position == equivalent.position
    assert widget._film["fresh"] == 1 + len(turn.waves)
    ask(widget, "undo")
    ask(widget, "undo")
    assert widget.game.position == turn.before


def test_an_illegal_move_is_refused_with_its_reason(widget):
    ask(widget, "play", [0, 0])
    assert widget.game.moves_used == 0
    assert widget.replies[0]["refused"] == [0, 0]
    assert "not legal" in widget.replies[0]["note"]


def test_a_request_about_an_older_board_is_ignored(widget):
    ask(widget, "play", films.move_cells(widget.game.hint(), 6))
    widget._handle_custom_msg({"action": "undo", "revision": 0}, [])
    assert widget.game.moves_used == 1


def test_a_new_game_is_the_next_of_the_seed_and_can_be_undone(widget):
    ask(widget, "play", films.move_cells(widget.game.hint(), 6))
    left = widget.game
    ask(widget, "deal")
    assert widget.game.position == m3.Game(SMALL, rng=3, number=1).position
    ask(widget, "undo")
    assert (widget.game.number, widget.game.position) == (0, left.position)


def test_a_replay_goes_on_from_the_move_that_is_shown():
    game = played_out(SMALL.replace(goals={"red": 99}), 0)
    widget = m3.widget(game)
    ask(widget, "undo", shown=5)
    assert widget.game.position == game.turns[4].before
    ask(widget, "play", films.move_cells(game.turns[1].move, 6), shown=1)
    assert (widget.game.moves_used, widget.game.position) == (2, game.turns[1].after)


def test_the_given_game_is_left_alone():
    game = m3.Game(SMALL, rng=0)
    widget = m3.widget(game)
    ask(widget, "play", films.move_cells(game.hint(), 6))
    assert (game.moves_used, widget.game.moves_used) == (0, 1)
    with pytest.raises(ValueError, match="has its seed already"):
        m3.widget(game, rng=1)


def test_a_still_picture_stands_in_for_the_widget(widget):
    data, _ = widget._repr_mimebundle_()
    assert data["image/svg+xml"] == widget.game._repr_svg_()
    assert "application/vnd.jupyter.widget-view+json" in data


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"match3np\[widget\]"):
        m3.widget(SMALL)


def test_moves_are_ranked_on_the_board_that_is_shown(widget):
    ranks = widget.game.rank_moves("human", n_games=RANKING_GAMES, rng=3)
    ask(widget, "play", films.move_cells(widget.game.hint(), 6))
    ask(widget, "rank", shown=0)
    best = widget.replies[0]["ranks"][0]
    assert (best["cells"], best["share"]) == (films.move_cells(ranks["move"][0], 6), ranks["win_rate"][0])


def test_a_ranking_that_is_refused_says_why():
    widget, replies = m3.widget(RUNAWAY, rng=0), []
    widget.send = replies.append
    ask(widget, "rank")
    assert "endless cascade" in replies[0]["note"]
