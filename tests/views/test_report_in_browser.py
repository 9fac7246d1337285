"""Reports as a colleague gets them: one file, opened with no network."""

import contextlib
from urllib.parse import unquote

import pytest

import match3np as m3
from match3np._views.report import pack
from tests.views.samples import AWKWARD_NAME, EVERYTHING, PHONE, SMALL, on_screen, placed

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


def assert_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    script = "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.ownerSVGElement.getScreenCTM().a)"
    assert min(page.locator(".plot:visible text").evaluate_all(script)) >= 8


def assert_draws(player, position):
    player.locator("xpath=self::*[@data-playing='false']").wait_for()
    assert on_screen(player, position.board.shape[1]) == placed(position._repr_svg_())


def test_a_replay_steps_and_plays_to_its_end(browser, tmp_path):
    level = EVERYTHING.replace(name=AWKWARD_NAME, moves=3, goals={"red": 9})
    results = m3.simulate(level, n_games=50, rng=0, extra_moves=30)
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
        page.get_by_label("For a win rate of").fill("83")
        nearest = (results.win_rate_by_moves().set_index("moves")["win_rate"] - 0.83).abs().idxmin()
        assert page.locator("output").inner_text().startswith(f"the nearest limit is {nearest} moves")
        assert_fits_a_phone(page)


def test_the_table_of_a_folder_sorts_pages_and_opens_its_rows(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(pack, "_ROWS_AT_FIRST", 3)
    monkeypatch.setattr(pack, "_PICTURES_A_BLOCK", 2)
    levels = {"Level 10": 12, "Level 2": 3, AWKWARD_NAME: 14, "Level 1": 9}
    named = {name: SMALL.replace(name=name, moves=moves) for name, moves in levels.items()} | {"No goals": m3.Level()}
    m3.write_report(named, tmp_path / "pack.html", bot="random", n_games=400, rng=0)
    with opened(browser, tmp_path / "pack.html") as page:

        def names():
            if (more := page.get_by_role("button", name="Show more")).is_visible():
                more.click()
            script = "cells => cells.map(cell => cell.firstChild.textContent.trim())"
            return page.locator(".levels td.text").evaluate_all(script)

        assert page.locator(".levels > tbody > tr").count() == 3
        assert names() == [*levels, "No goals"]
        assert "1 spike in difficulty: Level 2." in page.locator("#answer").inner_text()
        page.get_by_role("button", name="Win rate").click()
        assert names() == [*sorted(levels, key=levels.get), "No goals"]
        page.get_by_role("button", name="Win rate").click()
        assert names() == [*sorted(levels, key=levels.get, reverse=True), "No goals"]
        page.get_by_role("button", name="Level").click()
        assert names() == [AWKWARD_NAME, "Level 1", "Level 2", "Level 10", "No goals"]
        page.get_by_label("Show").select_option("Spikes and walls (1)")
        assert names() == ["Level 2"]
        page.get_by_label("Show").select_option("All levels")
        page.get_by_label("Find a level").fill("<img")
        assert names() == [AWKWARD_NAME]

        assert_fits_a_phone(page)
        rate = page.locator(".levels td.number:has(.bar)").bounding_box()
        assert rate["x"] + rate["width"] < PHONE["width"]
        page.locator(".levels > tbody > tr").click()
        assert page.locator("dialog h2").inner_text() == AWKWARD_NAME
        for fact in ("12 red, in 14 moves", "of the losses miss it", "Near misses"):
            assert fact in page.locator("dialog").inner_text()
        picture = page.locator("dialog img[src]").get_attribute("src").partition(",")[2]
        assert unquote(picture) == named[AWKWARD_NAME]._repr_svg_()


def test_a_game_tells_what_was_left_out_or_not_imported_exactly(browser, tmp_path):
    m3.write_level(SMALL, tmp_path / "1.toml")
    m3.write_level(SMALL.replace(name="Imported", meta={"import_notes": [AWKWARD_NAME]}), tmp_path / "2.toml")
    (tmp_path / "3.toml").write_text("moves = 0")
    with pytest.warns(m3.Match3Warning, match="left out"):
        m3.write_report(tmp_path, tmp_path / "pack.html", n_games=20, rng=0)
    with opened(browser, tmp_path / "pack.html") as page:
        page.get_by_text("Left out: 1 file").click()
        page.get_by_text("Not imported exactly: 1 level").click()
        assert page.locator(".caveat dd:visible").all_inner_texts() == ["3.toml", "Imported (2.toml)"]
        assert page.locator(".caveat dt").last.inner_text() == AWKWARD_NAME
        assert_fits_a_phone(page)
        page.locator("mark.inexact").click()
        assert page.locator("dialog .import-notes li").all_inner_texts() == [AWKWARD_NAME]


def test_a_point_of_the_curve_opens_its_fix_and_the_headings_stay_in_sight(browser, tmp_path):
    levels = {f"Level {n}": SMALL.replace(moves=15, goals={"red": 24 if n != 3 else 40}) for n in range(1, 21)}
    target = m3.simulate(levels["Level 1"], "random", 400, rng=0).win_rate
    m3.write_report(levels, tmp_path / "game.html", curve=target, bot="random", n_games=400, rng=0)
    with opened(browser, tmp_path / "game.html") as page:
        page.set_viewport_size({"width": 1280, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 1280
        page.locator(".levels > tbody > tr").last.scroll_into_view_if_needed()
        assert 0 <= page.get_by_role("button", name="Attempts").bounding_box()["y"] < 60
        page.locator(".on-desktop .plot circle.too-hard").click()
        assert page.locator("dialog h2").inner_text() == "Level 3"
        assert "Moves 15 to" in page.locator("dialog .remedy").inner_text()


def test_the_first_screen_tells_how_hard_why_and_what_to_change(browser, tmp_path):
    m3.write_report(SMALL, tmp_path / "level.html", target=0.6, bot="random", n_games=200, rng=0)
    with opened(browser, tmp_path / "level.html") as page:
        for screen in ({"width": 1280, "height": 700}, PHONE):
            page.set_viewport_size(screen)
            for part in ("#answer", "#why", "#change", ".verdict a"):
                box = page.locator(part).bounding_box()
                assert box["y"] + box["height"] < screen["height"]
