"""Bots as values: a name and settings, which can be stored, compared and sent to a cluster."""

import functools
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._bots.evaluation.evaluator import NO_EVALUATOR, TermWeights, general_evaluator
from match3np._bots.evaluation.terms import fitted_term_weights
from match3np._bots.practice import practiced_evaluator
from match3np._bots.scratch import MOST_CANDIDATES, Stop
from match3np._bots.weights import UNIT, pack_weights
from match3np._core.arguments import nearest, real_number, whole_number
from match3np._engine.packing.memory import Memory
from match3np._level.level import Level

DEFAULT_BOT = "human"
"""Who plays in every function and command, so that their answers agree."""

_MAX_BOT_WEIGHT = 100
MIN_BUDGET, MAX_BUDGET = 48, 1_000_000
MAX_PRACTICE = 1_000_000
_MOVES_A_ROLLOUT, _N_ROUNDS = 6, 3
_POLICY = "policy"
_SEARCHING = ("planner", "lookahead", "expert")


@dataclass(frozen=True, repr=False)
class Bot:
    """A model of a player. Make one with `random`, `greedy`, `human`, `planner`, `lookahead`, `expert` or `policy`."""

    name: str
    _settings: tuple[tuple[str, Any], ...] = ()
    _function: Callable[..., Any] | None = field(default=None, hash=False)
    _is_policy: bool = False  # only policies see how many moves are left
    _original: Level | None = None  # of which an expert's levels are variants

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that the bot was made with, defaults included."""
        return dict(self._settings)

    def choose(self, observation: Mapping[str, Any]) -> NDArray[np.int64]:
        """Within a policy: the action that this built-in bot would play in each game of the observation."""
        if self._is_policy:
            raise TypeError(f"{self} is a policy; for its choices, call its function")
        actions = observation._choices(self) if hasattr(observation, "_choices") else None
        if actions is None:
            raise ValueError("a bot can choose only for the very observation that a policy is given, during that call")
        return actions

    def __repr__(self) -> str:
        if self._is_policy:
            return self.name
        defaults = inspect.signature(_FACTORIES[self.name]).parameters
        shown = [
            f"{key}={value:.7g}" for key, value in self._settings if key == "skill" or value != defaults[key].default
        ]
        return f"{self.name}({', '.join(shown)})" if shown else self.name


def random() -> Bot:
    """Plays any legal move, with equal chances."""
    return Bot("random")


def greedy() -> Bot:
    """Plays the move whose first wave does most for the goals, counting the specials that it makes and fires."""
    return Bot("greedy")


def human(
    skill: float = 0.5,
    *,
    goals: float = 1.0,
    score: float = 1.0,
    specials: float = 1.0,
    pairs: float = 1.0,
    blockers: float = 1.0,
    low_rows: float = 1.0,
    open_moves: float = 0.0,
) -> Bot:
    """A player who overlooks moves and misjudges them: much at `skill` 0, and not at all at 1.

    The weights, from -100 to 100, tell how much the player cares for progress on the goals, clearing many tiles,
    making specials, bringing specials together, hitting blockers, playing low on the board, and leaving many moves
    open. A negative weight makes the player avoid that.
    """
    weights = {
        "goals": goals,
        "score": score,
        "specials": specials,
        "pairs": pairs,
        "blockers": blockers,
        "low_rows": low_rows,
        "open_moves": open_moves,
    }
    checked = ((name, real_number(name, weight, -_MAX_BOT_WEIGHT, _MAX_BOT_WEIGHT)) for name, weight in weights.items())
    return Bot("human", (("skill", real_number("skill", skill, 0, 1)), *checked))


def planner(skill: float = 1.0) -> Bot:
    """Foresees the cascades among the tiles that it can see, and evaluates the position that they leave.

    Below `skill` 1 it overlooks moves and misjudges them, and at 0 it is a careless player.
    """
    return Bot("planner", (("skill", real_number("skill", skill, 0, 1)),))


def lookahead(budget: int = 192) -> Bot:
    """Tries the moves that look best on imagined refills, and imagines about `budget` moves for each that it plays."""
    return Bot("lookahead", (("budget", whole_number("budget", budget, MIN_BUDGET, MAX_BUDGET)),))


def expert(practice: int = 2000) -> Bot:
    """Learns each level by playing it `practice` times, and searches with what it has learned."""
    return Bot("expert", (("practice", whole_number("practice", practice, 0, MAX_PRACTICE)),))


def policy(function: Callable[..., Any], *, name: str | None = None) -> Bot:
    """Your own bot: `function(observation, masks)` gets a batch of games, and returns an action for each."""
    if not callable(function):
        raise TypeError(f"a policy must be a function of (observation, masks), not {function!r}")
    if name is not None and not isinstance(name, str):
        raise TypeError(f"name is {name!r}, but must be text")
    _check_arguments(function)
    own_name = getattr(function, "__name__", type(function).__name__)
    return Bot(name or (_POLICY if own_name == "<lambda>" else own_name), (), function, True)


def is_nameless(bot: Bot) -> bool:
    """Whether it is a policy that goes by a name which all lambdas, or all objects of its class, share."""
    return bot._is_policy and bot.name in (_POLICY, type(bot._function).__name__)


def _check_arguments(function: Callable[..., Any]) -> None:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return  # compiled functions may have none
    try:
        signature.bind("observation", "masks")
    except TypeError:
        raise TypeError(f"a policy must take (observation, masks), but this function takes {signature}") from None


_FACTORIES: dict[str, Callable[..., Bot]] = {
    factory.__name__: factory for factory in (random, greedy, human, planner, lookahead, expert)
}


BOT_NAMES = tuple(_FACTORIES)


def as_bot(value: Any) -> Bot:
    """A bot, a policy function, or text such as "greedy", "human:0.7" or "human(skill=0.7, pairs=2)"."""
    if isinstance(value, Bot):
        return value
    if isinstance(value, str):
        return _parse(value)
    if callable(value):
        return value() if value in _FACTORIES.values() else policy(value)
    raise TypeError(f"bot is {value!r}, but must be a bot, a policy function, or one of {', '.join(_FACTORIES)}")


def _parse(text: str) -> Bot:
    name, *arguments = (part.strip() for part in re.split("[(:,]", text.strip().lower().removesuffix(")")))
    if name not in _FACTORIES:
        raise ValueError(f"there is no bot {name!r}{nearest(name, _FACTORIES)}")
    names, settings = list(inspect.signature(_FACTORIES[name]).parameters), {}
    for position, argument in enumerate(filter(None, arguments)):
        if not names:
            raise ValueError(f"the bot {name} has no settings, but {text!r} gives one")
        key, _, number = (part.strip() for part in argument.rpartition("="))
        key = key or (names[0] if position == 0 else "")
        if not key or key in settings:
            raise ValueError(f"in the bot {text!r}, each setting after the first needs its own name, as in pairs=2")
        if key not in names:
            raise ValueError(f"the bot {name} has no setting {key!r}{nearest(key, names)}")
        try:
            settings[key] = int(number) if number.isdecimal() else float(number)
        except ValueError:
            raise ValueError(f"in the bot {text!r}, {key} is {number!r}, but must be a number") from None
    try:
        return _FACTORIES[name](**settings)
    except (TypeError, ValueError) as error:
        raise ValueError(f"in the bot {text!r}, {error}") from None


def bot_to_dict(bot: Bot) -> dict[str, Any]:
    """The bot as plain data. A policy's function is not in it."""
    original = {"original": bot._original.to_dict()} if bot._original else {}
    return {"kind": _POLICY, "name": bot.name} if bot._is_policy else {"kind": bot.name, **bot.settings, **original}


def bot_from_dict(stored: dict[str, Any]) -> Bot:
    settings = dict(stored)
    kind, original = settings.pop("kind"), settings.pop("original", None)
    if kind == _POLICY:
        return Bot(settings["name"], (), None, True)
    if kind not in _FACTORIES:
        raise ValueError(f"there is no bot {kind!r} in this version of match3np")
    return replace(_FACTORIES[kind](**settings), _original=original and Level(**original))


def practices(bot: Bot) -> bool:
    return bot.name == "expert" and not bot._is_policy


def for_variants_of(level: Level, bot: Bot) -> Bot:
    """An expert then starts on each from what it has learned on this level."""
    return replace(bot, _original=level) if practices(bot) and level.goals else bot


def evaluator_of(bot: Bot, level: Level, stop: Stop | None = None) -> Memory:
    """Without goals, there is no progress to learn from."""
    if bot.name == "expert" and level.goals:
        return practiced_evaluator(level, bot_weights(bot), bot.settings["practice"], bot._original, stop or Stop())
    return general_evaluator(level._layout, _term_weights_of(bot)) if bot.name in _SEARCHING else NO_EVALUATOR


@functools.lru_cache(maxsize=32)
def bot_weights(bot: Bot) -> Memory:
    settings = bot.settings
    if bot.name in _SEARCHING:
        settings = _ordering_weights(bot) | _search_of(bot)
    elif "skill" in settings:
        carelessness = 1 - settings.pop("skill")
        settings |= {"attention": 1 - 0.9 * carelessness, "noise": 8 * carelessness}
    return pack_weights(**settings, is_random=bot.name == "random")


def _search_of(bot: Bot) -> dict[str, Any]:
    if bot.name == "planner":
        skill = bot.settings["skill"]
        care = skill * skill  # thought makes up for much, so this spreads the win rates evenly
        return {"width": 8, "margin": 4, "attention": 0.03 + 0.97 * care, "noise": 10 * (1 - care)}
    n_rollouts = bot.settings["budget"] // (_MOVES_A_ROLLOUT * _N_ROUNDS) if bot.name == "lookahead" else 4
    n_finalists = min(max(n_rollouts // 2 + 1, 3), 8)
    return {"width": MOST_CANDIDATES, "margin": 1000, "n_finalists": n_finalists, "n_rollouts": n_rollouts}


def _ordering_weights(bot: Bot) -> dict[str, Any]:
    """As factors of a human's. By these a search picks the moves to think about."""
    named = _term_weights_of(bot)
    return {name.removeprefix("ordering_"): value / UNIT for name, value in named if name.startswith("ordering_")}


def _term_weights_of(planner: Bot) -> TermWeights:
    """Only the script that fits them gives a planner term weights of its own."""
    return planner.settings.get("term_weights") or fitted_term_weights()
