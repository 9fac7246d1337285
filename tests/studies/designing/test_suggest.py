import json

import numpy as np
import pytest

import match3np as m3
from match3np._studies.designing import edit_search
from match3np._studies.designing.edit_search import EditSearch
from match3np._studies.designing.search import Trials
from tests.cli.running import run
from tests.studies.levels import SMALL

QUICK = {"bot": "random", "n_games": 1000, "rng": 1}
BOARD = """
? ?     ?       ?       ?       ?     ?
? ?     ?       ?       ?       ?     ?
? ?     ?       ?+grass ?       ?     ?
? ?     ?+grass ?+grass ?+grass ?     ?
? ?     ?       ?       ?       ?     ?
? ?     ?       urn     ?       ?     ?
# urn:4 ?       ?       ?       urn:4 #
"""
URNS = m3.Level(moves=24, rules="saga", board=BOARD, obstacles={"urn": {}}, goals={"urn": "all", "grass": "all"})


def cells(level):
    return np.array([row.split() for row in level.board.split("\n")])


@pytest.fixture(scope="module")
def advice():
    return m3.suggest(URNS, 0.5, pin="colors", **QUICK)


def test_few_edits_reach_the_target_and_keep_the_design(advice):
    assert advice.baseline.win_rate < 0.25
    assert m3.simulate(advice.level, "random", n_games=4000, rng=9).win_rate == pytest.approx(0.5, abs=0.07)
    assert advice.reached
    assert advice.level.replace(board=BOARD) == URNS
    assert (cells(advice.level) == cells(advice.level)[:, ::-1]).all()
    edited = {cell for edit in advice.edits["cells"] for cell in edit}
    assert edited == set(map(tuple, np.argwhere(cells(advice.level) != cells(URNS)).tolist()))
    assert m3.check(advice.level).empty


def test_a_search_that_fresh_games_do_not_bear_out_is_done_once_more(monkeypatch):
    confirm, seeds = Trials.confirm, []

    def unlucky_at_first(trials, levels, label, **options):
        seeds.append(trials.seed)
        return confirm(trials, levels if seeds[1:] else [level.replace(moves=1) for level in levels], label, **options)

    monkeypatch.setattr(Trials, "confirm", unlucky_at_first)
    monkeypatch.setattr(EditSearch, "is_near", lambda *_: True)
    advice = m3.suggest(URNS, 0.2, tolerance=0.15, **QUICK)
    assert advice.reached and advice.seed == seeds[0] != seeds[1]


def test_effects_are_paired_differences_on_fresh_games(advice):
    edits = advice.edits
    assert advice.results.seed != advice.seed
    assert advice.baseline.win_rate + edits["effect"].sum() == pytest.approx(advice.results.win_rate)
    one = m3.suggest(URNS, 0.9, max_edits=1, tolerance=0.6, **QUICK)
    paired = m3.compare(URNS, one.level, bot="random", n_games=1000, rng=one.results.seed)
    assert one.edits.loc[0, ["effect", "effect_low", "effect_high"]].tolist() == pytest.approx(
        [paired.difference, *paired.difference_ci()]
    )


def test_the_map_finds_the_cells_that_cost_most(advice):
    assert np.argwhere(advice.cost_map == np.nanmax(advice.cost_map)).tolist() == [[6, 1], [6, 5]]
    assert np.isnan(advice.cost_map[0]).all()
    assert f"{advice.cost_map[6, 1]:.1f}" in [text.get_text() for text in m3.plot.hard_cells(advice).texts]


def test_pins_are_left_alone_with_the_cells_that_mirror_them():
    with pytest.warns(m3.Match3Warning, match="was not reached"):
        advice = m3.suggest(URNS, 0.95, pin=[(6, 1), "grass", "colors", "holes"], **QUICK)
    assert not advice.reached
    assert advice.level in (URNS, URNS.with_cells({(5, 3): "?"}))


def test_a_level_is_made_harder_too(advice):
    harder = m3.suggest(advice.level, 0.2, pin="colors", **QUICK)
    assert m3.simulate(harder.level, "random", n_games=4000, rng=9).win_rate == pytest.approx(0.2, abs=0.07)
    assert harder.level.replace(board=BOARD) == URNS
    assert (cells(harder.level) == cells(harder.level)[:, ::-1]).all()


def test_a_drop_is_changed():
    level = SMALL.replace(moves=20, goals={"swirls": 8}, spawners=[{"drops": {"swirl": 0.08}}])
    advice = m3.suggest(level, 0.85, pin=["board", "colors", "goals"], tolerance=0.1, **QUICK)
    assert advice.level.spawners[0]["drops"]["swirl"] > 0.08


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"level": m3.Level()}, "has no goals"),
        ({"target": 40}, "between 0 and 1"),
        ({"pin": ["urns"]}, "did you mean 'urn'"),
        ({"pin": [(7, 0)]}, "rows 0 to 6"),
        ({"path": "level.csv"}, "must end in .toml or .json"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        m3.suggest(**{"level": URNS, "target": 0.5} | arguments)


def test_the_command_edits_the_file_in_place(tmp_path, capsys, advice):
    path = tmp_path / "urns.toml"
    path.write_text(f'name = ""\nmoves = 24 # keep\nrules = "saga"\nboard = """{BOARD}"""\nobstacles.urn = {{}}\n')
    path.write_text(path.read_text() + '[goals]\nurn = "all"\ngrass = "all"\n')
    flags = ["--pin", "colors", "--bot", "random", "--games", 1000, "--seed", 1, "--json"]
    done = run(capsys, "suggest", path, "--target", "50%", "-o", path, *flags)
    assert [edit["edit"] for edit in json.loads(done.out)["edits"]] == advice.edits["edit"].tolist()
    assert m3.read_level(path) == advice.level
    assert "moves = 24 # keep" in path.read_text()


def test_it_goes_on_while_an_edit_helps_however_large_that_is(monkeypatch):
    monkeypatch.setattr(edit_search, "_COST_OF_A_CELL", 10)  # so that small edits that do nothing win each race
    board = "? ? ? ? ? ? ? / " * 4 + "X3 X3 X3 X3 X3 X3 X3 / # # # # # # # / box box box box box box box"
    level = m3.Level(moves=12, board=board, goals={"red": 22})
    advice = m3.suggest(level, 0.6, pin="goals", bot="random", n_games=1000, rng=0)
    assert advice.reached
