"""The widget and the editor in JupyterLab, with a live kernel. They share one server, which is slow to start."""

import base64
import re

import nbformat
import pytest

import match3np as m3
from match3np._views.widgets.estimates import MAX_ESTIMATE_GAMES
from tests.views.lab import in_kernel, notebook_in_lab, run_command
from tests.views.samples import PHONE, SMALL, on_screen, placed

LEVEL = m3.Level(
    name="<b>Live</b>", moves=9, rules="royal", goals={"red": 500}, board="? ? ? ? ? ?\n" * 5 + "h ? ? ? ? ?"
)
DRAFT = SMALL.replace(name="<i>Draft</i>", obstacles={"urn": {"layers": 3, "look": {"label": "<u>"}}})
PLAYER = ".m3-player:not(.m3-editor)"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    cells = [
        f"import match3np as m3\nplayed = m3.widget(m3.{LEVEL!r}, rng=1)\nplayed",
        f"edited = m3.editor(m3.{DRAFT!r}, bot='random', rng=1)\nedited",
    ]
    with notebook_in_lab(browser, tmp_path_factory.mktemp("lab"), cells) as page:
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
    box = page.locator(f"{PLAYER} .m3-pieces [data-cell='{row * LEVEL.cols + col}']").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_shows(page, game):
    page.wait_for_selector(f".m3-player[data-playing=false] .m3-left:text-is('{game.moves_left}')")
    assert in_kernel(page, "played.game.board.tolist()").split() == repr(game.board.tolist()).split()
    assert on_screen(page.locator(PLAYER), LEVEL.cols) == placed(game.position._repr_svg_())
    assert page.locator(".m3-progress").inner_text() == f"{game.goals[0].done}/500"


def a_swap(game):
    return next(move for move in game.legal_moves() if move[:2] != move[2:])


def test_two_clicks_make_a_move_and_undo_takes_it_back(lab, game):
    move = a_swap(game)
    lab.mouse.click(*middle(lab, *move[:2]))
    lab.mouse.click(*middle(lab, *move[2:]))
    game.play(move)
    assert_shows(lab, game)
    lab.locator(PLAYER).get_by_role("button", name="Undo").click()
    game.undo()
    assert_shows(lab, game)
    assert lab.locator(f"{PLAYER} .m3-name").inner_text() == "<b>Live</b>"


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


def test_a_ranked_move_is_played_from_an_earlier_step(lab, game):
    move = a_swap(game)
    lab.mouse.click(*middle(lab, *move[:2]))
    lab.mouse.click(*middle(lab, *move[2:]))
    lab.wait_for_selector(".m3-player[data-playing=false] .m3-left:text-is('8')")
    lab.locator(PLAYER).get_by_title("Start").click()
    lab.get_by_role("button", name="Rank moves").click()
    chosen = lab.locator(".m3-rank").last
    cells = [int(number) for number in re.findall(r"\d+", chosen.locator(".m3-move").inner_text())]
    chosen.click()
    game.play((cells * 2)[:4])
    assert_shows(lab, game)


def at(editor, row, col):
    """Where that cell's middle is on the page."""
    script = "(svg, [y, x]) => (({ x, y }) => [x, y])(new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()))"
    return editor.locator(".m3-board").evaluate(script, [100 * row, 100 * col])


def assert_edited(lab, level):
    lab.wait_for_selector(".m3-gauge[data-state=final]")
    assert in_kernel(lab, f"edited.level == m3.{level!r}") == "True"
    assert (
        lab.locator(".m3-rate").inner_text()
        == f"{m3.simulate(level, 'random', MAX_ESTIMATE_GAMES, rng=1).win_rate:.1%}"
    )


def test_a_level_is_painted_judged_and_saved(lab):
    editor = lab.locator(".m3-editor")
    editor.scroll_into_view_if_needed()
    assert_edited(lab, DRAFT)
    assert (editor.locator(".m3-name").inner_text(), editor.locator("i, u").count()) == ("<i>Draft</i>", 0)
    editor.get_by_title("Mirror left and right").click()
    editor.get_by_role("button", name="urn").click()
    lab.mouse.move(*at(editor, 3, 0))
    lab.mouse.down()
    lab.mouse.move(*at(editor, 5, 0))
    lab.mouse.up()
    editor.locator(".m3-pieces [data-cell='35'] use").nth(1).wait_for(state="attached")
    painted = DRAFT.with_cells({(row, col): "urn" for row in (3, 4, 5) for col in (0, 5)})
    assert_edited(lab, painted)
    assert editor.locator(".m3-change").inner_text().startswith("Harder")
    editor.get_by_label("orange in play").click()
    editor.locator("[aria-label='orange in play'][aria-pressed=true]:not(:focus)").wait_for()
    lab.keyboard.press("Control+z")
    editor.locator("[aria-label='orange in play'][aria-pressed=false]").wait_for()

    run_command(lab, "application:toggle-left-area")
    lab.set_viewport_size(PHONE)
    lab.wait_for_function("document.querySelector('.m3-editor').clientWidth > 200")
    assert editor.evaluate("editor => editor.scrollWidth <= editor.clientWidth")
    editor.get_by_label("Add a goal").select_option("striped")
    editor.locator(".m3-finding.m3-error:has-text('striped')").wait_for()
    assert editor.get_by_role("button", name="Save").is_disabled()
    editor.get_by_role("button", name="Undo").click()
    editor.get_by_label("Moves").fill("11")
    editor.get_by_label("File").fill("mine.toml")
    editor.get_by_role("button", name="Save").click()
    editor.get_by_text("Saved mine.toml").wait_for()
    assert_edited(lab, painted.replace(moves=11))
    assert in_kernel(lab, "m3.read_level('mine.toml') == edited.level") == "True"


def test_a_double_click_on_save_replaces_no_level(lab):
    editor = lab.locator(".m3-editor")
    in_kernel(lab, "m3.write_level(m3.Level(moves=3), 'other.toml')")
    editor.get_by_label("File").fill("other.toml")
    editor.get_by_role("button", name="Save").dblclick(delay=200)  # the first answer comes between the clicks
    editor.get_by_text("other.toml holds another level").wait_for()
    assert in_kernel(lab, "m3.read_level('other.toml').moves") == "3"
    editor.get_by_role("button", name="Replace it").click()
    editor.get_by_text("Saved other.toml").wait_for()
    assert in_kernel(lab, "m3.read_level('other.toml') == edited.level") == "True"
    assert editor.get_by_text("Replace it").is_hidden()


def test_both_say_so_when_their_kernel_is_restarted_or_shut_down(lab):
    session = "window.jupyterapp.shell.currentWidget.sessionContext"
    notices = [lab.locator(view).get_by_text("Disconnected from the kernel") for view in (PLAYER, ".m3-editor")]
    lab.evaluate(f"{session}.restartKernel()")
    for notice in notices:
        notice.wait_for()
    lab.wait_for_function(f"{session}.session.kernel.status === 'idle'")
    run_command(lab, "notebook:run-all-cells")
    lab.wait_for_selector(".m3-gauge[data-state=final] >> visible=true")
    assert [notice.is_visible() for notice in notices] == [False, False]
    lab.evaluate(f"{session}.shutdown()")
    lab.get_by_role("button", name="Hint").click()
    lab.locator(".m3-editor").get_by_role("button", name="Save").click()
    for notice in notices:
        notice.wait_for()
    lab.evaluate(f"{session}.changeKernel({{ name: 'python3' }}).then(() => {{}})")  # for the tests that follow


def test_a_notebook_that_is_not_trusted_shows_its_pictures(lab):
    data = {"image/svg+xml": SMALL._repr_svg_(), "image/png": base64.b64encode(SMALL._repr_png_()).decode()}
    cell = nbformat.v4.new_code_cell("level", outputs=[nbformat.v4.new_output("display_data", data)])
    notebook = nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))
    in_kernel(lab, f"__import__('pathlib').Path('cloned.ipynb').write_text({notebook!r})")
    run_command(lab, "docmanager:open", {"path": "cloned.ipynb", "kernelPreference": {"shouldStart": False}})
    lab.wait_for_selector(".jp-RenderedImage img[src^='data:image/png']")
