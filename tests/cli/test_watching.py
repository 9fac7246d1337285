import time

from tests.cli.running import run


def test_each_save_is_played_and_a_broken_one_is_told(tmp_path, capsys, monkeypatch):
    level, house = tmp_path / "level.toml", tmp_path / "house.toml"
    text = 'use = "house.toml"\nmoves = 5\ngoals.red = 1000\n'
    level.write_text(text)
    house.write_text("scoring.points = 1")
    saves = [(level, "moves = "), (level, text + "# a note"), (level, text.replace("red", "score"))]
    saves += [(house, "scoring.points = 1000")]
    # Each save is followed by a pause in which nothing changes.
    pauses = iter(step for save in saves for step in (save, None))

    def pause(seconds):
        if (save := next(pauses, KeyboardInterrupt)) is KeyboardInterrupt:
            raise save
        if save:
            save[0].write_text(save[1])

    monkeypatch.setattr(time, "sleep", pause)
    done = run(capsys, "simulate", level, "--watch", "--games", 100)
    *_, note, hard, easy = done.out.splitlines()
    assert done.status == 130
    assert "line 1: not valid TOML" in done.err
    assert (note.split("  ")[-1], hard.split("  ")[-1], easy.split("  ")[-1]) == (
        "the level is the same",
        "+0.0 points",
        "+100.0 points",
    )
