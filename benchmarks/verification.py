"""How often `verify` names a rule that was changed in secret, and whether it finds fault with our own games."""

import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import match3np as m3
from benchmarks.tables import print_table
from match3np._io.lookup import SETS, read_folder
from match3np._io.origins import Origin
from match3np._level.rule_flags import RULE_FLAGS
from match3np._studies.settings import with_settings

N_GAMES = 20
_FLAG_LEVELS = ("02-diamond", "07-birdcage", "20-citadel", "01-moving-day", "05-red-carpet", "13-birdsong")
_OTHER_VALUES = {"wrapped_size": (3, 5), "blasted_bomb": ("stays", "vanishes"), "fish_count": (1, 3)}
_OTHER_VALUES |= {"avoid_runs": (True, "new", "behind"), "damage": ("wave", "blast")}
_TRAITS = {
    "01-moving-day": {"box.falls": True, "box.hit_by": ["blast"], "box.stops_lines": True, "box.on_removed.blast": 3},
    "02-front-lawn": {"grass.hit_by": ["blast"], "grass.on_removed.fish": 1},
    "03-pottery-shelf": {"vase.swaps": False, "vase.layers": 3, "vase.hit_by": ["beside"], "vase.color": "red"},
    "06-honeycomb": {"honey.hides": False, "honey.holds": False, "honey.shields": False},
    "09-powder-room": {"keg.on_removed.blast": 5, "keg.falls": False},
    "13-birdsong": {"nest.on_removed.fish": 1},
    "16-chocolate-fountain": {"fountain.makes.every": 1, "chocolate.makes.unless_hit": False},
    "17-short-fuse": {"fuse.countdown": 20},
    "07-birdcage": {"lock.holds": False, "lock.shields": False, "lock.swaps": True},
    "11-whirlpool": {"swirl.stops_lines": False},
    "04-kelp-forest": {"kelp.on_removed.area": 3, "kelp.once": False, "dredger.on_hit.every": 2},
    "05-duck-pond": {"seal.on_move.move": "left", "duck_house.on_removed.at.pick": 2},
    "09-smugglers-cove": {"harpoon.on_count.blast": "cross"},
}
_OF_SPECIALS = {
    "specials.tnt.on_fired.blast": 3,
    "specials.propeller.on_fired.0.blast": 3,
    "specials.rocket.turns": True,
}
_OF_SPECIALS |= {"specials.propeller.on_fired.1.at.pick": 2, "specials.tnt.on_fired.strength": 2}


def write_games(level: m3.Level, path: Path, n_games: int = N_GAMES, seed: int = 0) -> None:
    results, texts = m3.simulate(level, n_games=n_games, rng=seed, workers=1), []
    for number in range(n_games):
        results.replay(number).write_log(path)
        texts.append(path.read_text())
    path.write_text("".join(texts))


def secrets() -> Iterator[tuple[str, str, Any]]:
    for name in _FLAG_LEVELS:
        flags = m3.example_level(name)._layout.flags
        for flag in RULE_FLAGS:
            own = getattr(flags, flag)
            yield from ((name, f"rules.{flag}", value) for value in _OTHER_VALUES.get(flag, [not own]) if value != own)
    for name, traits in _TRAITS.items():
        yield from ((name, f"obstacles.{trait}", value) for trait, value in traits.items())
    yield from (("06-breakwater", setting, value) for setting, value in _OF_SPECIALS.items())


@click.command()
@click.option("--folder", type=click.Path(exists=True, path_type=Path), help="More levels whose own games to verify.")
def verification(folder: Path | None) -> None:
    """Change each rule flag and some traits in secret, and see what `verify` suggests from 20 games."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        log = Path(scratch, "games.jsonl")
        _name_secrets(log)
        bundled = [m3.example_level(name) for each in SETS for name in m3.example_levels(each)]
        _verify_own("The bundled levels", bundled, N_GAMES, log)
        if folder:
            _verify_own(folder.name, list(read_folder(Origin(folder)).levels.values()), 1, log)


def _name_secrets(log: Path) -> None:
    n_tried, n_differing, misses = 0, 0, []
    for name, setting, value in secrets():
        level = m3.example_level(name)
        try:
            write_games(with_settings(level, {setting: value}), log)
        except m3.LevelError:  # the level needs that rule
            continue
        found = m3.verify(log, level)
        n_tried, n_differing = n_tried + 1, n_differing + (not found.agrees)
        if not found.agrees and found.suggestions[:1] != [{setting: value}]:
            misses.append((name, f"{setting} = {value}", "; ".join(map(str, found.suggestions[:2]))))
    print(f"{n_tried} secrets, {n_differing} logs that differ, and {n_differing - len(misses)} named first.\n")
    if misses:
        print_table(("Level", "Secret", "Suggested"), misses)


def _verify_own(title: str, levels: list[m3.Level], n_games: int, log: Path) -> None:
    summaries, seconds = [], 0.0
    for level in levels:
        try:
            write_games(level, log, n_games)
        except m3.LevelError:  # it cannot be dealt
            continue
        start = time.perf_counter()
        found = m3.verify(log)
        seconds += time.perf_counter() - start
        summaries.append(found.summary())
    moves, steps, undecided = (sum(each[name] for each in summaries) for name in ("n_moves", "n_steps", "n_undecided"))
    n_differences = sum(len(each["differences"]) for each in summaries)
    print(f"\n{title}: {len(summaries):,} levels, {steps:,} steps, {n_differences} differences, {undecided} undecided.")
    print(f"A thousand moves took {1000 * seconds / moves:.1f} seconds.")
