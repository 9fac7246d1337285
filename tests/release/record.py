"""How `recorded/` was written. It runs only against the first release, and its files never change:

git worktree add ../first a828b0f && cd ../first && PYTHONPATH=$OLDPWD python -m tests.release.record
"""

import contextlib
import json
import shutil
from pathlib import Path

import match3np as m3
from match3np._execution import journal, runner
from tests.level_generator import mixed_level, single_level
from tests.release import digests
from tests.release.digests import RECORDED

N_MIXED, N_SINGLE = 40, 8


def write(name, entries):
    lines = ",\n".join(
        f"{json.dumps(key)}: {json.dumps(value, indent=None if name == 'levels' else 1)}"
        for key, value in entries.items()
    )
    (RECORDED / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def can_be_dealt(keys):
    with contextlib.suppress(m3.LevelError):
        return digests.simulate(m3.Level(**keys), "random", 100).games.moves_used.mean() > 2
    return False


def chosen_levels():
    levels = {name: m3.example_level(name).to_dict() for name in m3.example_levels()}
    for kind, make, count, step in (("mixed", mixed_level, N_MIXED, 1), ("single", single_level, N_SINGLE, 11)):
        drafts = ((f"{kind}-{seed}", make(seed)) for seed in range(0, 10_000, step))
        playable = (draft for draft in drafts if can_be_dealt(draft[1]))
        levels |= dict(next(playable) for _ in range(count))
    return levels


def record_games(levels):
    games = {}
    for place, (name, level) in enumerate(levels.items()):
        extra_moves = 5 * (place % 3 == 0)
        games[name] = {"extra_moves": extra_moves}
        games[name] |= {bot: digests.of_bot(level, bot, extra_moves) for bot in digests.GAMES_OF_BOT}
        games[name] |= {"hints": digests.of_hints(level), "environment": digests.of_environment(level)}
    write("games", games)


def record_files(levels):
    pack, mixed = ([level for name, level in levels.items() if name.startswith(start)] for start in ("1", "mixed"))
    busiest = max(mixed, key=lambda level: len(json.dumps(level.to_dict())))
    runs = {
        "random": digests.simulate(pack[2], "random", 20, extra_moves=3),
        "human": digests.simulate(busiest, "human(skill=0.7, open_moves=1)", 20),
        "lookahead": digests.simulate(pack[5], "lookahead(48)", 3),
        "policy": digests.simulate(pack[-1], digests.last_legal, 10),
    }
    for name, results in runs.items():
        results.save(RECORDED / f"{name}.parquet")
    write("files", {f"{name}.parquet": digests.of_file(results) for name, results in runs.items()})


def record_sweep(levels):
    """Ctrl-C after some rows and a part of the next."""
    names = ["07", "16", "mixed-5"]
    names = [next(name for name in levels if name.startswith(start)) for start in names]
    swept = {name: levels[name] for name in names}
    write("sweep", {"levels": names, "rows": digests.of_sweep(m3.sweep(swept, **digests.SWEEP))})
    store, chunks = journal.Journal.record, []

    def store_until_interrupted(self, run):
        store(self, run)
        chunks.append(sum(each.tally.n_games for each in self._numbers if each.played))
        if chunks[-1] > 1600:
            raise KeyboardInterrupt

    runner.MAX_CHUNK, journal.Journal.record = 70, store_until_interrupted
    shutil.rmtree(RECORDED / "sweep", ignore_errors=True)
    with contextlib.suppress(KeyboardInterrupt):
        m3.sweep(swept, **digests.SWEEP, path=RECORDED / "sweep")
    print(chunks[-1], "games of the sweep are stored")


if __name__ == "__main__":
    keys = chosen_levels()
    write("levels", keys)
    levels = {name: m3.Level(**each) for name, each in digests.recorded("levels").items()}
    record_games(levels)
    record_files(levels)
    record_sweep(levels)
    shutil.copyfile(Path("tests/manual/interface.txt"), RECORDED / "interface.txt")
