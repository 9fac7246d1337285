"""The flags of commands. Those that pass a study's arguments follow from its signature."""

import inspect
import math
import os
import re
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from match3np._bots.bot import DEFAULT_BOT
from match3np._cli.own_bots import BotType
from match3np._core.text import read_rate
from match3np._studies.calibration.calibrate import METHODS

Command = TypeVar("Command", bound=Callable[..., Any])

BOT_HELP = (
    "random, greedy, human, planner, lookahead or expert; human:SKILL, with a skill from 0 to 1; or FILE.py:NAME for "
    "your own."
)
USUAL_BOT = f"[default: the game file's, or {DEFAULT_BOT}]"
_PIN = re.compile(r"(-?\d{1,9})\s*,\s*(-?\d{1,9})|([^\s,()]+)")
_GROUPED = re.compile(r"\d{1,3}(,\d{3})+")  # as the commands themselves print counts


def number_or_text(text: str) -> int | float | str:
    """A value from a flag. Whoever takes it says what is wrong with it."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


class _Rate(click.ParamType):
    name = "rate"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if math.isnan(rate := read_rate(str(value))):
            self.fail(f"{str(value).strip()[:40]!r} is not a number such as 0.4 or 40%", param, ctx)
        return rate


class _Count(click.ParamType):
    name = "whole number"

    def __init__(self, least: int) -> None:
        self._least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value).strip()
        number = number_or_text(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
        if not isinstance(number, int) or number < self._least:
            self.fail(f"{text[:40]!r} is not a whole number from {self._least}", param, ctx)
        return number


class Range(click.ParamType):
    """LOW:HIGH, or with more `counts` of parts. A percent sign at the end goes for all of them."""

    name = "low:high"

    def __init__(self, part: Callable[[str], Any], example: str, counts: Container[int] = (2,)) -> None:
        self._part, self._example, self._counts = part, example, counts

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[Any, ...]:
        texts, unit = [text.strip() for text in value.split(":")], "%" * value.strip().endswith("%")
        with suppress(ValueError, click.BadParameter):
            if len(texts) in self._counts:
                parts = tuple(self._part(text.removesuffix("%") + "%" if unit else text) for text in texts)
                return parts * 2 if len(parts) == 1 else parts
        return self.fail(f"{value[:40]!r} is not a range such as {self._example}", param, ctx)


class _Curve(click.ParamType):
    name = "curve"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if os.path.exists(value) or not re.fullmatch(r"[\d.%,\s]+", value):  # noqa: PTH110 (it takes any name)
            return value
        return [RATE.convert(rate, param, ctx) for rate in value.split(",")]


def _pins(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> list[str | tuple[int, int]]:
    return [name or (int(row), int(col)) for text in texts for row, col, name in _PIN.findall(text)]


RATE, CURVE, PATH = _Rate(), _Curve(), click.Path(path_type=Path)
FROM_ZERO, FROM_ONE = _Count(0), _Count(1)


def _flag(names: str, type: Any, metavar: str | None, help: str) -> dict[str, Any]:
    return {"names": names.split(), "type": type, "metavar": metavar, "help": help}


# By the argument that each passes, in the order in which a command lists them.
_FLAGS = {
    "target": _flag("--target", RATE, None, "The win rate to reach, such as 0.4 or 40%."),
    "curve": _flag(
        "--curve --target",
        CURVE,
        None,
        "The win rates to reach: one, such as 50%; a pattern that repeats, such as 70%,50%,30%; a CSV file with the "
        "columns level and target; or meta, for each level's meta.target. [default: the game file's, or meta]",
    ),
    "setting": _flag(
        "--setting",
        str,
        "NAME",
        "What to change: moves, boosters, or a number such as goals.red, colors.red or obstacles.urn.layers.",
    ),
    "bounds": _flag("--bounds", Range(number_or_text, "10:40"), None, "The least and the greatest value to try."),
    "n": _flag("--count -n", FROM_ONE, "N", "How many levels to make."),
    "moves": _flag("--moves", Range(int, "15:40", (1, 2)), None, "The least and the most moves that a level may have."),
    "levers": _flag(
        "--levers",
        str,
        "NAMES",
        "What to change, in this order, where the move limit is not enough. `moves` alone changes nothing else.",
    ),
    "pin": _flag(
        "--pin",
        str,
        "WHAT",
        "Leave this alone: a cell as ROW,COL, an obstacle, board, holes, colors, drops, goals or moves. Repeat it.",
    )
    | {"multiple": True, "callback": _pins},
    "max_edits": _flag("--max-edits", FROM_ZERO, "N", "The most edits to make."),
    "tolerance": _flag("--tolerance", RATE, None, "How far from the target a win rate may be. [default: up to 0.05]"),
    "quit_chance": _flag("--quit-chance", RATE, None, "The chance that a player quits after a lost attempt."),
    "bot": _flag("--bot", BotType(), "NAME", f"Who plays: {BOT_HELP} {USUAL_BOT}"),
    "variant_bot": _flag("--variant-bot", BotType(), "NAME", "Who plays the variant, if not the same bot."),
    "method": _flag(
        "--method",
        click.Choice(METHODS),
        None,
        "Forecast by the bot at the fitted skill, by a map from the moves that it needs, or by a regression.",
    ),
    "n_games": _flag("--games", FROM_ONE, "N", "How many games to play."),
    "precision": _flag(
        "--precision",
        RATE,
        "P",
        "Play until the interval reaches at most P to each side: 0.01 is one point. --games is then the limit.",
    ),
    "extra_moves": _flag("--extra-moves", FROM_ZERO, "N", "Also give the win rate with up to N more moves."),
    "path": _flag("--path", PATH, "FOLDER", "Keep finished work here, so that the same command resumes after a stop."),
    "use": _flag("--use", str, "FILE", "A game file, or a bundled game. [default: the nearest match3np.toml]"),
    "rng": _flag("--seed", FROM_ZERO, "S", "The same seed gives the same games. [default: a new one]"),
    "bot_rng": _flag("--bot-seed", FROM_ZERO, "S", "A seed for the bot's choices alone. [default: that of the tiles]"),
    "workers": _flag("--workers", FROM_ONE, "W", "Threads to play on. [default: one for each core]"),
    "client": _flag("--scheduler", str, "ADDRESS", "Play on the Dask cluster at this address."),
}


def flag_for(argument: str, **changes: Any) -> Callable[[Command], Command]:
    settings = _FLAGS[argument] | changes
    return click.option(*settings.pop("names"), argument, **settings)


def study_flags(
    study: Callable[..., Any], games: str, **changes: dict[str, Any] | None
) -> Callable[[Command], Command]:
    """A flag for each argument of the study that has one, with the study's default. None leaves one out."""
    parameters = inspect.signature(study).parameters
    changes = {"n_games": {"help": f"How many games {games}. [default: {vars(study)['_usual_games']}]"}} | changes

    def decorate(command: Command) -> Command:
        for argument in reversed(_FLAGS):
            if argument in parameters and (own := changes.get(argument, {})) is not None:
                command = flag_for(argument, **_default(argument, parameters[argument].default) | own)(command)
        return command

    return decorate


def _default(argument: str, value: Any) -> dict[str, Any]:
    if value is inspect.Parameter.empty:
        return {"required": True}
    if isinstance(value, tuple):
        value = (":" if isinstance(_FLAGS[argument]["type"], Range) else ",").join(map(str, value))
    return {} if value is None else {"default": value, "show_default": True}


def output_options(help: str) -> Callable[[Command], Command]:
    """--output and --force."""
    return lambda command: output_option(help)(force_option(command))


def output_option(help: str) -> Callable[[Command], Command]:
    return click.option("--output", "-o", type=PATH, help=help)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for programs.")
force_option = click.option(
    "--force", is_flag=True, help="Replace files even if they are read, or may hold somebody's work."
)
