import json
import re

import pytest

import match3np as m3
from benchmarks.verification import write_games
from match3np._studies.settings import with_settings
from tests.cli.running import run
from tests.io.mapping.formats import GAME, studio_level
from tests.modern_generator import modern_level
from tests.studies.verification import plain_client

pytestmark = pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
START = '{"level": "small.toml", "board": "1 1 2 1 / 3 4 1 5 / 2 3 4 2"}\n{"move": [1, 2, 0, 2]}\n'
END = '{"board": "5 3 4 2 / 3 4 2 5 / 2 3 4 2"}\n'


@pytest.fixture
def logged(saved):
    saved("moves = 9\nrows = 3\ncols = 4", "logs/small.toml")
    saved(json.dumps(plain_client.LEVEL), "logs/level.json")
    return lambda text: saved(text, "logs/games.jsonl")


@pytest.mark.parametrize(
    "text",
    [
        START + END,
        "\ufeffSession 4\n\n" + (START + END).replace("\n", "\r\n").replace("move", "Move"),
        (START + END).replace('", "board"', '"}\n{"time": 3, "board"').encode("utf-16"),
        START + END + END,
    ],
    ids=["plain", "saved by hand", "board apart", "end always logged"],
)
def test_new_tiles_match_anything(logged, text):
    found = m3.verify(logged(text))
    assert (found.agrees, len(found.table), found.suggestions) == (True, 0, [])


def test_the_first_cell_that_differs_is_named(logged, capsys):
    path = logged(START + END.replace("2 3 4 2", "2 3 5 2"))
    row = m3.verify(path).table.iloc[0]
    assert (row.game, row.move, row.wave, row.line, row.cells) == (1, 1, 1, 3, [(2, 2)])
    done = run(capsys, "verify", path)
    assert done.status == 1
    assert "line 3, cell (2, 2): the log has 5, and our rules give 4" in done.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (START.replace("1, 2, 0, 2", "2, 0, 2, 1") + END, "the move is not legal here: it makes no match"),
        (START.replace("1, 2, 0, 2", "0, 0, 2, 2") + END, "the move is not legal here: its cells are not neighbors"),
        (START + END.replace("5 3 4 2", "5 5 5 2"), "the move ends in the log, but has another wave here"),
        (START + END + END.replace("5 3", "1 3") + END, "the log has another wave, but here the waves are over"),
        (START + END.replace("}", ', "score": 41}'), "the count of score is 41 in the log, and 40 here"),
    ],
)
def test_each_kind_of_difference(logged, text, cause):
    assert m3.verify(logged(text)).table["cause"][0].startswith(cause)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START + END[:20], "line 3: not valid JSON"),
        (START, "line 2: the move has no board after it; the log is cut off"),
        (END, "line 1: a game starts with a line that names its level"),
        (START.replace("[1, 2, 0, 2]", "[1, 2, 0, 9]") + END, "line 2, move: [0, 9] is not a cell"),
        (START + END.replace("5 3 4 2 / ", ""), "line 3, board: is 2x4, but the level is 3x4"),
        (START + END.replace("5 3", "? 3"), "line 3, board, cell (0, 0): needs its tile's color"),
        (START + END.replace("5 3", "bxo 3"), "line 3, board, cell (0, 0): unknown obstacle 'bxo'"),
        (START + "[1]\n", "line 3: a line needs a level, a move or a board"),
        (START.replace("small", "gone") + END, "line 1, level: 'gone.toml' is neither a file"),
        (START + " " * 2_000_000 + END, "line 3: the line has more than the limit"),
        ("\n" * 20_000_001, "larger than the limit of 20,000,000 bytes"),
        ("", "has no move to verify"),
    ],
    ids=lambda value: value[:40] if "{" not in value and "\n" not in value else "",
)
def test_a_bad_log_gets_an_error_with_its_line(logged, text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        m3.verify(logged(text))


def test_another_engine_with_our_rules_agrees(logged):
    found = m3.verify(logged(plain_client.log_text()))
    assert found.agrees
    assert found.coverage[["name", "exercised"]].values.tolist() == [["crate", True]]


@pytest.mark.parametrize(
    ("quirks", "suggested"),
    [({"crates_feel_matches": False}, "obstacles.crate.hit_by"), ({"points": 25}, "scoring.points")],
)
def test_another_engines_quirk_is_named(logged, quirks, suggested):
    best = m3.verify(logged(plain_client.log_text(6, **quirks))).suggestions[0]
    assert (list(best), best.share) == ([suggested], 1)


def test_a_color_that_is_too_frequent_is_reported(logged):
    found = m3.verify(logged(plain_client.log_text(colors="1112345")))
    assert not found.agrees
    assert re.match(r"red is 4\d.\d% of [\d,]+ new pieces of level in the log, and (19|20)", found.table["cause"][0])
    assert found.table["move"].isna().all()
    assert found.suggestions[0]["colors"]["red"] == pytest.approx(300 / 7, abs=4)


def test_a_drop_that_is_too_frequent_is_reported(tmp_path):
    level = m3.Level(rows=8, cols=8, spawners=[{"drops": {"swirl": 0.02}}])
    write_games(level.replace(spawners=[{"drops": {"swirl": 0.08}}]), tmp_path / "log.jsonl", 10)
    assert m3.verify(tmp_path / "log.jsonl", level).table["kinds"].tolist() == [["swirl"]]


@pytest.mark.parametrize("name", m3.example_levels("pack")[6::3] + m3.example_levels("modern"))
def test_our_own_games_agree(tmp_path, name):
    write_games(m3.example_level(name), tmp_path / "log.jsonl", 2)
    assert m3.verify(tmp_path / "log.jsonl").summary()["differences"] == []


@pytest.mark.parametrize("seed", [19, 33, 71, 97, 118, 127, 214, 239, 241])
def test_our_own_games_of_generated_obstacles_agree(tmp_path, seed):
    write_games(m3.Level(**modern_level(seed)), tmp_path / "log.jsonl", 3, seed=1)
    assert m3.verify(tmp_path / "log.jsonl").agrees


@pytest.mark.parametrize(
    ("name", "secret"),
    [
        ("07-birdcage", {"rules.wrapped_size": 5}),
        ("02-diamond", {"rules.avoid_runs": "new"}),
        ("01-moving-day", {"obstacles.box.falls": True}),
        ("03-pottery-shelf", {"obstacles.vase.layers": 3}),
        ("01-first-steps", {"rules.striped": True, "rules.chain": True}),
    ],
    ids=str,
)
def test_a_secret_change_is_suggested_first(tmp_path, name, secret):
    write_games(with_settings(m3.example_level(name), secret), tmp_path / "log.jsonl", 10)
    best = m3.verify(tmp_path / "log.jsonl", name).suggestions[0]
    assert (best, best.share) == (secret, 1)


def test_one_difference_does_not_spoil_the_rest(logged):
    lines = plain_client.log_text(1).splitlines()
    at = next(n for n in range(10, 99) if "move" in lines[n - 1] and "move" in lines[n + 1])
    lines[at] = re.sub(r'"score": \d+', '"score": 7', lines[at])
    assert set(m3.verify(logged("\n".join(lines))).table["line"]) <= {at + 1, at + 3}


def test_a_board_in_the_layers_of_the_games_format(saved):
    saved(GAME.replace('0 = "?"', '0 = "?", 1 = "1", 2 = "2", 3 = "3", 4 = "4", 5 = "8"'), "match3np.toml")
    game = m3.Game(saved(studio_level(), "level_1.json"), rng=0)
    turn = next(t for move in game.legal_moves() if len((t := game.copy().play(move)).waves) == 1 and t.n_cleared == 3)

    def layers(position):
        boxes = position.obstacles["box"]
        items = (position.board.clip(max=5) + (boxes > 0) * (9 + boxes))[::-1]
        return {"items": items.ravel().tolist(), "floor": position.obstacles["grass"].tolist()}

    lines = [{"level": "level_1.json", "board": layers(turn.before)}, {"move": turn.move}]
    for after, agrees in ((turn.after, True), (turn.before, False)):
        log = saved("\n".join(map(json.dumps, [*lines, {"board": {"grid": layers(after)}}])), "log.jsonl")
        assert m3.verify(log).agrees == agrees


def test_the_page_has_three_boards_for_each_difference_and_keeps_text_as_text(tmp_path, capsys):
    level = m3.Level(name="<script>alert(1)</script>", rules="saga", rows=8, cols=8)
    log = tmp_path / "<b>.jsonl"
    write_games(
        level.replace(rules={"wrapped_size": 5}, colors={"red": 3, "green": 1, "blue": 1, "yellow": 1, "purple": 1}),
        log,
        1,
    )
    m3.write_level(level, tmp_path / "level.toml")
    done = run(capsys, "verify", log, "--level", tmp_path / "level.toml", "--json", "-o", tmp_path / "page.html")
    summary, page = json.loads(done.out), (tmp_path / "page.html").read_text("utf-8")
    n_steps = sum(row["move"] is not None for row in summary["differences"])
    assert (done.status, page.count('<figure class="picture">')) == (1, 3 * n_steps)
    assert n_steps
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page
    assert "<b>.jsonl" not in page


@pytest.mark.parametrize(
    "change", [lambda board: board[::-1], lambda board: [[c.replace("X", "box:") for c in row] for row in board]]
)
def test_a_level_that_is_mapped_wrongly_differs_in_the_deal(logged, change):
    level = m3.Level(**plain_client.LEVEL | {"board": change(plain_client.LEVEL["board"])})
    row = m3.verify(logged(plain_client.log_text(1)), level).table.iloc[0]
    assert (row.move, row.cause.endswith("starts elsewhere")) == (0, True)
