"""Games of tile-match-gym. It clears only the lowest lines in a wave, and its specials are not ours."""

import json

import numpy as np
import pytest

import match3np as m3

board = pytest.importorskip("tile_match_gym.board", reason="pip install --no-deps tile-match-gym==1.0.6")
_SPECIALS = {1: "", 2: "v", 3: "h", 4: "w"}


class Recorder(board.Board):
    """Writes the log, and for each line of a wave, the board before it and the cells that it cleared."""

    def play(self, lines, waves):
        self.lines, self.waves = lines, waves
        self.generate_board()
        lines.append({"level": "", "board": self.text()})
        for _ in range(20):
            legal = [pair for pair in self.action_to_coords if board.is_move_effective(self.board, *pair)]
            one, other = legal[self.np_random.integers(len(legal))]
            lines.append({"move": [*one, *other]})
            self.before = self.board.copy()
            board.swap_coords(self.before, one, other)
            assert not self.move(one, other)[-1], "it was shuffled"

    def text(self):
        return [
            ["*" if kind < 0 else f"{color}{_SPECIALS[kind]}" for color, kind in row]
            for row in self.board.transpose(1, 2, 0)
        ]

    def gravity(self):
        self.cleared = self.board[1] == 0
        super().gravity()

    def refill(self):
        super().refill()
        self.lines.append({"board": self.text()})
        self.waves[len(self.lines)] = self.before, self.cleared, self.board.copy()
        self.before = self.board.copy()


def verified(saved, specials, rules):
    lines, waves = [], {}
    for seed in range(10):
        Recorder(9, 9, 5, *specials, np.random.default_rng(seed)).play(lines, waves)
    found = m3.verify(saved("\n".join(map(json.dumps, lines)), "log.jsonl"), m3.Level(rows=9, cols=9, rules=rules))
    return set(found.table["line"].dropna()), waves


def shows_other_clears(before, after):
    """Whether the tiles that our matches leave are not where they should be."""
    left = m3.apply_gravity(m3.clear(colors := before[0].astype(np.int8), m3.find_matches(colors)))
    return bool(((left != after[0]) & (left > 0)).any())


def test_just_the_waves_that_clear_other_tiles_differ(saved):
    differing, waves = verified(saved, ([], []), "classic")
    assert differing == {line for line, (before, _, after) in waves.items() if shows_other_clears(before, after)}
    assert 10 < len(differing) < len(waves) / 2


def test_with_specials_the_plain_threes_still_agree(saved):
    differing, waves = verified(
        saved, (["cookie"], ["vertical_laser", "horizontal_laser", "bomb"]), {"preset": "saga", "wrapped_twice": False}
    )
    plain = {
        line
        for line, (before, cleared, _) in waves.items()
        if cleared.sum() == 3
        and np.array_equal(cleared, m3.find_matches(before[0].astype(np.int8)))
        and (before[1][cleared] == 1).all()
    }
    assert len(plain) > 100
    assert differing
    assert not differing & plain
