"""The widget in JupyterLab, with a live kernel."""

import pytest

import match3np as m3
from tests.views.lab import in_kernel, notebook_in_lab
from tests.views.samples import on_screen, placed

LEVEL = m3.Level(
    name="<b>Live</b>", moves=9, rules="royal", goals={"red": 500}, board="? ? ? ? ? ?\n" * 5 + "h ? ? ? ? ?"
)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    cell = f"import match3np as m3\nplayed = m3.widget(m3.{LEVEL!r}, rng=1)\nplayed"
    with notebook_in_lab(browser, tmp_path_factory.mktemp("lab"), [cell]) as page:
        page.wait_for_selector(".m3-live")
        yield page


@pytest.fixture
def game(lab):
    """A twin of the widget's game, which is dealt afresh."""
    number = int(in_kernel(lab, "played.game.number")) + 1
    lab.get_by_role("button", name="New game").click()
    lab.get_by_text(f"game {number} of seed 1").wait_for()
    return m3.Game(LEVEL, rng=1, number=number)


def middle(page, row, col):
    box = page.locator(f".m3-pieces [data-cell='{row * LEVEL.cols + col}']").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_shows(page, game):
    page.wait_for_selector(f".m3-player[data-playing=false] .m3-left:text-is('{game.moves_left}')")
    assert in_kernel(page, "played.game.board.tolist()").split() == repr(game.board.tolist()).split()
    assert on_screen(page.locator(".m3-player"), LEVEL.cols) == placed(game.position._repr_svg_())
    assert page.locator(".m3-progress").inner_text() == f"{game.goals[0].done}/500"


def a_swap(game):
    return next(move for move in game.legal_moves() if move[:2] != move[2:])


def test_two_clicks_make_a_move_and_undo_takes_it_back(lab, game):
    move = a_swap(game)
    lab.mouse.click(*middle(lab, *move[:2]))
    lab.mouse.click(*middle(lab, *move[2:]))
    game.play(move)
    assert_shows(lab, game)
    lab.get_by_role("button", name="Undo").click()
    game.undo()
    assert_shows(lab, game)
    assert lab.locator(".m3-name").inner_text() == "<b>Live</b>"


def test_a_drag_makes_a_move(lab, game):
    move = a_swap(game)
    start, end = middle(lab, *move[:2]), middle(lab, *move[2:])
    lab.mouse.move(*start)
    lab.mouse.down()
    lab.mouse.move(*end, steps=5)
    lab.mouse.up()
    game.play(move)
    assert_shows(lab, game)


def test_a_second_click_taps_a_special(lab, game):
    lab.mouse.click(*middle(lab, 5, 0))
    lab.mouse.click(*middle(lab, 5, 0))
    game.play((5, 0, 5, 0))
    assert_shows(lab, game)


def test_an_illegal_swap_is_explained_and_a_hint_is_lit(lab, game):
    move = next(move for row in range(5) if (move := (row, 3, row, 4)) not in game.legal_moves())
    lab.mouse.click(*middle(lab, *move[:2]))
    lab.mouse.click(*middle(lab, *move[2:]))
    lab.wait_for_selector(".m3-note:has-text('makes no match')")
    assert_shows(lab, game)
    lab.get_by_role("button", name="Hint").click()
    lab.wait_for_selector(f".m3-note:has-text('{game.hint()[:2]}')")
    assert lab.locator(".m3-hint").count() == 2
