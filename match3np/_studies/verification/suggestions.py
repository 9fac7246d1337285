"""Trying other rule flags and traits, to find those that would explain a log's differences."""

import contextlib
import itertools
import json
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, get_args, get_origin

from match3np._core.cells import COLOR_NAMES
from match3np._core.errors import LevelError, Match3Warning
from match3np._io.game_logs import LoggedGame
from match3np._io.native.level_text import one_line_item
from match3np._level.diagnostics import Refusal
from match3np._level.effects.effect import DIRECTIONS, MOVES, OBSTACLE_TRIGGERS, OWN, SET_WORDS, Effect, Trigger
from match3np._level.level import Level, weights_by_color
from match3np._level.obstacles.kind import TRAITS, Hit, Obstacle
from match3np._level.rule_flags import PRESETS, RuleFlags
from match3np._level.specials.presets import PRESET_SPECIALS
from match3np._level.specials.special import GROUP_SHAPES
from match3np._studies.settings import effect_settings, with_settings
from match3np._studies.verification.frequencies import imbalances, totals_of
from match3np._studies.verification.replay import BRISK, QUICK, Difference, Replayed, replayed

Changes = dict[str, Any]  # by setting, as `sweep` takes them

_SCREENED_MOVES = 120  # on which every change is tried
_MOVES_FOR_A_DIFFERENCE = 10  # so many fewer are needed for each difference among them
_MOST_KINDS = 6
_N_FINALISTS = 5
_LEAST_RIVAL = 0.3  # of what the best change removes, for another to be tried on the whole log
_MOST_TOGETHER = 4
_LEAST_FURTHER_GAIN = 3  # differences that a second change must remove
_BLASTS = (1, 3, 5, "row", "column", "board")
_SHAPES = (*_BLASTS, 7, 9, "plus", "cross", "color", "line", *DIRECTIONS)
_POINTS = (1, 5, 10, 20, 25, 30, 40, 50, 60, 100)


class Suggestion(dict[str, Any]):
    """Settings as `sweep` takes them. `share` is the part of the differences that they remove."""

    share: float = 0.0

    def __str__(self) -> str:
        return " and ".join(f"{name} = {one_line_item(value).as_string()}" for name, value in self.items())


def suggestions(replays: Mapping[LoggedGame, Replayed]) -> list[Suggestion]:
    """Best first. Where no single change explains all, the best is joined by others, one after another."""
    n_all = _n_differences(replays)
    trials, changes = _Attempts(replays), list(_changes_to_try(replays))
    ranked = trials.ranked({}, changes)
    best, n_left = ranked[0] if ranked else ({}, 0)
    while n_left >= _LEAST_FURTHER_GAIN and len(best) < _MOST_TOGETHER:
        further = trials.ranked(best, [change for change in changes if change.keys().isdisjoint(best)])
        if not further or further[0][1] > n_left - max(_LEAST_FURTHER_GAIN, n_all / 50):
            break
        best, n_left = further[0]
        ranked.insert(0, further[0])
    found = []
    for change, n_left in (entry for entry in ranked if entry[1] < n_all):
        found.append(Suggestion(change))
        found[-1].share = 1 - n_left / n_all
    return found


def _n_differences(replays: Mapping[LoggedGame, Replayed]) -> int:
    """An undecided step counts, or a rule with enough random choices would explain anything."""
    return sum(replay.n_differences + replay.n_undecided for replay in replays.values()) + len(imbalances(replays))


class _Attempts:
    def __init__(self, replays: Mapping[LoggedGame, Replayed]) -> None:
        self._replays = replays
        self._levels: dict[tuple[Level, str], Level | None] = {}
        self._done: dict[tuple[LoggedGame, Level, int], Replayed] = {}

    def ranked(self, base: Changes, changes: list[Changes]) -> list[tuple[Changes, int]]:
        """The best of the changes, each on top of `base`, with the differences that it leaves in the whole log."""
        so_far = self._replayed(base, self._replays, BRISK) if base else self._replays
        sample = _sample_of(so_far)
        for n_tries in (QUICK, BRISK):  # a quick search may miss the draws that the right change needs
            n_before = _n_differences(self._replayed(base, sample, n_tries))
            screened = [(base | one, _n_differences(self._replayed(base | one, sample, n_tries))) for one in changes]
            better = sorted((entry for entry in screened if entry[1] < n_before), key=lambda entry: entry[1])
            if better or n_before > _LEAST_FURTHER_GAIN:
                break
        least_gain = (n_before - better[0][1]) * _LEAST_RIVAL if better else 0
        finalists = [change for change, n_left in better[:_N_FINALISTS] if n_before - n_left >= least_gain]
        counted = [(change, _n_differences(self._replayed(change, self._replays, BRISK))) for change in finalists]
        return sorted(counted, key=lambda entry: entry[1])

    def _replayed(self, changes: Changes, games: Iterable[LoggedGame], most_tries: int) -> dict[LoggedGame, Replayed]:
        """A game whose level cannot take the changes keeps its differences."""
        found = {}
        for game in games:
            key = game, self._changed(game.level, changes) or game.level, most_tries
            if key not in self._done:
                try:
                    self._done[key] = replayed(*key)
                except (Refusal, LevelError):
                    self._done[key] = self._replays[game]
            found[game] = self._done[key]
        return found

    def _changed(self, level: Level, changes: Changes) -> Level | None:
        if (key := (level, json.dumps(changes))) not in self._levels:
            self._levels[key] = None
            with contextlib.suppress(LevelError), warnings.catch_warnings(action="ignore", category=Match3Warning):
                self._levels[key] = with_settings(level, changes)
        return self._levels[key]


def _sample_of(replays: Mapping[LoggedGame, Replayed]) -> list[LoggedGame]:
    """The games with the most differences. Those of frequency take more moves to show."""
    uneven = {each.level for each in imbalances(replays)}
    sample, room = (
        [],
        _SCREENED_MOVES * (3 if uneven and not any(replay.n_differences for replay in replays.values()) else 1),
    )
    for game in sorted(replays, key=lambda game: (-replays[game].n_differences, game.level not in uneven)):
        if room > 0 and (uneven or replays[game].n_differences):
            sample.append(game)
            room -= len(game.moves) + _MOVES_FOR_A_DIFFERENCE * replays[game].n_differences
    return sample


def _changes_to_try(replays: Mapping[LoggedGame, Replayed]) -> Iterator[Changes]:
    """Of equally good ones, the first is suggested first."""
    differences = [one for replay in replays.values() for one in replay.differences]
    levels = [one.game.level for one in differences] or [game.level for game in replays]
    level = Counter(levels).most_common(1)[0][0]
    for name, hint in RuleFlags.__annotations__.items():
        own = {getattr(each._layout.flags, name) for each in levels}
        yield from ({f"rules.{name}": value} for value in _values_of(hint) if {value} != own)
    suspects = _suspect_kinds(differences)
    for name in suspects:
        user = next(each for each in levels if name in each._layout.obstacles)
        yield from (
            {f"obstacles.{name}.{trait}": value} for trait, value in _other_traits(user._kinds[name], user, differences)
        )
    for suspect in (*suspects, *level._layout.specials.declared, *level.pairs):
        user = next(
            each for each in (level, *levels) if suspect in (*each._layout.obstacles, *each.specials, *each.pairs)
        )
        for setting, own in effect_settings(user, suspect).items():
            yield from ({setting: value} for value in _other_values(setting.rpartition(".")[2], own) if value != own)
    if any(one.cause.startswith("the count of score") for one in differences):
        yield from ({"scoring.points": points} for points in _POINTS)
        yield from ({"scoring.multiplier": multiplier} for multiplier in range(4))
        yield from ({f"scoring.{name}": points} for name in PRESET_SPECIALS for points in _POINTS)
    if any(each.name in COLOR_NAMES for each in imbalances(replays)):
        totals = totals_of(replay for game, replay in replays.items() if game.level == level)
        weights = {name: round(100 * totals[name][0, 0] / max(totals[name][0, 1], 1)) for name in COLOR_NAMES}
        yield {"colors": {name: weight for name, weight in weights.items() if weight}}
    yield from ({"rules": preset} for preset in PRESETS)


def _other_values(key: str, own: Any) -> Sequence[Any]:
    """For a key of an effect or a special."""
    if key in ("blast", "area"):
        return _SHAPES
    if isinstance(own, bool):
        return [not own]
    if isinstance(own, int) and key not in ("strength", "recolor", "of", "made_by"):
        return sorted({*range(key != "within", 6), own - 1, own + 1, own - 5, own + 5, own // 2, 2 * own})
    words = {"move": MOVES, "strength": (1, 2, 3, "all"), "recolor": (*COLOR_NAMES, OWN), "of": SET_WORDS}
    return (words | {"made_by": (*GROUP_SHAPES, 4, 5, 6, 7)}).get(key, ())


def _values_of(hint: Any) -> list[Any]:
    """All that a flag or trait of this type can be, or the lowest few numbers."""
    if hint is bool:
        return [False, True]
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    if get_origin(hint) is Annotated:
        limits = get_args(hint)[1]
        return list(range(limits.ge, min(limits.le, limits.ge + 7) + 1))
    return [value for member in get_args(hint) for value in _values_of(member)]


def _suspect_kinds(differences: list[Difference]) -> list[str]:
    """Those that differing steps involve, and then the others of their levels."""
    counts = Counter[str]()
    for one in differences:
        counts.update({name: 1 + 9 * (name in one.kinds) for name in one.game.level._layout.obstacles})
    return [name for name, _ in counts.most_common(_MOST_KINDS)]


def _other_traits(kind: Obstacle, level: Level, differences: list[Difference]) -> Iterator[tuple[str, Any]]:
    sheets = [sheet for one in differences[:50] for sheet in one.theirs._sheets if sheet.kind.name == kind.name]
    yield from (("layers", n) for n in sorted({int(sheet.layers.max()) for sheet in sheets} - {kind.layers}))
    countdowns = {int(sheet.countdowns.max()) for sheet in sheets if sheet.countdowns is not None}
    yield from (("countdown", n) for n in sorted(countdowns - {kind.countdown})[-3:])
    for toggled in (*itertools.combinations(Hit, 1), *itertools.combinations(Hit, 2)):
        yield "hit_by", [str(hit.name).lower() for hit in Hit if (hit in kind.hit_by) != (hit in toggled)]
    for name, trait in TRAITS.items():
        if (
            isinstance(value := getattr(kind, name), bool)
            and kind.place in trait.places
            and name not in ("paints", "as_needed", "marker", "buried", "anywhere", "renews", "charges")
        ):
            yield name, not value
    yield from (("color", name) for name in weights_by_color(level) if COLOR_NAMES.index(name) + 1 != kind.color)
    yield from ((trigger, {}) for trigger in OBSTACLE_TRIGGERS if kind.has(trigger))
    for trigger in (trigger for trigger in (Trigger.REMOVED, Trigger.HIT) if len(getattr(kind, trigger)) < 2):
        (own,) = getattr(kind, trigger) or (Effect(trigger),)
        yield from ((f"{trigger}.blast", blast) for blast in _BLASTS if not own.blast)
        yield from ((f"{trigger}.fish", n) for n in range(1, 5) if not own.fish)
    yield ("makes", {}) if kind.makes else ("makes", {"unless_hit": True, "shared": True})
    for name in ("count", "every", "reach", "unless_hit", "shared", "bare") if kind.makes else ():
        own = getattr(kind.makes, name)
        values = [not own] if isinstance(own, bool) else range(name != "reach", 5)
        yield from ((f"makes.{name}", value) for value in values if value != own)
    if any(one.cause.startswith("the count of score") for one in differences):
        yield from (("points", points) for points in (0, *_POINTS, 1000) if points != kind.points)
