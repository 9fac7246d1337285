"""Reports as a colleague gets them: one file, opened with no network."""

import contextlib

import match3np as m3
from tests.views.samples import AWKWARD_NAME, EVERYTHING, SMALL, on_screen, placed

# A fall may be over before anyone looks, and the report's security policy forbids polling with a script.
MARK_A_FALL = """() => {
    delete document.body.dataset.fell;
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, timing) {
        if (JSON.stringify(frames).includes("ease-in")) document.body.dataset.fell = "yes";
        return animate.call(this, frames, timing);
    };
}"""


@contextlib.contextmanager
def opened(browser, path):
    page, trouble = browser.new_page(offline=True), []
    page.set_default_timeout(120_000)
    page.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))  # a blocked request is told of here
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert trouble == []


def assert_draws(player, position):
    player.locator("xpath=self::*[@data-playing='false']").wait_for()
    assert on_screen(player, position.board.shape[1]) == placed(position._repr_svg_())


def test_a_replay_steps_and_plays_to_its_end(browser, tmp_path):
    level = EVERYTHING.replace(name=AWKWARD_NAME, moves=3, goals={"red": 9})
    results = m3.simulate(level, n_games=50, rng=0)
    m3.write_report(results, tmp_path / "report.html")
    with opened(browser, tmp_path / "report.html") as page:
        player = page.locator(".m3-player").first
        assert page.locator("h1").inner_text() == player.locator(".m3-name").inner_text() == AWKWARD_NAME
        assert page.locator("img").count() == 0
        game = results.replay(int(player.locator(".m3-titles .m3-about").inner_text().split()[1]))
        turn = game.turns[0]
        assert_draws(player, turn.before)
        player.get_by_title("Step forward").click()
        assert_draws(player, turn.waves[0].before)
        assert player.locator(".m3-marks > *").count() == turn.waves[0].hit.sum()
        page.evaluate(MARK_A_FALL)
        player.get_by_title("Step forward").click()
        page.wait_for_selector("body[data-fell]")
        assert_draws(player, turn.waves[0].after)
        player.get_by_title("Speed").dblclick()
        player.get_by_title("Play", exact=True).click()
        player.locator(".m3-note[data-end=won]").wait_for()
        assert_draws(player, game.position)
        assert player.locator(".m3-score").inner_text() == f"{game.score:,}"
        player.get_by_title("Start").click()
        assert_draws(player, turn.before)


def test_the_table_of_a_folder_sorts(browser, tmp_path):
    levels = {"Level 10": 12, "Level 2": 3, AWKWARD_NAME: 14, "Level 1": 9}
    for number, (name, moves) in enumerate(levels.items()):
        m3.write_level(SMALL.replace(name=name, moves=moves), tmp_path / f"{number}.toml")
    m3.write_level(m3.Level(name="No goals"), tmp_path / "9.toml")
    m3.write_report(tmp_path, tmp_path / "pack.html", bot="random", n_games=400, rng=0)
    with opened(browser, tmp_path / "pack.html") as page:

        def names():
            return page.locator("tbody td.text").evaluate_all("cells => cells.map(cell => cell.firstChild.textContent)")

        assert names() == [*levels, "No goals"]
        assert "1 spike in difficulty: Level 2 (level 2)" in page.locator("#answer").inner_text()
        assert (
            page.locator("tbody img").evaluate_all("images => images.map(image => image.naturalWidth > 0)")
            == [True] * 5
        )
        page.get_by_role("button", name="Win rate").click()
        assert names() == [*sorted(levels, key=levels.get), "No goals"]
        page.get_by_role("button", name="Win rate").click()
        assert names() == [*sorted(levels, key=levels.get, reverse=True), "No goals"]
        page.get_by_role("button", name="Level").click()
        assert names() == [AWKWARD_NAME, "Level 1", "Level 2", "Level 10", "No goals"]
