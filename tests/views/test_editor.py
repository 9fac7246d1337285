"""The kernel's half of the editor."""

import queue

import pytest

import match3np as m3
from match3np._views.widgets import estimates
from match3np._views.widgets.painting import Painting
from tests.io.games.samples import SECOND_COLOR, asset, candy, garden, saga, sugar, targets
from tests.play.runs.test_endless import RUNAWAY
from tests.views.samples import SMALL

HOUSE = 'rules = "royal"\n[obstacles.urn]\n'
TYPED = '# Mind the gap\nmoves = 9  # tight\nboard = """\n? ? ? ?\n? ? ? ?\n? ? ? ?\n"""\n'


def opened(level, **options):
    editor = m3.editor(level, bot="random", rng=0, **options)
    editor.replies = []
    editor.send = editor.replies.append
    return editor


@pytest.fixture(autouse=True)
def no_games(request, monkeypatch):
    if "plays" not in request.fixturenames:
        monkeypatch.setattr(estimates.Estimator, "start", lambda *_: None)


@pytest.fixture
def plays(monkeypatch):
    """An editor, and a queue of the estimates that it shows."""
    monkeypatch.setattr(estimates, "MAX_ESTIMATE_GAMES", 1_500)
    editor, shown = opened(SMALL), queue.Queue()
    editor.observe(lambda change: shown.put(change.new), "_estimate")
    yield editor, shown
    editor.close()


def until_final(shown):
    told = [shown.get(timeout=300)]
    while not told[-1].get("is_final"):
        told.append(shown.get(timeout=300))
    return [estimate for estimate in told if estimate]


def ask(editor, action, **request):
    editor._handle_custom_msg({"action": action, **request}, [])
    return editor.replies[-1]


def paint(editor, brush, *cells, side="top", number=None, mirrors=(False, False), stroke=None):
    dabs = [[*cell, side] for cell in cells]
    ask(editor, "paint", brush=brush, dabs=dabs, number=number, mirrors=mirrors, stroke=stroke)


def cells(editor):
    return [row.split() for row in editor.level.board.splitlines()]


@pytest.mark.parametrize("name", [*m3.example_levels(), *m3.example_levels("modern")])
def test_a_level_goes_through_a_draft_unchanged(name):
    level = m3.example_level(name)
    assert Painting.of(level).verdict[0] == level


def test_a_brush_changes_only_its_own_place_and_the_eraser_takes_the_topmost_obstacle():
    editor = opened(SMALL)
    for brush, number in (("grass", 2), ("honey", None), ("3", None), ("fuse", 9), ("fence", None)):
        paint(editor, brush, (2, 2), number=number)
    seen = []
    for _ in range(6):
        seen.append(cells(editor)[2][2])
        paint(editor, "-", (2, 2))
    assert seen == [
        "3+grass:2+fuse:9+honey+fence.top",
        "3+grass:2+fuse:9+honey",
        "3+grass:2+fuse:9",
        "3+grass:2",
        "?+grass:2",
        "?",
    ]
    assert editor.level == SMALL


def test_jelly_goes_to_its_own_grid():
    editor = opened(SMALL)
    paint(editor, "jelly", (0, 0), number=9)
    assert (editor.level._layout.start.obstacles["jelly"][0, 0], editor.level.board) == (7, SMALL.board)


def test_mirrors_turn_walls_and_keep_large_objects_whole():
    editor = opened(SMALL)
    paint(editor, "fence", (2, 1), side="left", mirrors=(True, True))
    paint(editor, "cupboard", (5, 0), (5, 1), mirrors=(True, False))
    assert cells(editor)[2] == cells(editor)[3] == ["?", "?+fence.left", "?", "?", "?+fence.right", "?"]
    assert cells(editor)[4] == cells(editor)[5] == ["cupboard", "cupboard", "?", "?", "cupboard", "cupboard"]
    paint(editor, "box", (5, 1))
    assert [row[:2] for row in cells(editor)[4:]] == [["?", "?"], ["?", "box"]]


def test_a_stroke_is_one_step_to_undo_and_to_redo():
    editor = opened(SMALL)
    paint(editor, "box", (5, 0), stroke=1)
    paint(editor, "box", (5, 0), (5, 1), stroke=1)
    paint(editor, "box", (5, 0), stroke=2)
    ask(editor, "undo")
    assert (editor.level, editor._panel["can_undo"]) == (SMALL, False)
    ask(editor, "redo")
    assert editor.level == SMALL.with_cells({(5, 0): "box", (5, 1): "box"})


def test_moves_size_colors_and_goals_can_be_set():
    editor = opened(SMALL.replace(colors={"red": 2, "green": 1, "blue": 3}))
    paint(editor, "mailbox", (0, 0))
    ask(editor, "set", key="moves", value="21")
    ask(editor, "set", key="size", value=[4, 7])
    ask(editor, "set", key="colors", value=["red", "blue", "pink"])
    ask(editor, "set", key="goals", value=[{"name": "mailbox", "amount": " 5", "hits": True}])
    level = editor.level
    assert (level.moves, level.shape, level.goals) == (21, (4, 7), {"mailbox": {"hits": 5}})
    assert level.colors == {"red": 2, "blue": 3, "pink": 2}
    assert "rows is 17" in ask(editor, "set", key="size", value=[17, 7])["note"]
    assert editor.level == level


def test_an_invalid_level_shows_its_findings_on_the_cells_and_is_never_saved(tmp_path):
    editor = opened(SMALL)
    paint(editor, "jelly", (4, 1))
    paint(editor, "stone", (4, 1))
    finding = editor._panel["findings"][0]
    assert (finding["severity"], finding["cells"], editor._panel["is_valid"]) == ("error", [4 * 6 + 1], False)
    with pytest.raises(m3.LevelError, match=r"not valid: .*\(4, 1\)"):
        editor.save(tmp_path / "level.toml")
    assert list(tmp_path.iterdir()) == []


def test_a_save_changes_only_what_differs_and_can_be_repeated(tmp_path):
    (file := tmp_path / "gap.toml").write_text(TYPED)
    editor = opened(file)
    for moves in ("12", "13"):
        ask(editor, "set", key="moves", value=moves)
        assert editor._panel["is_changed"]
        editor.save()
        assert (file.read_text(), editor._panel["is_changed"]) == (TYPED.replace("9", moves), False)


def test_a_level_from_no_file_needs_a_path_once(tmp_path):
    editor = opened(m3.Level())
    with pytest.raises(ValueError, match="needs a path"):
        editor.save()
    editor.save(tmp_path / "new.toml")
    paint(editor, "box", (5, 0))
    editor.save()
    assert m3.read_level(tmp_path / "new.toml").board == editor.level.board


def test_only_a_separate_choice_replaces_another_level_or_an_edit_made_elsewhere(saved):
    file, other = saved(TYPED, "gap.toml"), saved("moves = 3", "other.toml")
    editor = opened(file)
    file.write_text(TYPED.replace("9  # tight", "4  # tighter"))
    for path, loss in 2 * [(file, "was edited elsewhere")] + 2 * [(other, "holds another level")]:
        reply = ask(editor, "save", path=str(path), force=False)
        assert (reply["note"], reply["asks_about"]) == (f"{path} {loss}.", str(path))
        with pytest.raises(m3.LevelError, match="force=True"):
            editor.save(path)
    assert (m3.read_level(file).moves, other.read_text()) == (4, "moves = 3")
    ask(editor, "save", path=str(file), force=True)
    assert file.read_text() == TYPED.replace("tight", "tighter")
    editor.save(other, force=True)
    assert m3.read_level(other) == editor.level
    assert ask(editor, "save", path=str(file.parent / "no" / "folder.toml"), force=False)["is_error"]


@pytest.mark.parametrize("is_from_file", [True, False])
def test_no_choice_replaces_a_file_that_levels_use(saved, is_from_file):
    house, file = saved(HOUSE, "house.toml"), saved(f'use = "house.toml"\n{TYPED}')
    editor = opened(file if is_from_file else m3.read_level(file))
    for force in (False, True):
        reply = ask(editor, "save", path=str(house), force=force)
        assert "holds no valid level" in reply["note"] and "asks_about" not in reply
    assert house.read_text() == HOUSE


def test_no_choice_turns_a_kits_file_into_ours(saved):
    editor, kit = opened(saved('{"moves": 3}', "mine.json")), saved(candy(), "1.json")
    with pytest.raises(m3.LevelError, match="cannot hold"):
        editor.save(kit, force=True)
    assert kit.read_text() == candy()


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
def test_no_choice_replaces_a_kits_goals_or_its_table_of_them(saved):
    others = [
        saved(targets((1, 9, SECOND_COLOR)), "Targets/TargetLevel7.asset"),
        saved(targets((1, 4, SECOND_COLOR)), "Targets/TargetLevel8.asset"),
        saved(asset(targets=[{"name": "Stars"}, {"name": "CollectItems"}]), "TargetEditorScriptable.asset"),
    ]
    texts, editor = [other.read_text() for other in others], opened(file := saved(sugar(), "Level_7.asset"))
    for target in (*others, file.with_name("Level_8.asset")):
        with pytest.raises(m3.LevelError, match=r"holds no valid level|would replace .*TargetLevel8"):
            editor.save(target, force=True)
    assert [other.read_text() for other in others] == texts


def test_comments_stay_in_a_file_that_is_saved_to_after_one_of_another_format(saved):
    editor = opened(file := saved(TYPED, "gap.toml"))
    ask(editor, "set", key="moves", value="12")
    editor.save(file.with_suffix(".json"))
    editor.save(file, force=True)
    assert file.read_text() == TYPED.replace("9", "12")


def test_comments_go_with_a_new_name_even_if_the_file_was_edited_meanwhile(saved, tmp_path):
    editor = opened(file := saved(TYPED, "gap.toml"))
    file.write_text(TYPED.replace("9", "4"))
    editor.save(tmp_path / "copy.toml")
    assert (tmp_path / "copy.toml").read_text() == f'{TYPED}name = "gap"\n'


def test_a_second_editor_of_a_level_keeps_its_files_comments(saved):
    level = m3.read_level(file := saved(TYPED, "gap.toml"))
    first, second = opened(level), opened(level)
    ask(first, "set", key="moves", value="12")
    first.save(file)
    assert file.read_text() == TYPED.replace("9", "12")
    ask(second, "set", key="moves", value="13")
    with pytest.raises(m3.LevelError, match="holds another level"):
        second.save(file)
    second.save(file, force=True)
    assert file.read_text() == TYPED.replace("9", "13")


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
def test_a_kits_level_is_played_as_its_file_will_give_it_and_saved_again_and_again(saved, monkeypatch):
    played = []
    monkeypatch.setattr(estimates.Estimator, "start", lambda _, level, _earlier: played.append(level))
    text = garden(mode=2, counts="3/5", rows=["10 10 10 10 10 10"] * 6)  # its drops follow from its moves
    editor = opened(file := saved(text, "1.txt"))
    for moves, request in ((9, {"value": "9"}), (30, {"value": "30"}), (9, {"action": "undo"})):
        ask(editor, **{"action": "set", "key": "moves"} | request)
        shown = played[-1]
        editor.save()
        assert (m3.read_level(file), editor.level, editor._panel["is_changed"]) == (shown, shown, False)
        assert file.read_text() == text.replace("0/18", f"0/{moves}")
    paint(editor, "box", (5, 0))
    ask(editor, "set", key="moves", value="30")
    editor.save(file.with_suffix(".toml"))
    assert m3.read_level(file.with_suffix(".toml")) == played[-1]
    assert played[-1].spawners == m3.read_level(saved(text.replace("0/18", "0/30"), "2.txt")).spawners


def test_the_win_rate_sharpens_to_that_of_simulate_and_the_change_to_that_of_compare(plays):
    editor, shown = plays
    ask(editor, "look")
    first, *_, last = until_final(shown)
    results = m3.simulate(SMALL, "random", 1_500, rng=0)
    assert (last["value"], last["band"]) == (f"{results.win_rate:.1%}", pytest.approx(results.win_rate_ci()))
    assert first["band"][1] - first["band"][0] > 3 * (last["band"][1] - last["band"][0])
    ask(editor, "set", key="moves", value="10")
    comparison = m3.compare(SMALL, editor.level, bot="random", n_games=1_500, rng=0)
    assert until_final(shown)[-1]["change"].startswith(f"Easier: {100 * comparison.difference:+.1f} points")


def test_a_change_cancels_the_run_before_it(plays):
    editor, shown = plays
    ask(editor, "set", key="goals", value=[{"name": "red", "amount": "1000000", "hits": False}])
    ask(editor, "set", key="moves", value="100000")  # minutes of games, of which none is won
    ask(editor, "undo")
    ask(editor, "undo")
    assert until_final(shown)[-1]["value"] == f"{m3.simulate(SMALL, 'random', 1_500, rng=0).win_rate:.1%}"


def test_endless_cascades_give_no_win_rate_and_do_not_hide_that_of_the_next_version():
    shown = queue.Queue()
    estimator = estimates.Estimator(m3.bots.random(), 0, shown.put)
    estimator._run(RUNAWAY, SMALL, estimator._stop)
    assert "endless cascade" in shown.get_nowait()["error"] and shown.empty()
    estimator._run(SMALL, RUNAWAY, estimator._stop)
    assert shown.queue[-1]["is_final"] and "change" not in shown.queue[-1]


def test_a_kits_level_goes_back_to_its_own_file_after_a_save_as_toml(tmp_path):
    (own := tmp_path / "3.txt").write_text(garden())
    with pytest.warns(m3.Match3Warning):
        editor = opened(own)
    editor.save(tmp_path / "copy.toml")
    ask(editor, "set", key="moves", value="17")
    editor.save(own)
    with pytest.warns(m3.Match3Warning):
        assert m3.read_level(own).moves == 17


def test_a_level_whose_goal_is_still_to_be_painted_opens_and_saves(tmp_path):
    typed = TYPED + "goals = { urn = 2 }  # to paint\n[obstacles.urn]\nlayers = 2\n"
    (path := tmp_path / "draft.toml").write_text(typed)
    editor = opened(path)
    assert not editor._panel["is_valid"]
    assert "urn" in editor._panel["findings"][0]["text"]
    paint(editor, "urn", (2, 0), (2, 3))
    editor.save()
    assert " ".join(path.read_text().split()).replace("urn ? ? urn", "? ? ? ?").split() == typed.split()
    assert dict(m3.read_level(path).goals) == {"urn": 2}


def test_a_name_may_start_from_the_home_folder_but_not_be_empty(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    editor = opened(SMALL)
    assert ask(editor, "save", path=" ", force=False)["note"].startswith("Type a name")
    ask(editor, "save", path="~/x.toml", force=False)
    assert m3.read_level(tmp_path / "x.toml") == SMALL


def test_a_level_that_can_only_be_read_is_offered_a_toml_file(tmp_path):
    (path := tmp_path / "7.json").write_text(saga())
    editor = opened(path)
    assert editor._panel["file"] == "7.toml"
    with pytest.raises(ValueError, match="can only be read, so save needs a path"):
        editor.save()


def test_the_page_can_ask_for_the_estimate(plays):
    editor, shown = plays
    ask(editor, "look")
    final = until_final(shown)[-1]
    assert ask(editor, "poll") == {"estimate": final}


def test_only_the_colors_of_the_games_palette_are_offered(tmp_path):
    (tmp_path / "match3np.toml").write_text('palette = ["red", "green", "blue", "yellow", "purple", "pink"]')
    (tmp_path / "1.toml").write_text(TYPED)
    editor = opened(tmp_path / "1.toml")
    paint(editor, "box", (2, 0))
    assert [color["name"] for color in editor._panel["colors"] if not color["is_on"]] == ["pink"]
